#include "analogon/forecast/breakdown.hpp"

#include <numeric>

namespace analogon {
namespace {

// A precedent's weight is how much the median moves with it, while the network's outputs stay.
Precedents precedents_of(Outlook& outlook, Index step) {
  outlook.forecast(step);
  Layout::Room room;
  const prior::Situation situation = *outlook.layout().situation(step, room);
  const std::array target{outlook.layout().target(step)};
  const bool windows = outlook.layout().sources().settings.prior().nearest;
  prior::Batch moved;
  std::vector<Index> places;
  const auto median = [&](std::vector<Index>* noted) {
    moved.clear();
    moved.add(situation, target, {.windows = windows}, noted);
    return moved.frame(0).origin +
           moved.frame(0).unit * outlook.batch().weighed(0, moved.candidates().data());
  };
  const double before = median(&places);
  const double nudge = 0.02 * moved.frame(0).unit;
  const prior::Series series = moved.origin().series();
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());

  Precedents found;
  double total = 0;
  for (const Index row : places) {
    if (!series.known(row) || !(nudge > 0)) continue;
    const Index place = series.skipped() + row;
    const double outcome = std::exchange(room.outcomes[place], room.outcomes[place] + nudge);
    const double weight = (median(nullptr) - before) / nudge;
    room.outcomes[place] = outcome;
    if (weight <= 0) continue;
    found.matches.push_back({room.rows[place], std::min(weight, 1.0)});
    total += found.matches.back().weight;
  }
  for (Precedent& match : found.matches) match.weight /= total;
  return found;
}

// The season is the step's distance from the mean forecast of the cycle around it.
void add_parts(Outlook& outlook, Index step, ForecastExplanation& explanation) {
  constexpr double kLongestCycle = 700;
  constexpr double kFarLonger = 20;  // a season this many times the shortest counts as trend
  const Layout& layout = outlook.layout();
  double cycle = 1;
  for (const double season : outlook.situation().seasons) {
    if (season <= kLongestCycle && (cycle == 1 || season <= kFarLonger * cycle)) cycle = season;
  }
  std::vector<Index> steps(std::llround(cycle));
  std::iota(steps.begin(), steps.end(), std::max<Index>(step - std::ssize(steps) / 2, 1));
  const std::span<const Outlook::Step> made = outlook.forecast(steps);
  const bool multiplies = outlook.situation().multiplies;
  const auto inputs_effect = [&](Index of_step) {
    const prior::Target target = layout.target(of_step);
    return target.effect - layout.lent(target.ahead);
  };
  const auto without = [&](double outcome, double effect) {
    return prior::without_effect(outcome, effect, multiplies);
  };
  const auto plain = [&](Index i) {
    return without(made[i].prior.mean - outlook.batch().calendar_effect(i),
                   inputs_effect(steps[i]));
  };
  double around = 0;
  for (Index i = 0; i < std::ssize(steps); ++i)
    around += plain(i) / static_cast<double>(steps.size());

  const Index place = step - steps[0];
  const prior::Series& series = outlook.batch().origin().series();
  const double effect = inputs_effect(step);
  ForecastParts& parts = explanation.parts;
  parts.level =
      series.last() +
      series.scale() * series.trailing(series.rows() - 1, std::max<Index>(std::ssize(steps), 4));
  // A borrowed season is longer than any that the series has seen.
  const double lent = layout.lent(layout.target(step).ahead);
  const bool seen = lent == 0 || std::ssize(layout.sources().loan->effects) == std::ssize(steps);
  parts.season = plain(place) - (seen ? around : without(plain(place), lent));
  parts.calendar = outlook.batch().calendar_effect(place);

  // An input is compared with its usual value, and a category with the first.
  const double per_effect =
      multiplies && effect != 0
          ? (explanation.prediction - without(explanation.prediction, effect)) / effect
          : 1;
  const auto input = [&](Index j, Index lag) {
    return layout.input(j, layout.origin() + step - 1 - lag);
  };
  for (const EffectModel::Part& part : layout.effects().parts) {
    const double added = per_effect * part.effect(input);
    parts.inputs[part.term.input] += added / 2;
    parts.inputs[part.term.other < 0 ? part.term.input : part.term.other] += added / 2;
  }
  parts.trend = explanation.prediction - std::reduce(parts.inputs.begin(), parts.inputs.end(),
                                                     parts.level + parts.season + parts.calendar);
}

}  // namespace

void break_down(Outlook outlook, Index step, ForecastExplanation& explanation) {
  const Outlook::Step made = outlook.forecast(step);
  const Layout& layout = outlook.layout();
  explanation.prediction = explanation.parts.level = made.forecast.mean;
  explanation.parts.inputs.assign(layout.sources().settings.past_only.size(), 0);
  if (step > 1 && made.share != 0)
    explanation.add("online experts", layout.bounds().clip(layout.near(step)), 1);
  for (double& weight : explanation.weights) weight *= made.share;
  explanation.add("prior", made.prior.mean, 1 - made.share);
  const Index prior = std::ssize(explanation.names) - 1;
  if (made.clipped) {
    std::ranges::fill(explanation.weights, 0);
    explanation.add("plain law", made.forecast.mean, 1);
  }
  if (outlook.batch().size() == 0) return;

  add_parts(outlook, step, explanation);
  if (explanation.matcher >= 0 && explanation.weights[explanation.matcher] >= 1 - made.share)
    return;
  Precedents found = precedents_of(outlook, step);
  if (found.matches.empty()) return;
  explanation.matcher = prior;
  explanation.precedents = std::move(found);
}

}  // namespace analogon
