#include "analogon/portfolio/scan_views.hpp"

#include <algorithm>
#include <cmath>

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
      solver_(std::ssize(zeros_), semi_log) {
  Index longest = 0;
  for (const MarketGrid& grid : grids) {
    if (!grid.scans()) continue;
    longest = std::max(longest, grid.windows.back());
    memory_ = std::max(memory_, grid.memory == 0 ? History::kMostRows : grid.memory);
  }
  scans_.assign(longest, {WindowScan(Metric::squared_distance, record.first_lags(), {1}, 0)});
}

void ScanViews::forget() {
  for (RowScan& kept : scans_) kept.row = -1;
}

void ScanViews::start(const Occasion& occasion, const MarketGrid& grid) {
  begin_ = first_row(occasion, grid.memory);
  window_ = 0;
  const Index rows = occasion.row - begin_;
  distances_.assign(rows, 0.0);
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

void ScanViews::match(const MarketRecord& record, const Occasion& occasion, const MarketGrid& grid,
                      Index window) {
  const bool correlate = grid.family == MarketFamily::correlation;
  widen(record, occasion, window, correlate);
  const Index rows = std::ssize(distances_);
  if (rows == window + 1) distances_[window] = kMissing;  // the published grids wait for two
  ranked_ = distances_;
  if (grid.family == MarketFamily::nearest) {
    counts_.clear();
    for (const double level : grid.levels) {
      counts_.push_back(static_cast<Index>(level < 1 ? level * static_cast<double>(rows) : level));
    }
    return sets_.nearest(ranked_, counts_);
  }
  if (correlate) {
    simd::loops<simd::SimplexLoops>().negative_correlations(
        distances_.data(), sums_.data(), squares_.data(), rows,
        static_cast<double>(window * occasion.listed), correlations_.data());
    ranked_ = correlations_;
  }
  radii_.clear();
  for (const double level : grid.levels) radii_.push_back(correlate ? -level : square(level));
  sets_.within(ranked_, radii_);
}

void ScanViews::work_out(const MarketRecord& record, const Occasion& occasion,
                         const MarketGrid& grid, Views& views) {
  start(occasion, grid);
  const Relatives table = record.table(begin_, columns_);
  Index view = 0;
  for (const Index window : grid.windows) {
    match(record, occasion, grid, window);
    solver_.begin(table, sets_.order(), occasion.eligible);
    for (Index level = 0; level < sets_.levels(); ++level) {
      views.solve(view++, solver_, sets_.size(level));
    }
  }
  // All the history is one more set around the last window's.
  const Index rows = std::ssize(distances_);
  if (grid.all_history) views.solve(view, solver_, rows > 1 ? rows : 0);
}

std::vector<Precedent> ScanViews::precedents(const MarketRecord& record, const Occasion& occasion,
                                             const MarketGrid& grid, Index view) {
  start(occasion, grid);
  std::vector<Precedent> found;
  const Index levels = std::ssize(grid.levels);
  if (view / levels == std::ssize(grid.windows)) {
    for (Index row = occasion.row - 1; row >= begin_; --row) found.push_back({row});
    return found;
  }
  match(record, occasion, grid, grid.windows[view / levels]);
  for (const Index position : sets_.members(view % levels)) found.push_back({begin_ + position});
  std::ranges::sort(found, {}, [&](const Precedent& precedent) {
    return std::pair(ranked_[precedent.row - begin_], precedent.row);
  });
  return found;
}

}  // namespace analogon
