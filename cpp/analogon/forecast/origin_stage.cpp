#include "analogon/forecast/origin_stage.hpp"

namespace analogon {
namespace {

class LastValue final : public Experts {
 public:
  Index size() const override { return 1; }
  std::string name(Index /*expert*/) const override { return "last value"; }
  double prior(Index /*expert*/) const override { return 0.3; }
  Index reach(const Past& /*past*/) const override { return 1; }
  void forecast(const Past& past, StepContext& step) override {
    for (Index h = 0; h < past.steps; ++h)
      step.baseline[h] = *step.slots[h] = past.filled(past.now() - 1);
  }
};

}  // namespace

OriginStage::OriginStage(const ForecastSettings& settings, const Past& past)
    : published_(settings.published()), unbiased_(!settings.rule), step_(past.horizon) {
  std::vector<GridSettings> grids = settings.grids;
  std::ranges::stable_sort(grids, {},
                           [](const GridSettings& grid) { return family_of(grid).rank; });
  groups_.push_back(std::make_unique<LastValue>());
  for (const GridSettings& grid : grids) {
    if (const Family& family = family_of(grid); family.stage == Stage::origin)
      family.add(grid, past, 0, groups_);
  }
  for (const auto& group : groups_) size_ += group->size();

  // The correction is worth its cost only where experts of unlike kinds disagree.
  const bool corrected = settings.searches();
  std::vector<double> prior;
  for (const auto& group : groups_) {
    for (Index j = 0; j < group->size(); ++j) prior.push_back(group->prior(j));
  }
  for (Index ahead = 1; ahead <= past.horizon; ++ahead) {
    horizons_.push_back({Ring(ahead, size_ + 3), Blend(settings.rule, prior, ahead, corrected)});
  }
  step_.wants_scatter = !settings.quantiles.empty() && !settings.has_prior();
}

Index OriginStage::reach(const Past& past) const {
  Index longest = 0;
  for (const auto& group : groups_) longest = std::max(longest, group->reach(past));
  return longest;
}

void OriginStage::learn(const Past& past) {
  const Index row = past.now() - 1;
  const double outcome = past.history.at(Past::kObserved, row);
  for (Index h = 0; h < past.steps; ++h) {
    auto& [issued, blend, bias] = horizons_[h];
    const Values made = issued[row];
    step_.observation_weights[h] =
        made.empty() ? ObservationWeight{}
                     : blend.learn(made.first(size_), {made[size_], made[size_ + 1]}, outcome);
    if (unbiased_ && !made.empty()) bias.learn(outcome - made[size_ + 1]);
    step_.deviations[h] = blend.errors().deviation();
  }
}

void OriginStage::step(const Past& past) {
  learn(past);
  step_.slots.resize(past.steps);
  for (Index h = 0; h < past.steps; ++h) {
    step_.slots[h] = horizons_[h].issued.push(past.now() + h).data();
    step_.scatter[h] = 0;
  }
  for (const auto& group : groups_) {
    group->learn(past, step_);
    group->forecast(past, step_);
    const Index size = group->size();
    for (Index h = 0; h < past.steps; ++h) {
      step_.slots[h] += size;
      step_.baseline[h] = past.plausible(h + 1).clip(step_.baseline[h]);
    }
  }
  for (Index h = 0; h < past.steps; ++h) {
    const std::span forecasts(step_.slots[h] - size_, size_);
    const Bounds plausible = past.plausible(h + 1);
    for (double& forecast : forecasts.subspan(1)) {
      forecast = published_ && std::isnan(forecast) ? past.mean : plausible.clip(forecast);
    }
    const Blend::Result result = horizons_[h].blend.predict(forecasts);
    step_.slots[h][0] = result.mixed;
    step_.slots[h][1] = plausible.clip(result.forecast);
    step_.slots[h][2] =
        step_.slots[h][1] + horizons_[h].bias.share(h + 1) * horizons_[h].bias.mean();
  }
}

void OriginStage::explain(const Past& past, double share, ForecastExplanation& explanation) {
  if (!horizons_[0].issued.holds(past.now())) return;
  const Values forecasts = horizons_[0].issued[past.now()].first(size_);
  horizons_[0].blend.predict(forecasts);
  std::vector<double> weights = horizons_[0].blend.weights(forecasts);
  const Bias& bias = horizons_[0].bias;
  for (double& weight : weights) weight *= share * (1 - bias.share(1));
  Index first = 0;
  for (const auto& group : groups_) {
    explanation.add(*group, forecasts.data() + first, weights.data() + first,
                    [&](Index expert) { return group->precedents(past, {}, expert); });
    first += group->size();
  }
  if (bias.share(1) == 0) return;
  explanation.add("mixture plus its mean error",
                  horizons_[0].issued.at(past.now(), size_ + 1) + bias.mean(),
                  share * bias.share(1));
}

void OriginStage::serialize(const Archive& archive, const Past& past) {
  for (Index g = 0; g < std::ssize(groups_); ++g)
    groups_[g]->serialize(archive.scope("group", g), past, past.now());
  for (Index h = 0; h < past.horizon; ++h) {
    const Archive part = archive.scope("lane", h);
    horizons_[h].issued.serialize(part);
    horizons_[h].blend.serialize(part);
    horizons_[h].bias.serialize(part.scope("bias"));
  }
}

}  // namespace analogon
