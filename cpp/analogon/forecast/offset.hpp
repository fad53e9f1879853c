// Carries the last error forward while a mixture lags behind a change of level.
//
// Weights learnt over a long past take dozens of rows to move. Meanwhile the one-step errors are
// large and nearly equal, so their recent sum of squares far exceeds that of their differences. The
// last error is then added to every forecast; at all other times nothing is.
#pragma once

#include <algorithm>
#include <cmath>

#include "analogon/support/saved.hpp"

namespace analogon {

class Offset {
 public:
  double last_error() const { return last_; }
  double share() const { return share_; }  // of that error, from 0 to 1

  // `error` is of the forecast without the offset.
  void learn(double error) {
    constexpr double kKeep = 0.6;
    constexpr double kLeastRatio = 3;
    constexpr double kUsualErrors = 4;  // in the denominator, so that small errors never count
    constexpr Index kOpening = 12;
    if (std::isnan(error)) return;
    squares_ = kKeep * squares_ + square(error);
    changes_ = kKeep * changes_ + square(error - last_);
    last_ = error;
    const bool opening = ++seen_ <= kOpening || usual_ == 0;
    const double counted = opening ? square(error) : std::min(square(error), 9 * usual_);
    usual_ += std::max(0.02, 1.0 / static_cast<double>(seen_)) * (counted - usual_);
    if (squares_ < 1e-280) squares_ = changes_ = usual_ = 0;
    const double bar = kLeastRatio * (changes_ + kUsualErrors * usual_);
    share_ = !opening && squares_ > bar ? std::min(squares_ / bar - 1, 1.0) : 0;
  }

  void serialize(const Archive& archive) {
    finite_size(archive, "squares", squares_);
    finite_size(archive, "changes", changes_);
    finite_size(archive, "usual", usual_);
    finite_size(archive, "share", share_);
    finite_numbers(archive, "last", {&last_, 1});
    archive.value("seen", seen_, 0, kMostSteps);
  }

 private:
  double squares_ = 0;
  double changes_ = 0;
  double usual_ = 0;  // squared error, which a large one raises only a little
  double last_ = 0;
  double share_ = 0;
  Index seen_ = 0;
};

}  // namespace analogon
