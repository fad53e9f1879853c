// How much one late label counts.
//
// A prompt label's error is news, since the model has seen the labels before it. Late labels were
// all predicted without each other, so their errors can run in streaks, and learners that took
// each for news would chase the streaks. With r the correlation of successive errors, a label
// counts as (1 - r) / (1 + r) of an independent one, and at least as 1 / (the rows it is late + 1).
#pragma once

#include <algorithm>
#include <vector>

#include "analogon/support/saved.hpp"

namespace analogon::classify {

class Persistence {
 public:
  // `probabilities` are those that were issued for the label's row.
  void learn(Values probabilities, Index label) {
    constexpr double kKeep = 1 - 1.0 / 1024;
    last_.resize(std::max(last_.size(), probabilities.size()));
    products_ *= kKeep;
    squares_ *= kKeep;
    for (Index c = 0; c < std::ssize(probabilities); ++c) {
      const double error = (c == label ? 1 : 0) - probabilities[c];
      products_ += error * last_[c];
      squares_ += (square(error) + square(last_[c])) / 2;
      last_[c] = error;
    }
  }

  double weight(Index rows_late) const {
    const double correlation = std::clamp(products_ / (squares_ + 1e-9), 0.0, 1.0);
    return std::max((1 - correlation) / (1 + correlation), 1 / static_cast<double>(rows_late + 1));
  }

  void serialize(const Archive& archive) {
    archive.growing("last", last_);
    finite_numbers(archive, "last", last_, -2, 2);
    finite_numbers(archive, "products", {&products_, 1}, -1e9, 1e9);
    finite_numbers(archive, "squares", {&squares_, 1}, 0, 1e9);
  }

 private:
  std::vector<double> last_;  // the latest error, by class
  double products_ = 0;
  double squares_ = 0;
};

}  // namespace analogon::classify
