// The baseline that a group was handed at each recent origin, and so that baseline's errors.
#pragma once

#include "analogon/forecast/experts/experts.hpp"

namespace analogon {

class BaselineErrors {
 public:
  BaselineErrors(Index origins, Index horizon) : issued_(origins, horizon) {}

  void record(const Past& past, const StepContext& step) {
    const std::span<double> issued = issued_.push(past.now());
    std::fill(std::copy_n(step.baseline.begin(), past.steps, issued.begin()), issued.end(),
              kMissing);
  }

  // Of the forecast for `row` made `ahead` rows before it. 0 if either is not known.
  double at(const Past& past, Index row, Index ahead) const {
    const double error =
        past.history.at(Past::kObserved, row) - issued_.at(row - ahead + 1, ahead - 1);
    return std::isnan(error) ? 0 : error;
  }

  // The same for every horizon, of the forecasts made just before `row`, which the history holds.
  void after(const Past& past, Index row, double* errors) const {
    const Values issued = issued_[row];
    const double* outcomes = past.history.from(Past::kObserved, row);
    const Index known = std::min(past.now() - row, std::ssize(issued));
    for (Index h = 0; h < known; ++h) {
      const double error = outcomes[h] - issued[h];
      errors[h] = error == error ? error : 0;
    }
    std::fill(errors + known, errors + past.horizon, 0);
  }

  void serialize(const Archive& archive) { issued_.serialize(archive); }

 private:
  Ring issued_;
};

}  // namespace analogon
