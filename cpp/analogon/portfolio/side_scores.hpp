// Side information as standard scores, so that its units do not matter.
//
// A value is measured against its column's mean and deviation up to and including itself, and is
// never rescaled later. A missing value keeps the column's last score.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "analogon/portfolio/saving.hpp"

namespace analogon {

inline constexpr double kLargestScore = 4;
inline constexpr double kLargestSide = 1e100;

class SideScores {
 public:
  explicit SideScores(Index columns)
      : counts_(columns), means_(columns), squares_(columns), scores_(columns) {}

  Values scores() const { return scores_; }

  void learn(Values row) {
    for (Index j = 0; j < std::ssize(row); ++j) {
      if (std::isnan(row[j])) continue;
      const double surprise = row[j] - means_[j];
      means_[j] += surprise / ++counts_[j];
      squares_[j] += std::abs(surprise * (row[j] - means_[j]));
      const double deviation = std::sqrt(squares_[j] / counts_[j]);
      const double score = deviation > 0 ? (row[j] - means_[j]) / deviation : 0;
      scores_[j] = std::clamp(score, -kLargestScore, kLargestScore);
    }
  }

  void serialize(const Archive& archive) {
    if (scores_.empty()) return;
    serialize_within(archive, "counts", counts_, 0, 1e18);
    serialize_within(archive, "means", means_, -kLargestSide, kLargestSide);
    serialize_within(archive, "squares", squares_, 0, 1e300);
    serialize_within(archive, "scores", scores_, -kLargestScore, kLargestScore);
  }

 private:
  std::vector<double> counts_, means_, squares_, scores_;
};

}  // namespace analogon
