// How observations scatter about the curve, beyond one noise variance for all.
//
// The noise may change along the inputs. Rows of one subject either share that subject's deviation
// from the curve, or follow each other as an autoregression of order 1.
#pragma once

#include <utility>
#include <vector>

#include "analogon/gp/posterior.hpp"

namespace analogon::gp {

// A factor on a variance. Its logarithm is linear between knots on one input, and flat beyond them.
struct VarianceProfile {
  Index input = 0;
  std::vector<double> knots;  // rising; with none, the factor is 1
  std::vector<double> logs;

  // A flat one with at most `count` knots, at quantiles of the input's distinct values.
  static VarianceProfile along(Table x, Index input, Index count);

  // The knot to the left of a point, and how far the point is on the way to the next.
  std::pair<Index, double> locate(Values x) const;
  double log_at(Values x) const;
  // Adds to `slopes` what a slope in log_at(x) is in each of `logs`.
  void add_slope(Values x, double slope, double* slopes) const;
};

// A subject's deviation from the curve is loadings(x) b, for a standard normal vector b of its own.
// The loadings are sqrt(size(x)) times a level and slopes, which are correlated, and cosines.
struct Deviations {
  std::vector<Range> sides;    // of the first few inputs; with none, there are no deviations
  std::vector<double> factor;  // of the covariance of the level and slopes: square, by columns
  double amplitude = 0;        // of the slowest cosine
  double decay = 0;            // a cosine of frequency j has (j / 2)^-decay of that
  VarianceProfile size;

  Index lines() const { return 1 + std::ssize(sides); }
  Index cosines() const { return sides.size() == 1 ? 6 : 2; }  // for each input
  Index columns() const { return sides.empty() ? 0 : lines() + std::ssize(sides) * cosines(); }
  double log_frequency(Index column) const;  // log(j / 2)

  // 1, each input scaled to [-1, 1], and the cosines.
  void write_shapes(Values x, double* out) const;
  // The matrix that turns shapes into loadings, before their size: square, by columns.
  std::vector<double> mixing() const;
};

struct ErrorModel {
  std::vector<VarianceProfile> noise;  // their product multiplies the shared noise
  Deviations deviations;
  double persistence = 0;  // the correlation of a subject's consecutive rows

  void check(Index inputs) const;
  double noise_factor(Values x) const;
  std::vector<double> subject_variances(Table x) const;  // of a new subject's deviation
};

}  // namespace analogon::gp
