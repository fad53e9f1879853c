// Keeps the forecasts of counts and amounts from going below zero.
//
// Zero is taken for a floor once the series has twice come down to exactly 0, until it first goes
// below. Both moments are kept, since a forecast is judged by what was known at its origin.
#pragma once

#include "analogon/mix/saved.hpp"

namespace analogon {

class Floor {
 public:
  // `rows` counts the outcome's own.
  void learn(double outcome, Index rows) {
    if (outcome < 0) broken_ = std::min(broken_, rows);
    if (outcome == 0 && above_ && ++returns_ == 2) trusted_ = rows;
    if (!std::isnan(outcome)) above_ = outcome > 0;
  }

  // For a forecast made after `rows` rows.
  double hold(double forecast, Index rows) const {
    return forecast < 0 && trusted_ <= rows && rows < broken_ ? 0 : forecast;
  }

  void serialize(const Archive& archive) {
    archive.value("trusted", trusted_, 0, kNever);
    archive.value("broken", broken_, 0, kNever);
    archive.value("returns", returns_, 0, kMostSteps);
    archive.value("above", above_);
  }

 private:
  static constexpr Index kNever = INT64_MAX;

  Index trusted_ = kNever;
  Index broken_ = kNever;
  Index returns_ = 0;
  bool above_ = false;
};

}  // namespace analogon
