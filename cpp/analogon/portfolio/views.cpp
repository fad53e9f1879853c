#include "analogon/portfolio/views.hpp"

#include <algorithm>
#include <functional>

#include "analogon/portfolio/moves.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {

Matcher MarketGrid::matcher() const {
  if (family == MarketFamily::kernel) return Matcher::kernel;
  return family == MarketFamily::nearest ? Matcher::nearest : Matcher::correlation;
}

double MarketGrid::weight_of(Index view) const {
  if (family != MarketFamily::partition) return 1;
  const Index count = std::ssize(levels);
  return 1 / square(static_cast<double>(windows[view / count]) * levels[view % count]);
}

void check(const MarketGrid& grid) {
  require(!grid.cautions.empty() && all_between(grid.cautions, 0, 1e6) && grid.memory >= 0 &&
              grid.prior > 0 && grid.prior < kInfinity,
          "a grid of experts needs a positive prior, a memory of 0 or more, and cautions from 0 to "
          "1e6");
  require(!grid.all_history || grid.scans(), "only a scanning grid has an all-history expert");
  const bool forecasts = grid.scans() || grid.family == MarketFamily::pooled;
  require(grid.most_cells >= 0 &&
              (grid.credence == 1 || (forecasts && 0 < grid.credence && grid.credence < 1)),
          "only a pooled or scanning grid has a credence below 1, and it must be above 0");
  if (grid.family == MarketFamily::anchor || grid.updates()) return;
  const auto& windows = grid.windows;
  require(!windows.empty() && windows.front() >= 1 && windows.back() <= kLongestWindow &&
              std::ranges::adjacent_find(windows, std::greater_equal{}) == windows.end(),
          "a portfolio's windows must ascend from 1 to at most ", kLongestWindow, " periods");
  if (grid.family == MarketFamily::pooled) return;
  const auto& levels = grid.levels;
  bool valid = std::ranges::is_sorted(levels) && all_between(levels, 0, 1e100);
  if (grid.family == MarketFamily::correlation) {
    valid = std::ranges::is_sorted(levels, std::greater{}) && all_between(levels, -1, 1);
  } else if (grid.family == MarketFamily::partition) {
    valid = valid && all_between(levels, 1, 24);
  } else if (grid.family == MarketFamily::nearest) {
    valid = valid && (all_between(levels, 1, 1e9) || all_between(levels, 0, 1 - 1e-16));
  }
  require(valid && !levels.empty(), "a grid's levels must be in range, smallest set first");
}

}  // namespace analogon
