#include "analogon/forecast/experts/input_effects.hpp"

namespace analogon {
namespace {

constexpr double kForgetting = 0.9995;

// The best of n features of noise gains about 2 ln n. The penalty is the same for up to 32 inputs,
// so that a useless column does not keep out a useful one.
std::vector<SparseRegression::Penalties> penalties(Index features) {
  const double chance = 2 * std::log(std::max(static_cast<double>(features), 264.0));
  return {{chance + 2, 10}, {chance, 3}};
}

std::vector<Index> groups_of(Index features) {
  std::vector<Index> groups(features);
  for (Index j = 0; j < features; ++j) groups[j] = InputEffects::input_of(j) + 1;
  return groups;
}

// The constant, the feature that can undo the series' own forecast, and each input's value.
std::vector<Index> plain_values(Index inputs) {
  std::vector<Index> features{0, 1};
  for (Index j = 0; j < inputs; ++j) {
    features.push_back(InputEffects::kOwnFeatures + j * InputEffects::kFeaturesPerInput);
  }
  return features;
}

}  // namespace

InputEffects::InputEffects(const Past& past, Index ahead)
    : features_(kOwnFeatures + kFeaturesPerInput * past.inputs()),
      regression_(groups_of(std::ssize(features_)), penalties(std::ssize(features_)),
                  plain_values(past.inputs()), ahead, kForgetting) {}

std::string InputEffects::name(Index expert) const {
  return expert == 0 ? "inputs, clear effects" : "inputs, likely effects";
}

Index InputEffects::reach(const Past& past) const {
  return 2 * past.horizon + (past.seasons.empty() ? 0 : past.seasons[0]) + 16;
}

void InputEffects::describe(const Past& past, const Target& target) {
  const Index row = target.present.row;
  const Index ahead = target.ahead;
  const Index back = past.seasons.empty() ? ahead + 2 : Past::cycles_back(past.seasons[0], ahead);
  double* out = features_.data();
  *out++ = 1;
  *out++ = past.first - target.base;
  for (const Index lag : {ahead, ahead + 1, back}) *out++ = past.filled(row - lag) - target.base;
  *out++ = past.mean_of(row - ahead - 15, row - ahead + 1) - target.base;
  const auto smoothed = [&](Index j, Index delay) {
    const double sum = past.history.at(Past::level(j), row - delay - ahead);
    const double index = past.history.at(Past::cycle(j), row - delay - back);
    return (std::isnan(sum) ? 0 : sum) + (std::isnan(index) ? 0 : index);
  };
  *out++ = past.first + smoothed(past.inputs(), 0) - target.base;

  for (Index j = 0; j < past.inputs(); ++j) {
    // An input not known ahead is used as it stood at the origin.
    const Index delay = past.first_lag(j, ahead);
    const auto value = [&](Index column, Index lag) {
      const double found = target.present.at(past.history, {column, delay + lag});
      return std::isnan(found) ? 0 : found;
    };
    const double now = value(Past::carried(j), 0);
    const double at_origin = value(Past::carried(j), ahead);
    const double last_cycle = value(Past::carried(j), back);
    *out++ = now;
    *out++ = now - at_origin;
    *out++ = now - last_cycle;
    *out++ = now - smoothed(j, delay);
    *out++ = now - value(Past::carried(j), ahead == 1 ? 2 : 1);
    *out++ = square(now);
    *out++ = square(now) - square(at_origin);
    *out++ = square(now) - square(last_cycle);
  }
}

bool InputEffects::can_forecast(const Past& past, const Target& target, Index model) const {
  const auto missing = [&](Index feature) {
    const Index j = input_of(feature);
    return j >= 0 && std::isnan(target.present.at(
                         past.history, {Past::input(j), past.first_lag(j, target.ahead)}));
  };
  return std::ranges::none_of(regression_.chosen(model), missing);
}

void InputEffects::learn(const Past& past, const StepContext& step) {
  const Target& target = step.target;
  const ObservationWeight& observation = step.observation_weights[0];
  if (observation.importance == 0 || !can_forecast(past, target, 0)) return;
  describe(past, target);
  regression_.learn(features_, past.filled(target.present.row) - target.base,
                    observation.bounded_weight);
}

// A model that has found no input sleeps, and leaves the forecast to the series alone.
void InputEffects::forecast(const Past& past, StepContext& step) {
  const Target& target = step.target;
  const std::span out(step.slots[0], size());
  describe(past, target);
  for (Index model = 0; model < size(); ++model) {
    const bool useful = std::ranges::any_of(regression_.chosen(model),
                                            [](Index feature) { return input_of(feature) >= 0; });
    out[model] = useful && can_forecast(past, target, model)
                     ? target.base + regression_.predict(model, features_)
                     : kMissing;
  }
}

std::vector<Index> InputEffects::leading_inputs(Index most) const {
  std::vector<Index> inputs;
  for (const Index feature : regression_.chosen(0)) {
    const Index j = input_of(feature);
    if (j >= 0 && std::ssize(inputs) < most && std::ranges::count(inputs, j) == 0)
      inputs.push_back(j);
  }
  return inputs;
}

}  // namespace analogon
