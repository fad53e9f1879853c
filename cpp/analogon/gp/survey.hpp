// The data's own scales, from which tuning takes its starting points and its bounds, and the
// choices of rows that stand in for a large sample. All of it follows a change of units.
#pragma once

#include <vector>

#include "analogon/gp/sample.hpp"

namespace analogon::gp {

using Samples = std::vector<const Sample*>;

// Each width is positive: that of a constant input is 1.
struct InputScale {
  double centre;
  double spread;  // the standard deviation
  double bulk;    // the same without outliers, and without the voids between clusters
  double extent;
  double gap;  // the median distance between neighbouring distinct values
};

class Survey {
 public:
  explicit Survey(const Samples& samples);

  Index rows() const { return rows_; }
  double variance() const { return variance_; }  // of y about its least-squares fit; positive
  const InputScale& input(Index j) const { return inputs_[j]; }

  // Likely periods along an input, the likeliest first: the peaks of a periodogram.
  std::vector<double> periods(Index input) const;

 private:
  Index rows_ = 0;
  double variance_ = 0;
  std::vector<InputScale> inputs_;
  std::vector<Values> points_;  // some of the rows, and their y less its fit
  std::vector<double> rests_;
};

// One row from each of `count` equal runs of rows, or all of them.
std::vector<Index> some_rows(Index rows, Index count);
// Of one input, rising. A few thousand rows stand in for a larger table.
std::vector<double> distinct_values(Table x, Index column);

// Two parts with `rows` in all. One is spread over the whole sample and shows its long scales; the
// other is a neighbourhood at full density, and shows the short ones.
std::vector<Sample> miniature(const Sample& sample, const Survey& survey, Index rows);

// At most `count` distinct rows of x that cover it (k-means++ seeding, with a fixed seed);
// row-major.
std::vector<double> spread_points(const Samples& samples, Index count);

}  // namespace analogon::gp
