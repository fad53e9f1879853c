// The mean error of a mixture, as far as it is more than chance.
//
// Learners give a large error less weight, which draws them toward the median of a skewed series,
// and toward 0 for intermittent demand. Adding this back makes the forecasts add up to the total.
#pragma once

#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

class Bias {
 public:
  double mean() const { return mean_; }

  // From 0 to 1. Errors of forecasts several steps ahead are correlated, and so count for less.
  double share(Index ahead) const {
    constexpr double kChance = 3;  // squared standard errors
    const double evidence = count_ * square(mean_),
                 chance = kChance * square_ * static_cast<double>(ahead);
    return evidence > chance ? 1 - square(chance / evidence) : 0;
  }

  void learn(double error) {
    constexpr double kMemory = 1000;  // rows
    if (std::isnan(error)) return;
    count_ = std::min(count_ + 1, kMemory);
    add_to_mean(mean_, error, count_);
    add_to_mean(square_, square(error), count_);
    if (square_ < 1e-280) mean_ = square_ = 0;
  }

  void serialize(const Archive& archive) {
    finite_numbers(archive, "mean", {&mean_, 1});
    finite_size(archive, "square", square_);
    finite_size(archive, "count", count_);
  }

 private:
  double mean_ = 0;
  double square_ = 0;
  double count_ = 0;
};

}  // namespace analogon
