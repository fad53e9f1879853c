// Mixes forecasts that have one part or several: a number, quantiles, or class probabilities.
//
// A row of forecasts is experts by parts. Each quantile has weights of its own, learnt under its
// pinball loss, and the mixed quantiles are then sorted, which cannot raise the sum of those losses
// (Chernozhukov, Fernandez-Val and Galichon's rearrangement). Class probabilities share one set of
// weights, learnt under log loss from the probability that each expert gave to the outcome.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analogon/mix/mixer.hpp"

namespace analogon {

// With neither, a forecast is one number.
struct CombinedParts {
  std::vector<double> levels = {};  // ascending
  Index classes = 0;                // the outcome is then a class number
};

// A value that cannot be learnt from.
struct ForecastFault {
  Index column;  // -1 for the outcome
  std::string advice;
};

class Aggregator {
 public:
  Aggregator(const MixSettings& settings, Values prior, const CombinedParts& parts);

  const MixSettings& settings() const { return mixers_[0].settings(); }
  Index experts() const { return mixers_[0].size(); }
  Index parts() const { return classes_ > 0 ? classes_ : std::ssize(mixers_); }
  Index columns() const { return experts() * parts(); }
  Index weights() const { return experts() * std::ssize(mixers_); }  // levels by experts

  std::optional<ForecastFault> fault(double outcome, Values forecasts) const;
  void check(double outcome, Values forecasts) const;

  // `mixed` has a number for each part, NaN if every expert is absent. `learn` takes it as it is,
  // and `finish` makes it the prediction.
  void mix(Values forecasts, std::span<double> mixed, std::span<double> weights) const;
  void finish(std::span<double> mixed) const;

  // A row without an outcome is no step, so it is the same as an absent period.
  void learn(Values forecasts, Values mixed, double outcome);

  void serialize(const Archive& archive);

 private:
  Values part_of(Values forecasts, Index part) const;

  std::vector<Mixer> mixers_;
  Index classes_;
  mutable std::vector<double> scratch_;
};

}  // namespace analogon
