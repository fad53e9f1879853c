// One prediction from many forecasts of a number, or of a label coded as a number, under any rule
// and loss. A forecast is finite, or NaN for an expert that sleeps. No step allocates.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "analogon/mix/guard.hpp"
#include "analogon/mix/online_ridge.hpp"
#include "analogon/mix/quarantine.hpp"
#include "analogon/mix/rule.hpp"

namespace analogon {

class Mixer {
 public:
  // `prior` holds a positive number for each expert.
  Mixer(const MixSettings& settings, Values prior);

  Index size() const { return std::ssize(scratch_); }
  const MixSettings& settings() const { return settings_; }

  // The weighted mean; under zero-one loss the weighted vote, whose ties go to the first expert;
  // under the randomized rule the forecast of the expert drawn for `step`, which defaults to the
  // number of calls to learn. If all sleep, it is NaN and the weights are 0. One thread at a time.
  double predict(Values forecasts, std::span<double> weights, Index step) const;
  double predict(Values forecasts, std::span<double> weights) const {
    return predict(forecasts, weights, steps_);
  }

  // Whether the outcome respects the bound, if there is one. `check` and `learn` throw if not.
  bool admits(double outcome) const;
  void check(double outcome) const;

  // `prediction` is the one issued for these forecasts, perhaps many rows ago. Nothing is learnt if
  // it or the outcome is NaN.
  void learn(Values forecasts, double prediction, double outcome);

  void serialize(const Archive& archive);

 private:
  Values clipped(Values forecasts) const;
  double vote(Values labels, Values weights) const;
  double measure(Rule& rule, Values forecasts, double prediction, double outcome);
  void fade(double factor);

  MixSettings settings_;
  std::variant<Rule, OnlineRidge> learner_;
  Guard guard_;
  Quarantine quarantine_;
  Index steps_ = 0;
  mutable std::vector<double> scratch_;
  std::vector<double> losses_;
};

}  // namespace analogon
