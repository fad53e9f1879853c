#include "analogon/portfolio/scan_views.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/simd/vector_loops.hpp"

namespace analogon {
namespace {

Index first_row(const Occasion& occasion, Index memory) {
  return memory == 0 ? occasion.oldest : std::max(occasion.oldest, occasion.row - memory);
}

}  // namespace

ScanViews::ScanViews(const MarketRecord& record, std::span<const MarketGrid> grids, bool semi_log)
    : zeros_(record.history().columns(), 0.0),
      ones_(zeros_.size(), 1.0),
      solver_(record.assets(), semi_log) {
  Index longest = 0;
  for (const MarketGrid& grid : grids) {
    if (!grid.scans()) continue;
    longest = std::max(longest, grid.windows.back());
    memory_ = std::max(memory_, grid.memory == 0 ? History::kMostRows : grid.memory);
  }
  std::vector<Index> first_lags(record.stocks(), 1);
  first_lags.resize(zeros_.size(), Context::kUnused);
  scans_.assign(longest, {WindowScan(Metric::squared_distance, first_lags, {1}, 0)});
}

void ScanViews::start(const Occasion& occasion, const MarketGrid& grid) {
  begin_ = first_row(occasion, grid.memory);
  window_ = 0;
  const Index rows = occasion.row - begin_;
  known_ = std::max<Index>(occasion.known - begin_, 0);
  distances_.assign(known_, 0.0);
  distances_.resize(rows, kMissing);
  side_distances_.clear();
  if (grid.family != MarketFamily::correlation) return;
  sums_.assign(rows + 1, 0.0);  // the last is the present's
  squares_.assign(rows + 1, 0.0);
  correlations_.resize(rows);
}

// Entry i is the squared distance between the rows `lag` before the present and begin_ + i.
const double* ScanViews::row_distances(const MarketRecord& record, const Occasion& occasion,
                                       Index lag) {
  const Index row = occasion.row - lag + 1;
  RowScan& kept = scans_[row % std::ssize(scans_)];
  if (kept.row != row || kept.begin > begin_) {
    kept.row = row;
    kept.begin = first_row(occasion, memory_);
    kept.scan.run(record.history(), {row, {}}, zeros_, ones_, kept.begin + 1, row);
  }
  return kept.scan.distances(0).data() + (begin_ - kept.begin);
}

void ScanViews::widen(const MarketRecord& record, const Occasion& occasion, Index window,
                      bool correlate) {
  const auto add = simd::loops<simd::VectorLoops>().add_scaled;
  const Index rows = std::ssize(distances_);
  while (window_ < window) {
    const Index lag = ++window_;
    if (lag <= rows) distances_[lag - 1] = kMissing;  // its window is incomplete
    if (lag >= rows) continue;
    add(distances_.data() + lag, 1, row_distances(record, occasion, lag), rows - lag);
    if (!correlate) continue;
    add(sums_.data() + lag, 1, record.sums(begin_), rows + 1 - lag);
    add(squares_.data() + lag, 1, record.squares(begin_), rows + 1 - lag);
  }
}

// Each of the two parts is scaled to the same mean over unrelated rows, and they are averaged.
void ScanViews::blend_sides(const MarketRecord& record, const Occasion& occasion, Index window,
                            bool correlate) {
  const Index rows = std::ssize(distances_);
  if (side_distances_.empty()) {
    side_distances_.assign(rows, 0.0);
    const double share = 1 / static_cast<double>(record.sides());
    for (Index column = record.assets(); column < record.history().columns(); ++column) {
      const double present = record.history().at(column, occasion.row - 1);
      const double* const past = record.history().from(column, begin_);
      for (Index i = 1; i < rows; ++i) side_distances_[i] += share * square(past[i - 1] - present);
    }
  }
  const double* const squares = record.squares(begin_);
  const double mean_square =
      std::accumulate(squares, squares + rows, 0.0) / static_cast<double>(std::max<Index>(rows, 1));
  const double scale = correlate ? 0.5 : static_cast<double>(window) * mean_square;
  const double offset = correlate ? -1 : 0;
  blended_.resize(rows);
  for (Index i = 0; i < rows; ++i)
    blended_[i] = (ranked_[i] + offset + scale * side_distances_[i]) / 2;
  ranked_ = blended_;
}

void ScanViews::match(const MarketRecord& record, const Occasion& occasion, const MarketGrid& grid,
                      Index window) {
  const bool correlate = grid.family == MarketFamily::correlation;
  widen(record, occasion, window, correlate);
  const Index rows = std::ssize(distances_);
  // The published grids need two past windows.
  if (rows == window + 1) distances_[window] = kMissing;
  ranked_ = distances_;
  if (correlate) {
    simd::loops<simd::SimplexLoops>().negative_correlations(
        distances_.data(), sums_.data(), squares_.data(), rows,
        static_cast<double>(window * occasion.listed), correlations_.data());
    ranked_ = correlations_;
  }
  if (record.sides() > 0) blend_sides(record, occasion, window, correlate);
  sets_.select(grid.matcher(), grid.levels, ranked_, {.rows = known_, .slack = 0});
}

// The sets' order ends with the rows of no set. Those that await their outcome are left out.
std::span<const std::int32_t> ScanViews::with_outcomes() {
  if (known_ == std::ssize(distances_)) return sets_.order();
  order_.clear();
  std::ranges::copy_if(sets_.order(), std::back_inserter(order_),
                       [&](Index i) { return i < known_; });
  return order_;
}

void ScanViews::work_out(const MarketRecord& record, const MarketRecord& outcomes,
                         const Occasion& occasion, const MarketGrid& grid, Views& views) {
  start(occasion, grid);
  const Relatives table = outcomes.table(begin_, columns_);
  Index view = 0;
  for (const Index window : grid.windows) {
    match(record, occasion, grid, window);
    solver_.begin(table, with_outcomes(), occasion.eligible);
    for (Index level = 0; level < sets_.levels(); ++level) {
      views.solve(view++, solver_, sets_.size(level));
    }
  }
  // All the history is one more set around the last window's.
  if (grid.all_history) views.solve(view, solver_, known_ > 1 ? known_ : 0);
}

std::vector<Precedent> ScanViews::precedents(const MarketRecord& record, const Occasion& occasion,
                                             const MarketGrid& grid, Index view) {
  start(occasion, grid);
  std::vector<Precedent> found;
  const Index levels = std::ssize(grid.levels);
  if (view / levels == std::ssize(grid.windows)) {
    for (Index row = occasion.known - 1; row >= begin_; --row) found.push_back({row});
    return found;
  }
  match(record, occasion, grid, grid.windows[view / levels]);
  for (const Index position : sets_.nearest_first(view % levels, ranked_))
    found.push_back({begin_ + position});
  return found;
}

}  // namespace analogon
