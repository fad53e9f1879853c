// The usual size of one horizon's errors, and the observation weight that follows from it.
//
// Every learner weighs a row by importance / variance. That makes it free of units, lets a calm
// stretch count beside a rough one, and bounds what any one row can do.
#pragma once

#include <algorithm>
#include <cmath>

#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

struct ObservationWeight {
  double variance = 1;    // of the row's error; raised for a large error, as in Huber's loss
  double importance = 0;  // 0 if the row is to be ignored

  // Like weight(), but within fixed bounds, for features in other units. A large error lowers it
  // less, since one such row may be all the evidence for a rare event.
  double bounded_weight = 0;

  double weight() const { return importance / variance; }
};

class ErrorScale {
 public:
  double deviation() const { return std::sqrt(slow_); }
  double typical() const { return std::sqrt(variance()); }  // the same, with a shorter memory
  Index seen() const { return seen_; }

  // `size` is the magnitude of the values. An error as small as their rounding counts as 0.
  ObservationWeight learn(double error, double size) {
    constexpr double kHuber = 2;
    constexpr double kBand = 30;
    const double negligible = std::max(square(1e-14 * size), 1e-280);
    double typical = variance();

    add_to_mean(recent_, square(error), ++seen_, kRecentMemory);
    add_to_mean(slow_, square(error), seen_, kSlowMemory);
    // A shock long past must not hide today's errors.
    slow_ = std::min(slow_, 100 * recent_);
    if (recent_ < negligible) recent_ = 0;
    if (slow_ < negligible) slow_ = 0;
    if (seen_ < kOpening) typical = std::max(typical, variance());
    const double usual = typical;
    typical = std::max(typical, square(error / kHuber));
    if (typical < negligible || slow_ == 0) return {};

    // Dividing by the variance makes all stretches count alike, but squared error cares more about
    // volatile ones. So the importance is the fourth root of the variance over its long-run level.
    reference_ = seen_ < kOpening ? slow_ : std::clamp(reference_, slow_ / kBand, slow_ * kBand);
    const double excess = std::clamp(typical / reference_, 1 / kBand, kBand);
    const double trust = std::min(1.0, static_cast<double>(seen_) / kOpening);
    const double importance = trust * std::sqrt(std::sqrt(excess));
    const double softened = usual > 0 ? std::sqrt(usual) * std::sqrt(typical) : typical;
    return {typical, importance, importance / std::max(softened / reference_, 1 / kBand)};
  }

  void serialize(const Archive& archive) {
    finite_size(archive, "recent", recent_);
    finite_size(archive, "slow", slow_);
    finite_size(archive, "reference", reference_);
    archive.value("seen", seen_, 0, kMostSteps);
  }

 private:
  static constexpr Index kOpening = 10;
  static constexpr double kRecentMemory = 10;  // rows
  static constexpr double kSlowMemory = 100;

  double variance() const { return 0.65 * recent_ + 0.35 * slow_; }

  double recent_ = 0;
  double slow_ = 0;
  double reference_ = 0;
  Index seen_ = 0;
};

}  // namespace analogon
