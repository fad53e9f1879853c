// What the portfolio experts believe about the coming period, before fees and holdings come in.
#pragma once

#include <cstdint>
#include <vector>

#include "analogon/match/grid_sets.hpp"
#include "analogon/match/precedent.hpp"
#include "analogon/simplex/solver.hpp"

namespace analogon {

// Saved models hold these numbers.
enum class MarketFamily : std::uint8_t {
  anchor = 0,
  pooled = 1,
  partition = 2,
  kernel = 3,
  nearest = 4,
  correlation = 5,
  // The update rules, which have one view each.
  olmar = 6,
  pamr = 7,
  exponentiated_gradient = 8,
  online_newton = 9,
  universal = 10,
};

// A grid has a view for each window and level, windows outermost; see each family for the rest.
struct MarketGrid {
  MarketFamily family = MarketFamily::anchor;
  std::vector<Index> windows;  // ascending
  // Partition: levels, ascending. Kernel: radii, ascending. Nearest: counts, or fractions below 1,
  // ascending. Correlation: thresholds, descending. Update rules: see update_rule.hpp.
  std::vector<double> levels;
  bool all_history = false;  // scans: one more view, the last, that matches every row
  bool growing = false;      // partition: windows and levels open as the history grows
  Index memory = 0;          // scans: rows looked back; pooled: rows remembered; 0 for all
  // An expert follows one view, and trades when the gain exceeds the fee times one of these.
  std::vector<double> cautions{1.0};
  double prior = 1;  // of the whole grid
  // The prior probability that a view has any skill; see evidence.hpp. At 1 it is taken as it is.
  double credence = 1;
  Index most_cells = 0;  // scans: a bound on the memory times the assets; 0 for none

  bool scans() const {
    using enum MarketFamily;
    return family == kernel || family == nearest || family == correlation;
  }
  Matcher matcher() const;  // if it scans
  bool updates() const {    // whether it is an update rule
    using enum MarketFamily;
    return family == olmar || family == pamr || family == exponentiated_gradient ||
           family == online_newton || family == universal;
  }
  bool doubted() const { return credence < 1; }
  Index views() const {
    if (family == MarketFamily::anchor || updates()) return 1;
    if (family == MarketFamily::pooled) return std::ssize(windows) + 1;
    return std::ssize(windows) * std::ssize(levels) + (all_history ? 1 : 0);
  }
  double weight_of(Index view) const;  // its prior within the grid, up to a factor
};

inline constexpr Index kLongestWindow = 256;

// Throws unless the grid is as described above.
void check(const MarketGrid& grid);

// The views of one grid for one period.
class Views {
 public:
  // Gains are what a fee or a cap is weighed against; without either they are not worked out.
  Views(Index views, Index assets, bool with_gains)
      : matches(views),
        assets_(assets),
        gains_width_(with_gains ? assets : 0),
        numbers_(views * (assets + gains_width_)) {}

  // The log-optimal portfolio of the view's matches, and the mean gain per unit moved from it into
  // each asset. Neither means anything if there are no matches.
  std::span<double> target(Index view) { return numbers(view).first(assets_); }
  std::span<double> gains(Index view) { return numbers(view).last(gains_width_); }
  std::span<double> numbers(Index view) {
    return std::span(numbers_).subspan(view * (assets_ + gains_width_), assets_ + gains_width_);
  }

  // Takes the solution for the first `count` of the solver's rows.
  void solve(Index view, SimplexSolver& solver, Index count) {
    matches[view] = count;
    if (count == 0) return;
    solver.solve(count);
    solver.weights(target(view));
    if (gains_width_ > 0) solver.gains(gains(view));
  }

  std::vector<Index> matches;

 private:
  Index assets_;
  Index gains_width_;
  std::vector<double> numbers_;
};

}  // namespace analogon
