#include "analogon/forecast/experts/regression_experts.hpp"

namespace analogon {

void RegressionExperts::lay_out(const Past& past, double forgetting) {
  constexpr double kRowsPerFeature = 3;  // a model with fewer sleeps
  // The layout does not depend on the data, so a series of one row will do.
  Past sample{.history = History(2, 0),
              .schedule = past.schedule,
              .seasons = past.seasons,
              .past_only = {},
              .start = 0};
  sample.history.append(std::vector<double>(2));
  const StepContext step(1);
  FeatureWriter writer(layout_);
  prepare(sample);
  describe(sample, step, 1, writer);

  for (Index ahead = 1; ahead <= past.horizon; ++ahead) {
    // Errors several steps ahead are correlated, so the effective number of rows is smaller.
    std::vector<double> penalties = layout_.penalties;
    for (double& penalty : penalties) penalty *= square(static_cast<double>(ahead));
    horizons_.push_back(
        {Ring(ahead, std::ssize(layout_.penalties) + 1),
         NestedRegression(std::move(penalties), layout_.orders, forgetting, kRowsPerFeature)});
  }
}

void RegressionExperts::learn(const Past& past, const StepContext& step) {
  const Index row = past.now() - 1;
  const std::size_t width = layout_.penalties.size();
  for (Index h = 0; h < past.steps; ++h) {
    auto& [issued, regression] = horizons_[h];
    if (issued.holds(row) && settled(past, row - h)) {
      regression.learn(issued[row].first(width), past.filled(row) - issued[row].back(),
                       step.observation_weights[h]);
    }
  }
}

void RegressionExperts::forecast(const Past& past, StepContext& step) {
  prepare(past);
  for (Index h = 0; h < past.steps; ++h) {
    auto& [issued, regression] = horizons_[h];
    const std::span<double> next = issued.push(past.now() + h);
    FeatureWriter writer(next.data());
    next.back() = describe(past, step, h + 1, writer);
    for (Index model = 0; model < size(); ++model) {
      const bool awake = model < regression.awake();
      step.slots[h][model] = awake ? next.back() + regression.predict(model, next) : kMissing;
    }
  }
}

void RegressionExperts::serialize(const Archive& archive, const Past& /*past*/, Index /*known*/) {
  for (Index h = 0; h < std::ssize(horizons_); ++h) {
    horizons_[h].issued.serialize(archive.scope("lane", h));
    horizons_[h].regression.serialize(archive.scope("regression", h));
  }
}

}  // namespace analogon
