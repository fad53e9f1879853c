#include "analogon/forecast/limits.hpp"

#include "analogon/forecast/experts/input_effects.hpp"
#include "analogon/match/suffix_index.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

template <class Numbers>
bool ascend_within(const Numbers& numbers, double least, double most) {
  return std::ranges::adjacent_find(numbers, std::greater_equal{}) == numbers.end() &&
         std::ranges::all_of(numbers, [&](double x) { return least <= x && x <= most; });
}

void check_grid(const GridSettings& grid) {
  const Family family = grid.family;
  const bool partition = family == Family::partition;
  const bool local = family == Family::analogue || family == Family::same_phase;
  const bool scanned = family > Family::partition;
  const bool windowed = scanned || family == Family::linear || family == Family::analogue;
  const double longest = partition || family == Family::linear ? 256 : 10'000;
  require(ascend_within(grid.windows, 1, longest) && !(windowed && grid.windows.empty()),
          "a grid needs ascending windows from 1 to ", longest);
  const double least = partition || local ? 1 : family == Family::correlation ? -1 : 1e-100;
  const double most = partition ? 24 : family == Family::kernel ? 1e100 : 1e9;
  require(ascend_within(grid.levels, least, most) && !((local || scanned) && grid.levels.empty()),
          "a grid needs ascending levels from ", least, " to ", most);
  require(grid.forgetting >= 0.5 && grid.forgetting <= 1 && grid.candidates >= 0,
          "a grid needs forgetting from 0.5 to 1, and candidates of 0 or more");
}

// Roughly the numbers held whatever the length of the history. Each horizon h keeps h rows of
// forecasts and features that wait for their targets.
double numbers_held(const ForecastSettings& settings) {
  const auto inputs = static_cast<double>(settings.past_only.size());
  const double season = settings.seasons.empty() ? 0 : settings.seasons.back();
  double waiting = settings.quantiles.size();
  double per_horizon = 0;
  double once = 0;
  for (const GridSettings& grid : settings.grids) {
    const bool partition = grid.family == Family::partition;
    const double windows = grid.windows.empty() && partition
                               ? PartitionGrid::kMostWindows
                               : std::max<double>(grid.windows.size(), 1);
    const double levels =
        grid.levels.empty() && partition ? PartitionGrid::kMostLevels : grid.levels.size();
    const double longest = grid.windows.empty() ? windows : grid.windows.back();
    if (grid.family >= Family::partition) {
      waiting += windows * levels;
      per_horizon += 20 * windows * levels + 12 * longest * (inputs + 1);
      once += 3 * (longest + settings.horizon) * (inputs + 1);
    } else if (grid.family >= Family::analogue) {
      waiting += 2 * windows * levels;
      per_horizon += 20 * windows * levels + (grid.family == Family::same_phase ? 4 * season : 0);
    } else {
      waiting += windows * (longest + 80);
      per_horizon += windows * square(longest + 60) + 2 * season;
      once += grid.family == Family::smoothing ? 88 * season * settings.seasons.size() : 0;
    }
  }
  if (settings.has_origin_experts() && inputs > 0) {
    per_horizon += 2 * square(InputEffects::kFeaturesPerInput * (inputs + 2));
  }
  const auto horizon = static_cast<double>(settings.horizon);
  return once + horizon * per_horizon + horizon * (horizon + 1) / 2 * waiting;
}

}  // namespace

bool valid_seasons(const std::vector<Index>& seasons) {
  return std::ssize(seasons) <= kMostSeasons && ascend_within(seasons, 2, kLongestSeason);
}

ForecastSettings checked(ForecastSettings settings) {
  constexpr double kMostGigabytes = 2;
  require(!settings.grids.empty(), "experts is empty; give at least one grid");
  for (const GridSettings& grid : settings.grids) check_grid(grid);
  require(1 <= settings.horizon && settings.horizon <= kMostHorizon, "horizon is ",
          settings.horizon, "; give 1 to ", kMostHorizon, " rows, or forecast a coarser series");
  require(valid_seasons(settings.seasons), "season needs up to ", kMostSeasons,
          " ascending periods of 2 to ", kLongestSeason, " rows");
  require(ascend_within(settings.quantiles, 1e-6, 1 - 1e-6),
          "quantiles must ascend, and lie strictly between 0 and 1");
  if (settings.rule) settings.rule->check();
  const double gigabytes = numbers_held(settings) * sizeof(double) / 1e9;
  require(gigabytes <= kMostGigabytes, "a horizon of ", settings.horizon, " with ",
          settings.past_only.size(), " columns of X and these experts needs about ",
          std::ceil(gigabytes), " GB, and the limit is ", kMostGigabytes,
          "; shorten the horizon, or give fewer columns or experts");
  return settings;
}

}  // namespace analogon
