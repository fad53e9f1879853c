// Gaussian sums in one column, at a cost for each query that does not grow with the rows.
//
// The line is cut into cells one bandwidth wide. With a = (x - c) / h and b = (q - c) / h measured
// from a cell's centre c, the weights of its rows factor, as in the fast Gauss transform:
//   sum_i w_i exp(-(a_i - b)^2 / 2) = exp(-b^2 / 2) sum_p b^p [sum_i w_i exp(-a_i^2 / 2) a_i^p /
//   p!].
// The brackets are kept. As |a| <= 1/2, what 24 terms leave out is below rounding for any query
// that has a row within three bandwidths.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <vector>

#include "analogon/local/tally.hpp"
#include "analogon/local/tree.hpp"

namespace analogon::local {

class LineSeries {
 public:
  using Weighting = simd::LocalLoops::Weighting;

  // Nothing if the cells would hold too few sites to save time.
  static std::optional<LineSeries> of(const Tree& tree, double bandwidth, bool labelled, Job& job);

  // `weighting` is of the same bandwidth, and relative to the nearest row.
  static bool serves(const Weighting& weighting) {
    return weighting.shape == simd::LocalLoops::Shape::exponential &&
           weighting.shift * weighting.rate >= -4.5;
  }
  void add(double query, const Weighting& weighting, Tally& tally) const;

 private:
  static constexpr Index kTerms = 24;

  // The rows of one label in a cell. A cell may be listed more than once.
  struct Cell {
    double centre = 0;
    double label = 0;
    std::array<std::array<double, 2>, kTerms> terms{};  // of the weights, and of the targets
  };

  explicit LineSeries(double bandwidth) : bandwidth_(bandwidth) {}
  std::vector<Cell> cells_of(const Tree& tree, Index begin, Index end, bool labelled,
                             std::atomic<Index>& budget) const;

  double bandwidth_;
  std::vector<Cell> cells_;  // by centre
};

}  // namespace analogon::local
