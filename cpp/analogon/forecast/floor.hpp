// Keeps the forecasts of counts and amounts from going below zero.
//
// Zero is taken for a floor after 8 outcomes, until one goes below it. Both moments are kept, since
// a forecast is judged by what was known at its origin.
#pragma once

#include "analogon/support/saved.hpp"

namespace analogon {

class Floor {
 public:
  // `rows` counts the outcome's own, and `observed` those that had one.
  void learn(double outcome, Index rows, Index observed) {
    constexpr Index kEvidence = 8;
    if (outcome < 0) broken_ = std::min(broken_, rows);
    if (observed >= kEvidence) trusted_ = std::min(trusted_, rows);
  }

  // For a forecast made after `rows` rows.
  double hold(double forecast, Index rows) const {
    return forecast < 0 && trusted_ <= rows && rows < broken_ ? 0 : forecast;
  }

  void serialize(const Archive& archive) {
    archive.value("trusted", trusted_, 0, kNever);
    archive.value("broken", broken_, 0, kNever);
  }

 private:
  static constexpr Index kNever = INT64_MAX;

  Index trusted_ = kNever;
  Index broken_ = kNever;
};

}  // namespace analogon
