// The kernel, nearest and correlation experts of a market.
//
// A market's rows are wide, so the window scan compares single rows, once, and a window's squared
// distance is the sum of its rows': D_k(t, i) = sum over m < k of d(t - m, i - m). The latest k
// scans are kept for that. Correlations follow from the same distances and each row's moments.
//
// Side information, as it stood before each row, counts as much as the whole window of relatives.
//
// A view is a function of the rows before its own and nothing else: what is kept between calls only
// saves work. So any thread may work out any row's views, with the same result.
#pragma once

#include "analogon/match/grid_sets.hpp"
#include "analogon/portfolio/record.hpp"
#include "analogon/portfolio/views.hpp"

namespace analogon {

// The period to be decided, and what was known as it began.
struct Occasion {
  Index row;
  Index known;   // the rows before this have their outcomes, which a delay holds back
  Index oldest;  // the first row that may be used
  std::span<const std::uint8_t> eligible;  // per asset
  Index listed;                            // stocks quoted so far; the others are constant columns
};

class ScanViews {
 public:
  // Serves all the scanning grids among `grids`, which must be passed unchanged to each call.
  ScanViews(const MarketRecord& record, std::span<const MarketGrid> grids, bool semi_log);

  // Rows are matched in `record`, and what followed them is read from `outcomes`.
  void work_out(const MarketRecord& record, const MarketRecord& outcomes, const Occasion& occasion,
                const MarketGrid& grid, Views& views);

  // The view's matches, nearest first.
  std::vector<Precedent> precedents(const MarketRecord& record, const Occasion& occasion,
                                    const MarketGrid& grid, Index view);

  Index memory() const { return memory_; }

 private:
  struct RowScan {
    WindowScan scan;
    Index row = -1;
    Index begin = 0;
  };

  void start(const Occasion& occasion, const MarketGrid& grid);
  const double* row_distances(const MarketRecord& record, const Occasion& occasion, Index lag);
  void widen(const MarketRecord& record, const Occasion& occasion, Index window, bool correlate);
  void blend_sides(const MarketRecord& record, const Occasion& occasion, Index window,
                   bool correlate);
  std::span<const std::int32_t> with_outcomes();
  void match(const MarketRecord& record, const Occasion& occasion, const MarketGrid& grid,
             Index window);

  std::vector<RowScan> scans_;  // a ring, by row
  Index memory_ = 0;            // the longest of any grid
  std::vector<double> zeros_, ones_;
  std::vector<const double*> columns_;
  SimplexSolver solver_;
  GridSets sets_;
  std::vector<std::int32_t> order_;

  // For the rows from begin_, over the window_ rows before each.
  Index begin_ = 0;
  Index known_ = 0;  // how many of them have an outcome
  Index window_ = 0;
  std::vector<double> distances_, sums_, squares_, correlations_;
  std::vector<double> side_distances_, blended_;
  Values ranked_;  // what the sets were chosen by
};

}  // namespace analogon
