// The kernel, nearest and correlation matchers: one pass over the history serves a whole grid.
//
// The pass adds one tap after another to a running sum, D_k = D_{k-1} + the new taps' squared
// differences, and writes it out at each window's end. Nothing is ever subtracted and nothing is
// kept between steps, so an outlier leaves no trace once it is out of the window, and a scan can be
// run for any row, in any order, from any thread that owns one.
#pragma once

#include <cstdint>
#include <vector>

#include "analogon/match/context.hpp"
#include "analogon/match/nested_sets.hpp"

namespace analogon {

enum class Metric : std::uint8_t {
  squared_distance,     // sum of ((past - present) * scale)^2
  negative_correlation  // minus Pearson's r of the flattened windows, after (value - centre) *
                        // scale
};

class WindowScan {
 public:
  // `windows` ascend; see Context for `first_lags`. Rows where the column `outcome` is NaN never
  // match. The history's lead must be at least context().reach().
  WindowScan(Metric metric, const std::vector<Index>& first_lags, std::vector<Index> windows,
             Index outcome);

  const Context& context() const { return context_; }
  const std::vector<Index>& windows() const { return windows_; }

  // Compares the present context with that of each row in begin..end - 1. `centres` and `scales`
  // have one entry per column of the history.
  void run(const History& history, const Present& present, Values centres, Values scales,
           Index begin, Index end);

  // For windows()[i], by row from `begin`. NaN where either window is incomplete, or where a
  // correlation is undefined. Pass it to NestedSets.
  Values distances(Index i) const {
    return {distances_.data() + i * stride_, static_cast<std::size_t>(rows_)};
  }

 private:
  Metric metric_;
  std::vector<Index> windows_;
  Context context_;
  Index outcome_;
  std::vector<Index> widths_;
  std::vector<const double*> past_;
  std::vector<double> present_;
  std::vector<double> centres_;
  std::vector<double> scales_;
  Buffer<double> distances_;
  Index rows_ = 0;
  Index stride_ = 0;
};

}  // namespace analogon
