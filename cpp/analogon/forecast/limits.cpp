#include "analogon/forecast/limits.hpp"

#include "analogon/forecast/experts/input_effects.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/time/frequency.hpp"

namespace analogon {
namespace {

template <class Numbers>
bool ascend_within(const Numbers& numbers, double least, double most) {
  return std::ranges::adjacent_find(numbers, std::greater_equal{}) == numbers.end() &&
         std::ranges::all_of(numbers, [&](double x) { return least <= x && x <= most; });
}

void check_grid(const GridSettings& grid) {
  const Family& family = family_of(grid);
  const auto check = [](const auto& numbers, Family::Limits limits, const char* name) {
    require(
        ascend_within(numbers, limits.least, limits.most) && !(limits.required && numbers.empty()),
        "a grid needs ascending ", name, " from ", limits.least, " to ", limits.most);
  };
  check(grid.windows, family.windows, "windows");
  check(grid.levels, family.levels, "levels");
  require(grid.forgetting >= 0.5 && grid.forgetting <= 1 && grid.candidates >= 0,
          "a grid needs forgetting from 0.5 to 1, and candidates of 0 or more");
}

// Roughly the numbers held whatever the length of the history. Each horizon h keeps h rows of
// forecasts and features that wait for their targets.
double numbers_held(const ForecastSettings& settings) {
  const auto categories =
      std::ranges::count_if(settings.categories, [](Index slots) { return slots > 0; });
  const auto inputs = static_cast<double>(std::ssize(settings.past_only) - categories);
  const double terms = 3 * inputs + static_cast<double>(std::reduce(settings.categories.begin(),
                                                                    settings.categories.end()));
  const auto horizon = static_cast<double>(settings.near_steps());
  const auto count = [](const auto& numbers) { return static_cast<double>(numbers.size()); };
  const auto last = [](const std::vector<Index>& numbers) {
    return static_cast<double>(numbers.empty() ? 0 : numbers.back());
  };
  double waiting = count(settings.quantiles);
  double per_horizon = 0;
  double once = 0;
  for (const GridSettings& grid : settings.grids) {
    const Family::Footprint held = family_of(grid).footprint(
        {count(grid.windows), count(grid.levels), last(grid.windows), inputs,
         count(settings.seasons), last(settings.whole_seasons()), horizon, terms});
    waiting += held.waiting;
    per_horizon += held.per_step;
    once += held.once;
  }
  if (settings.has_origin_stage() && inputs > 0) {
    per_horizon += 2 * square(InputEffects::kFeaturesPerInput * (inputs + 2));
  }
  return once + horizon * per_horizon + horizon * (horizon + 1) / 2 * waiting;
}

}  // namespace

bool valid_seasons(const std::vector<Index>& seasons) {
  return std::ssize(seasons) <= kMostSeasons && ascend_within(seasons, 2, kLongestSeason);
}

ForecastSettings checked(ForecastSettings settings) {
  constexpr double kMostGigabytes = 4;
  require(!settings.grids.empty(), About{"experts"}, "is empty; give at least one grid");
  for (const GridSettings& grid : settings.grids) check_grid(grid);
  require(1 <= settings.horizon && settings.horizon <= kMostHorizon, About{"horizon"}, "is ",
          settings.horizon, "; give 1 to ", kMostHorizon, " rows, or forecast a coarser series");
  require(std::ssize(settings.seasons) <= kMostSeasons &&
              ascend_within(settings.seasons, 2, kLongestSeason),
          About{"season"}, "needs up to ", kMostSeasons, " ascending periods of 2 to ",
          kLongestSeason, " rows");
  require(ascend_within(settings.quantiles, 1e-6, 1 - 1e-6), About{"quantiles"},
          "must ascend, and lie strictly between 0 and 1");
  require(!(settings.bounds.low >= settings.bounds.high) && !std::isnan(settings.bounds.high),
          "bounds must be a low one below a high one");
  const bool sized = settings.categories.size() == settings.past_only.size();
  require(
      settings.categories.empty() ||
          (sized && std::ranges::all_of(settings.categories,
                                        [](Index n) { return 0 <= n && n <= kMostCategories; })),
      About{"categories"}, "needs a number from 0 to ", kMostCategories, " for each input");
  for (Index j = 0; j < std::ssize(settings.categories); ++j) {
    require(!settings.is_category(j) || (settings.has_prior() && !settings.past_only[j]),
            "holidays and columns of text must be known ahead, and need the prior: use the experts "
            "'auto', or add experts.Prior()");
  }
  if (settings.rule) settings.rule->check();
  // While the seasons change, a second set of experts stands beside the first.
  const double gigabytes = 2 * numbers_held(settings) * sizeof(double) / 1e9;
  require(gigabytes <= kMostGigabytes, "a horizon of ", settings.horizon, " with ",
          settings.past_only.size(), " columns of X and these experts needs about ",
          std::ceil(gigabytes), " GB, and the limit is ", kMostGigabytes,
          "; shorten the horizon, or give fewer columns or experts");
  return settings;
}

std::vector<ClockChange> checked(std::vector<ClockChange> changes) {
  const auto sound = [](ClockChange change) {
    return -kLatestDate <= change.local_time && change.local_time <= kLatestDate &&
           -2 * kDay <= change.by && change.by <= 2 * kDay;
  };
  require(std::ranges::all_of(changes, sound) &&
              std::ranges::is_sorted(changes, {}, &ClockChange::local_time),
          "changes of the clock must be in order, and of at most two days");
  return changes;
}

void serialize_changes(const Archive& archive, std::vector<ClockChange>& changes) {
  if (archive.loading() ? archive.vacant() : changes.empty()) return;
  std::vector<Index> numbers;
  for (const auto& [local_time, by] : changes) numbers.insert(numbers.end(), {local_time, by});
  archive.growing("changes", numbers);
  if (!archive.loading()) return;
  std::vector<ClockChange> read;
  for (std::size_t i = 1; i < numbers.size(); i += 2) read.push_back({numbers[i - 1], numbers[i]});
  changes = checked(std::move(read));
}

}  // namespace analogon
