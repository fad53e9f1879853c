#include "analogon/forecast/target_stage.hpp"

#include <numeric>

#include "analogon/forecast/experts/input_analogue.hpp"

namespace analogon {

TargetStage::Copy TargetStage::make_copy(const ForecastSettings& settings, const Past& past,
                                         Index ahead) {
  Groups groups;
  if (settings.has_origin_stage() && past.inputs() > 0) {
    auto effects = std::make_unique<InputEffects>(past, ahead);
    auto analogue = std::make_unique<InputAnalogue>(*effects);
    groups.push_back(std::move(effects));
    if (settings.searches()) groups.push_back(std::move(analogue));
  }
  for (const GridSettings& grid : settings.grids) {
    if (const Family& family = family_of(grid); family.stage == Stage::target)
      family.add(grid, past, ahead, groups);
  }

  // The base and each group have equal shares of the prior.
  std::vector<double> prior(settings.has_origin_stage() ? 1 : 0, 1.0);
  for (const auto& group : groups) {
    double total = 0;
    for (Index j = 0; j < group->size(); ++j) total += group->prior(j);
    for (Index j = 0; j < group->size(); ++j) prior.push_back(group->prior(j) / total);
  }
  return {std::move(groups), Blend(settings.rule, prior, ahead, false)};
}

TargetStage::TargetStage(const ForecastSettings& settings, const Past& past, Index ahead)
    : ahead_(ahead),
      published_(settings.published()),
      has_base_(settings.has_origin_stage()),
      live_(make_copy(settings, past, ahead)),
      scored_(live_.blend.size() + (has_base_ ? 1 : 2), kMissing),
      scratch_(scored_),
      records_(ahead, std::ssize(scored_)),
      bases_(settings.searches() ? InputAnalogue::kSpan + ahead : 1, 1) {
  if (ahead > 1) lagging_.emplace(make_copy(settings, past, ahead));
}

Index TargetStage::reach(const Past& past) const {
  Index longest = 0;
  for (const auto& group : live_.groups) longest = std::max(longest, group->reach(past));
  return longest;
}

double TargetStage::predict(Copy& experts, const Past& past, const Target& target,
                            std::span<double> record) {
  std::ranges::fill(record, kMissing);
  const bool uninformed = has_base_ ? std::isnan(target.base) : experts.outcomes == 0;
  if (uninformed) return kMissing;
  record[0] = target.base;
  step_.target = target;
  step_.slots[0] = &record[1];
  for (const auto& group : experts.groups) {
    group->forecast(past, step_);
    step_.slots[0] += group->size();
  }
  const std::span<double> forecasts = record.subspan(has_base_ ? 0 : 1, experts.blend.size());
  // No expert may stray more than the outcomes' own range from them, or from the base.
  const double width = experts.seen.high - experts.seen.low;
  const Bounds plausible{std::fmin(experts.seen.low, target.base) - width,
                         std::fmax(experts.seen.high, target.base) + width};
  for (double& forecast : forecasts) {
    forecast = std::isfinite(forecast) ? plausible.clip(forecast)
               : published_            ? experts.mean
                                       : kMissing;
  }
  record.back() = experts.blend.predict(forecasts).forecast;
  if (std::isnan(record.back())) return experts.mean;
  return plausible.clip(record.back());
}

double TargetStage::forecast(const Past& past, const Present& present, double base) {
  return predict(live_, past, {present, ahead_, base, &bases_}, scratch_);
}

double TargetStage::score(const Past& past, const Present& present, double base) {
  return predict(lagging(), past, {present, ahead_, base, &bases_}, scored_);
}

void TargetStage::learn_row(Copy& experts, const Past& past, Index row) {
  const Values record = records_[row];
  if (record.empty() || row < past.history.first()) return;
  const double outcome = past.history.at(Past::kObserved, row);
  step_.observation_weights[0] =
      experts.blend.learn(record.subspan(has_base_ ? 0 : 1, experts.blend.size()),
                          {record.back(), record.back()}, outcome);
  step_.target = {{row, {}}, ahead_, record[0], &bases_};
  for (const auto& group : experts.groups) group->learn(past, step_);
  if (std::isnan(outcome)) return;
  if (experts.outcomes == 0) experts.seen = {outcome, outcome};
  experts.seen = {std::min(experts.seen.low, outcome), std::max(experts.seen.high, outcome)};
  experts.mean += (outcome - experts.mean) / ++experts.outcomes;
}

void TargetStage::learn(const Past& past) {
  const Index row = past.now() - 1;
  std::ranges::copy(scored_, records_.push(row).begin());
  bases_.push(row)[0] = scored_[0];
  learn_row(live_, past, row);
  if (lagging_) learn_row(*lagging_, past, row - ahead_ + 1);
}

double TargetStage::explain(const Past& past, const Present& present,
                            ForecastExplanation& explanation) {
  const Values forecasts = Values(scored_).subspan(has_base_ ? 0 : 1, live_.blend.size());
  live_.blend.predict(forecasts);
  std::vector<double> weights = live_.blend.weights(forecasts);
  const Target target{present, 1, scored_[0], &bases_};
  Index first = has_base_ ? 1 : 0;
  for (const auto& group : live_.groups) {
    explanation.add(*group, forecasts.data() + first, weights.data() + first,
                    [&](Index expert) { return group->precedents(past, target, expert); });
    first += group->size();
  }
  return has_base_ ? weights[0] : 0;
}

void TargetStage::serialize(const Archive& archive, const Past& past) {
  const auto serialize_copy = [&](Copy& experts, const Archive& part, Index known) {
    experts.blend.serialize(part);
    finite_numbers(part, "mean", {&experts.mean, 1});
    finite_numbers(part, "low", {&experts.seen.low, 1});
    finite_numbers(part, "high", {&experts.seen.high, 1});
    part.value("outcomes", experts.outcomes, 0, kMostSteps);
    for (Index g = 0; g < std::ssize(experts.groups); ++g) {
      experts.groups[g]->serialize(part.scope("group", g), past,
                                   known > past.history.first() ? known : 0);
    }
  };
  serialize_copy(live_, archive.scope("live"), past.now());
  if (lagging_) serialize_copy(*lagging_, archive.scope("lagging"), past.now() - ahead_ + 1);
  records_.serialize(archive.scope("records"));
  bases_.serialize(archive.scope("bases"));
}

}  // namespace analogon
