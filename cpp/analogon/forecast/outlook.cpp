#include "analogon/forecast/outlook.hpp"

#include "analogon/forecast/ensemble.hpp"
#include "analogon/forecast/input_precedents.hpp"

namespace analogon {
namespace {

// As the series grows from the first of these lengths to the second, the online experts take over
// the mean of the next row.
constexpr double kHandoverFrom = 192;
constexpr double kHandoverBy = 320;

}  // namespace

extern constexpr Family kPriorFamily{
    .name = "Prior",
    .stage = Stage::prior,
    .footprint = [](const Family::Sizes& sizes) -> Family::Footprint {
      return {.once = 1e6 + 2 * square(sizes.effect_terms)};
    }};

struct Outlook::Workspace {
  prior::Batch batch;
  Layout::Room room;
  prior::Situation situation;
  std::vector<prior::Target> targets;
  std::vector<Step> steps;
};

Outlook::Workspace& Outlook::workspace() {
  thread_local Workspace own;
  return own;
}

prior::Batch& Outlook::batch() const { return workspace().batch; }
const prior::Situation& Outlook::situation() const { return workspace().situation; }

double Outlook::handover() const {
  return std::clamp(
      (static_cast<double>(layout_.origin()) - kHandoverFrom) / (kHandoverBy - kHandoverFrom), 0.0,
      1.0);
}

// Experts that have learnt few rows start with a small share.
double Outlook::start_share(Index step) const {
  const auto rows = static_cast<double>(
      std::max<Index>(layout_.origin() - (step > 1 ? Ensemble::kOpening : 0), 0));
  return (step > 1 ? 0.4 : 0.5) * rows / (rows + (step > 1 ? 200 : 24));
}

double Outlook::next_mean() {
  const double experts = layout_.near(1);
  const bool ordinary = handover() == 1 && !std::isnan(experts) && layout_.novelty(1) == 0 &&
                        !layout_.date_stands_out();
  return ordinary ? layout_.bounds().clip(experts) : forecast(1).forecast.mean;
}

// The next row's mean is the experts' alone on an ordinary date, once they have taken over.
bool Outlook::heeds_prior(Index step) const {
  return step > 1 || handover() < 1 || layout_.date_stands_out() || std::isnan(layout_.near(1));
}

// `target` is the step's place in the batch.
double Outlook::novelty(Index step, Index target, const prior::Distribution& prior) const {
  const double spreads = std::abs(batch().calendar_effect(target)) /
                         std::min(prior.spread(), batch().calendar_doubt(target));
  const bool by_date = spreads > 2 && heeds_prior(step);
  return std::max(layout_.novelty(step), by_date ? std::min(spreads / 2 - 1, 1.0) : 0);
}

std::span<const Outlook::Step> Outlook::forecast(std::span<const Index> steps, bool law) {
  const Knowledge& knowledge = layout_.sources().knowledge;
  const Index last_near = knowledge.near.columns();
  Workspace& own = workspace();
  own.steps.assign(steps.size(), {});
  own.batch.clear();
  const std::optional<prior::Situation> situation =
      steps.empty() ? std::nullopt : layout_.situation(steps.back(), own.room);
  if (!situation) {
    // The experts remember outcomes that are older than the prior's context.
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const double experts = layout_.near(std::min(steps[i], last_near));
      prior::Distribution& forecast = own.steps[i].forecast;
      forecast.knots.fill(forecast.mean = layout_.bounds().clip(std::isnan(experts) ? 0 : experts));
      own.steps[i].share = std::isnan(experts) ? 0 : 1;
      own.steps[i].prior = forecast;
    }
    return own.steps;
  }

  // The last near step comes too, if its disagreement is to be carried further.
  own.situation = *situation;
  own.targets.clear();
  for (const Index step : steps) own.targets.push_back(layout_.target(step));
  const bool carried = std::ranges::any_of(
      steps, [&](Index step) { return last_near < step && step < 2 * last_near; });
  if (carried) own.targets.push_back(layout_.target(last_near));
  own.batch.add(own.situation, own.targets, {layout_.sources().settings.prior().nearest, law});
  own.batch.forward(layout_.parameters());

  const auto disagreement = [&](Index step, const prior::Distribution& prior) {
    const Bounds possible{std::min(prior.knots.front(), prior.mean),
                          std::max(prior.knots.back(), prior.mean)};
    return step <= last_near ? possible.clip(layout_.near(step)) - prior.mean : kMissing;
  };
  const Index extra = std::ssize(steps);
  double last_disagreement = kMissing;
  if (carried) {
    const prior::Distribution prior = own.batch.forecast(extra);
    last_disagreement = (1 - novelty(last_near, extra, prior)) * disagreement(last_near, prior);
  }
  const Pooled* pooled = layout_.sources().pooled;
  std::optional<InputPrecedents> by_inputs;
  if (pooled != nullptr && pooled->input_share > 0) by_inputs.emplace(layout_);
  for (Index i = 0; i < extra; ++i) {
    Step& out = own.steps[i];
    out.prior = own.batch.forecast(i);
    const prior::Law::Leeway leeway = own.batch.leeway(i, out.prior);
    out.prior.bound(layout_.bounds());
    const prior::Series& series = own.batch.origin().series();
    out.prior.never_zero = !series.has_zeros() && !series.whole();
    // The online experts know nothing of categories, nor of dates that stand out.
    if (by_inputs) {
      by_inputs->toward(steps[i], out.prior)
          .apply(pooled->input_share * (1 - novelty(steps[i], i, out.prior)), out.prior);
    }
    out.circumstances = layout_.circumstances(own.targets[i]);
    const double unknown = steps[i] <= last_near ? novelty(steps[i], i, out.prior) : 0;
    out.disagreement = (1 - unknown) * disagreement(steps[i], out.prior);
    mix(steps[i], leeway, unknown, last_disagreement, out);
  }
  return own.steps;
}

void Outlook::mix(Index step, const prior::Law::Leeway& law, double novelty,
                  double last_disagreement, Step& out) const {
  const Mixture& mixture = layout_.mixture();
  const Index last_near = layout_.sources().knowledge.near.columns();
  const Bounds& bounds = layout_.bounds();
  prior::Distribution& forecast = out.forecast = out.prior;
  // A disagreement is clipped to one spread before it is carried to later steps.
  const double fading =
      square(std::max(2 - static_cast<double>(step) / static_cast<double>(last_near), 0.0));
  const double gap =
      step <= last_near
          ? out.disagreement
          : fading * Bounds{-forecast.spread(), forecast.spread()}.clip(last_disagreement);
  if (!std::isnan(gap)) {
    const Index served = std::min(step, last_near);
    const Mixture::Shares shares = mixture.shares(served, start_share(served));
    forecast.mean = bounds.clip(forecast.mean + shares.mean * gap);
    prior::Knots moves{};
    moves.fill(shares.quantiles * gap);
    forecast.move(moves);
    const double experts = bounds.clip(layout_.near(served));
    const double taken_over = step == 1 ? handover() * (1 - novelty) : 0;
    forecast.mean =
        std::lerp(forecast.mean, std::isnan(experts) ? forecast.mean : experts, taken_over);
    const bool differ = step <= last_near && experts != out.prior.mean;
    out.share = differ ? (forecast.mean - out.prior.mean) / (experts - out.prior.mean) : taken_over;
  }
  mixture.calibrate(step, out.circumstances, forecast);
  law.clip_median(forecast);
  const double lawful = bounds.clip(law.mean.clip(forecast.mean));
  out.clipped = lawful != forecast.mean && heeds_prior(step);
  if (out.clipped) forecast.mean = lawful;
  forecast.allow_for(batch().origin().series().doubt());
  forecast.reach_mean();
}

double surprise_of(double value, const Sources& sources, Index rows, Coming coming) {
  constexpr std::array<std::pair<Index, double>, 3> kShares{
      {{1, 0.6}, {16, 0.2}, {kSurpriseReach, 0.2}}};
  if (std::isnan(value)) return kMissing;
  double least = 1;
  for (const auto& [step, share] : kShares) {
    Outlook outlook(sources, std::max<Index>(rows - step + 1, 0), coming);
    const prior::Distribution& forecast = outlook.forecast(step).forecast;
    if (outlook.batch().size() == 0) continue;
    // A whole number stands for all that round to it.
    const double half = outlook.batch().origin().series().whole() ? 0.5 : 0;
    const double tail = std::min(forecast.probability(value + half, true),
                                 1 - forecast.probability(value - half, false));
    least = std::min(least, -std::expm1(std::log1p(-std::min(2 * tail, 1.0)) / share));
  }
  return least;
}

}  // namespace analogon
