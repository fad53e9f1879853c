#include "analogon/forecast/experts/matched_means.hpp"

#include <numeric>

#include "analogon/forecast/experts/registry.hpp"

namespace analogon {
namespace {

std::vector<Index> first_lags(const Past& past, Index ahead) {
  std::vector<Index> lags(past.columns(), Context::kUnused);
  lags[Past::kObserved] = ahead;
  for (Index j = 0; j < past.inputs(); ++j) lags[Past::input(j)] = past.first_lag(j, ahead);
  return lags;
}

template <class Given>
std::vector<Index> or_up_to(const Given& given, Index most) {
  if (!given.empty()) return {given.begin(), given.end()};
  std::vector<Index> all(most);
  std::iota(all.begin(), all.end(), 1);
  return all;
}

Family::Footprint matched_footprint(const Family::Sizes& sizes) {
  const double experts = sizes.windows * sizes.levels;
  return {experts, 20 * experts + 12 * sizes.longest_window * (sizes.inputs + 1),
          3 * (sizes.longest_window + sizes.horizon) * (sizes.inputs + 1)};
}

template <Matcher kMatcher>
constexpr Family scanned_family(std::string_view name, double least, double most) noexcept {
  return {.name = name,
          .stage = Stage::target,
          .windows = {1, 10'000, true},
          .levels = {least, most, true},
          .footprint = matched_footprint,
          .add = [](const GridSettings& grid, const Past& past, Index ahead, Groups& groups) {
            groups.push_back(std::make_unique<ScannedMeans>(kMatcher, past, grid, ahead));
          }};
}

}  // namespace

PartitionMeans::PartitionMeans(const Past& past, const GridSettings& grid, Index ahead)
    : windows_(or_up_to(grid.windows, PartitionGrid::kMostWindows)),
      levels_(or_up_to(grid.levels, PartitionGrid::kMostLevels)),
      index_({windows_.back(), levels_.back(), grid.windows.empty() && grid.levels.empty()},
             first_lags(past, ahead), {}, past.schedule, {}) {}

std::string PartitionMeans::name(Index expert) const {
  return "partition, window " + std::to_string(window_of(expert)) + ", level " +
         std::to_string(level_of(expert));
}

double PartitionMeans::prior(Index expert) const {
  return PartitionGrid::prior(window_of(expert), level_of(expert));
}

void PartitionMeans::learn(const Past& past, const StepContext& step) {
  index_.follow(past.history, step.target.present.row + 1);
}

void PartitionMeans::forecast(const Past& past, StepContext& step) {
  const Target& target = step.target;
  const std::span out(step.slots[0], size());
  std::ranges::fill(out, kMissing);
  index_.match(past.history, target.present, [&](Index level, const Means& means, auto path) {
    const Index column = std::ranges::find(levels_, level) - levels_.begin();
    if (column == std::ssize(levels_)) return;
    for (std::size_t i = 0; i < windows_.size() && windows_[i] < std::ssize(path); ++i) {
      const Node node = path[windows_[i]];
      if (node != kNoNode) out[i * levels_.size() + column] = means.nodes[node].mean;
    }
  });
}

Precedents PartitionMeans::precedents(const Past& past, const Target& target, Index expert) {
  index_.match(past.history, target.present, [](Index, const Means&, auto) {});
  const auto rows = index_.matched_rows(past.history, window_of(expert), level_of(expert));
  return Precedents::equal(window_of(expert), rows);
}

void PartitionMeans::serialize(const Archive& archive, const Past& past, Index known) {
  if (archive.loading() && known > 0) index_.follow(past.history, known);
}

ScannedMeans::ScannedMeans(Matcher matcher, const Past& past, GridSettings grid, Index ahead)
    : matcher_(matcher),
      grid_(std::move(grid)),
      scan_(metric_of(matcher), first_lags(past, ahead), grid_.windows, Past::kObserved) {
  smallest_set_first(matcher, grid_.levels);
}

std::string ScannedMeans::name(Index expert) const {
  const Index levels = std::ssize(grid_.levels);
  return expert_name(matcher_, grid_.windows[expert / levels], grid_.levels[expert % levels]);
}

void ScannedMeans::scan(const Past& past, const Target& target) {
  const Index known = target.present.row - target.ahead + 1;
  begin_ = std::max(past.schedule.oldest(known), past.history.first());
  scales_.follow(past.history, past.schedule, known);
  if (past.inputs() > 0) {
    scan_.run(past.history, target.present, scales_.centres, scales_.scales, begin_, known);
    return;
  }
  // A lone column is left in its own units, where equal distances are equal to the bit.
  const double scale = scales_.scales[Past::kObserved];
  spread_ = scale > 0 ? 1 / scale : 0;
  const std::array zeros{0.0, 0.0};
  const std::array ones{1.0, 1.0};
  scan_.run(past.history, target.present, zeros, ones, begin_, known);
}

void ScannedMeans::select(Index window) {
  const Values distances = scan_.distances(window);
  const auto taps = static_cast<double>(scan_.context().width(grid_.windows[window]));
  sets_.select(matcher_, grid_.levels, distances, {std::ssize(distances), taps, spread_});
}

// A smooth weight 1 - d / limit is linear in d, so its sums also carry over from level to level.
void ScannedMeans::forecast(const Past& past, StepContext& step) {
  const Target& target = step.target;
  const std::span out(step.slots[0], size());
  scan(past, target);
  const double* outcomes = past.history.from(Past::kObserved, begin_);
  for (Index window = 0; window < std::ssize(grid_.windows); ++window) {
    select(window);
    const Values distances = scan_.distances(window);
    double sum = 0;
    double distance_sum = 0;
    double product_sum = 0;
    for (Index level = 0; level < sets_.levels(); ++level) {
      for (const Index i : sets_.added(level)) {
        const double outcome = outcomes[i] - past.first;
        sum += outcome;
        distance_sum += distances[i];
        product_sum += distances[i] * outcome;
      }
      const double total = static_cast<double>(sets_.size(level)) - fade(level) * distance_sum;
      out[window * sets_.levels() + level] =
          total > 0 ? past.first + (sum - fade(level) * product_sum) / total : kMissing;
    }
  }
}

Precedents ScannedMeans::precedents(const Past& past, const Target& target, Index expert) {
  const auto [window, level] = std::div(expert, std::ssize(grid_.levels));
  scan(past, target);
  select(window);
  Precedents found{grid_.windows[window], {}};
  double total = 0;
  for (const Index i : sets_.members(level)) {
    found.matches.push_back({begin_ + i, 1 - fade(level) * scan_.distances(window)[i]});
    total += found.matches.back().weight;
  }
  for (Precedent& match : found.matches) match.weight /= total;
  return found;
}

// A grid with no windows or levels grows up to the most.
extern constexpr Family kPartitionFamily{
    .name = "Partition",
    .stage = Stage::target,
    .windows = {1, 256},
    .levels = {1, 24},
    .footprint =
        [](const Family::Sizes& sizes) {
          Family::Sizes grown = sizes;
          if (sizes.windows == 0)
            grown.windows = grown.longest_window = PartitionGrid::kMostWindows;
          if (sizes.levels == 0) grown.levels = PartitionGrid::kMostLevels;
          return matched_footprint(grown);
        },
    .add =
        [](const GridSettings& grid, const Past& past, Index ahead, Groups& groups) {
          groups.push_back(std::make_unique<PartitionMeans>(past, grid, ahead));
        }};
extern constexpr Family kKernelFamily = scanned_family<Matcher::kernel>("Kernel", 1e-100, 1e100);
extern constexpr Family kNearestFamily = scanned_family<Matcher::nearest>("Nearest", 1e-100, 1e9);
extern constexpr Family kCorrelationFamily =
    scanned_family<Matcher::correlation>("Correlation", -1, 1e9);

}  // namespace analogon
