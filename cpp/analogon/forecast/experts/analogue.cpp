#include "analogon/forecast/experts/analogue.hpp"

#include "analogon/forecast/experts/registry.hpp"
#include "analogon/support/platform.hpp"

namespace analogon {
namespace {

constexpr double kLevelWeight = 0.3;  // of the level, beside changes and relative windows
constexpr double kRidge = 0.2;        // in neighbours
constexpr Index kLevelRows = 12;      // whose mean is a relative window's level
constexpr Index kLeastLags = 3;       // a row with fewer before it is no precedent

}  // namespace

Analogue::Analogue(const GridSettings& grid, Index window)
    : window_(window),
      relative_(grid.relative),
      leaves_(grid.candidates == 0 ? INT32_MAX : (grid.candidates - 1) / simd::kBlockPoints + 1),
      stretches_(stretches_of(window, relative_)),
      generations_({WindowTree(std::ssize(stretches_) + (relative_ ? 1 : 0))}),
      fit_(grid.levels, kRidge, 0) {}

std::vector<Analogue::Stretch> Analogue::stretches_of(Index window, bool relative) {
  const double oldest_weight = relative ? 0.4 : 0.45;
  const Index count = std::min(window, WindowTree::kMostDimensions - (relative ? 1 : 0));
  std::vector<Stretch> stretches;
  for (Index i = 0, lag = 1; i < count; ++i) {
    // The rest of the window in geometric steps.
    const double growth = std::pow((window + 1.0) / lag, 1.0 / (count - i));
    const Index rows =
        std::clamp<Index>(std::llround(lag * (growth - 1)), 1, window + 1 - lag - (count - 1 - i));
    const double age = static_cast<double>(i) / std::max<Index>(count - 1, 1);
    stretches.push_back({lag, rows, std::pow(oldest_weight, age) * std::pow(rows, 0.25)});
    lag += rows;
  }
  return stretches;
}

std::string Analogue::name(Index expert) const {
  return std::string(relative_ ? "relative analogue" : "analogue") + ", window " +
         std::to_string(window_) + ", " + fit_.name(expert);
}

WindowTree::Point Analogue::embed(const Past& past, Index row) const {
  constexpr double kLargest = 1e17;  // squares stay within a float
  const double scale = past.unit > 0 ? 1 / past.unit : 0;
  const auto narrow = [&](double value) {
    const double scaled = value * scale;
    return static_cast<float>(std::abs(scaled) < kLargest ? scaled
                                                          : std::copysign(kLargest, scaled));
  };
  const double level =
      relative_ ? past.mean_of(row - std::min<Index>(window_, kLevelRows), row) : past.first;
  WindowTree::Point point{};
  std::size_t d = 0;
  for (const auto& [lag, rows, weight] : stretches_) {
    const double value =
        rows == 1 ? past.filled(row - lag) : past.mean_of(row - lag - rows + 1, row - lag + 1);
    point[d++] = narrow((value - level) * weight);
  }
  if (relative_) point[d] = narrow((level - past.first) * kLevelWeight);
  return point;
}

void Analogue::begin(Generation& generation, const Past& past) {
  generation.tree.clear();
  generation.end = std::max({generation.key, past.start + kLeastLags, past.history.first()});
}

void Analogue::extend(Generation& generation, const Past& past, Index end) const {
  for (; generation.end < end; ++generation.end) {
    if (!past.observed(generation.end)) continue;
    generation.tree.insert(embed(past, generation.end), generation.end - generation.key);
  }
}

void Analogue::follow(const Past& past) {
  generations_.follow(
      past.schedule, past.now(), [&](Index swap) { return past.schedule.origin(swap); },
      [&](Generation& generation) { begin(generation, past); },
      [&](Generation& generation, Index end) { extend(generation, past, end); });
}

// The trees are a function of the history. The live one's shape is saved all the same, since
// building it again would take most of the time of loading.
void Analogue::serialize(const Archive& archive, const Past& past, Index /*known*/) {
  if (past.start < 0) return;
  Generation& live = generations_.live;
  if (archive.loading()) {
    live.key = past.schedule.oldest(past.now());
    begin(live, past);
    live.end = std::max(live.end, past.now());
  }
  const Index first = std::max(live.key, past.history.first()) - live.key;
  live.tree.serialize(archive.scope("tree"), [&](Index item) {
    if (item < first || item >= past.now() - live.key || live.key + item <= past.start)
      archive.check(false, "tree.items");
    return embed(past, live.key + item);
  });
  if (archive.loading()) follow(past);
}

void Analogue::match(const Past& past) {
  const Index changes = std::min(window_, LocalFit::kRegressors) - 1;
  const Index whole = std::max(past.start, past.history.first()) + LocalFit::kRegressors;
  const auto regressors_of = [&](Index row) {
    LocalFit::Regressors regressors{kLevelWeight * (past.filled(row - 1) - past.first)};
    if (row < whole) {
      for (Index j = 1; j <= changes; ++j) regressors[j] = past.change(row - j);
    } else {
      const double* y = past.history.from(Past::kFilled, row);
      for (Index j = 1; j < LocalFit::kRegressors; ++j) {
        regressors[j] = j <= changes ? y[-j] - y[-j - 1] : 0;
      }
    }
    return regressors;
  };
  Generation& live = generations_.live;
  live.tree.search(embed(past, past.now()), leaves_);
  fit_.select(live.tree.distances(), [&](Index position) {
    const Index row = live.key + live.tree.item(position);
    platform::prefetch(past.history.from(Past::kFilled, row));
    platform::prefetch(
        past.history.from(Past::kFilled, std::max(row, whole) - LocalFit::kRegressors));
    return row;
  });
  fit_.fit(regressors_of(past.now()), regressors_of);
}

void Analogue::forecast(const Past& past, StepContext& step) {
  if (!past.searching) return step.sleep(size());
  match(past);
  const Index now = past.now();
  const double* y = past.history.from(Past::kFilled, now);
  // A relative continuation is moved to the present level, and a plain one half of the way.
  const double moved = relative_ ? 1 : 0.5;
  const auto write_changes = [&](Index row, double* changes) {
    const double* after = y + (row - now);
    const double start = y[-1] + moved * (after[-1] - y[-1]);
    const Index known = std::min(now - row, past.horizon);
    for (Index h = 0; h < known; ++h) changes[h] = after[h] - start;
    for (Index h = known; h < past.horizon; ++h) changes[h] = step.baseline[h - known] - start;
  };
  bases_.assign(past.horizon, y[-1]);
  fit_.forecast(bases_, write_changes, step.slots);
  if (step.wants_scatter) fit_.add_scatter(1, step.scatter);
}

Precedents Analogue::precedents(const Past& past, const Target& /*target*/, Index expert) {
  match(past);
  return {window_, fit_.matches(expert)};
}

extern constexpr Family kAnalogueFamily{
    .name = "Analogue",
    .rank = 3,
    .searches = true,
    .windows = {1, 10'000, true},
    .levels = {1, 1e9, true},
    .footprint = [](const Family::Sizes& sizes) -> Family::Footprint {
      return {.waiting = 2 * sizes.windows * sizes.levels,
              .per_step = 20 * sizes.windows * sizes.levels};
    },
    .add =
        [](const GridSettings& grid, const Past& /*past*/, Index /*ahead*/, Groups& groups) {
          for (const Index window : grid.windows)
            groups.push_back(std::make_unique<Analogue>(grid, window));
        }};

}  // namespace analogon
