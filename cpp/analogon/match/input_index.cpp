#include "analogon/match/input_index.hpp"

#include <cmath>
#include <numeric>

#include "analogon/match/quantizer.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

InputIndex::InputIndex(Index inputs)
    : live_{WindowTree(std::min(inputs, WindowTree::kMostDimensions)), std::vector<double>(inputs)},
      next_(live_) {}

void InputIndex::Generation::begin(const InputRows& rows, Index at) {
  swap = at;
  origin = end = rows.schedule.origin(swap);
  tree.clear();
  std::vector<Index> order(relevance.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index j) { return -relevance[j]; });
  axes.clear();
  for (const Index j : order) {
    const Quantizer past(rows.history, rows.column(j), origin, rows.schedule.start(swap));
    if (past.spread() < 1e-100) continue;
    axes.push_back({j, past.centre(), 1 / past.spread(), std::sqrt(relevance[j])});
    if (std::ssize(axes) == WindowTree::kMostDimensions) break;
  }
}

// A missing value stands at the centre.
template <class ValueOf>
WindowTree::Point InputIndex::Generation::point(const ValueOf& value_of) const {
  constexpr double kFarthest = 16;  // spreads
  WindowTree::Point place{};
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const double level = (value_of(axes[d].input) - axes[d].centre) * axes[d].scale;
    if (std::isnan(level)) continue;
    place[d] = static_cast<float>(std::clamp(level, -kFarthest, kFarthest) * axes[d].weight);
  }
  return place;
}

void InputIndex::Generation::extend(const InputRows& rows, Index until) {
  for (; end < until; ++end) {
    if (axes.empty() || std::isnan(rows.history.at(rows.outcome, end))) continue;
    tree.insert(point([&](Index j) { return rows.history.at(rows.column(j), end); }), end - origin);
  }
}

void InputIndex::follow(const InputRows& rows, Values relevance) {
  if (rows.end == 0) return;
  const Schedule& schedule = rows.schedule;
  const auto begin = [&](Generation& generation, Index swap) {
    std::ranges::copy(relevance, generation.relevance.begin());
    generation.begin(rows, swap);
  };
  const Index swap = schedule.last_swap(rows.end);
  if (next_.swap == swap) std::swap(live_, next_);
  if (live_.swap != swap) begin(live_, swap);
  live_.extend(rows, rows.end);

  const Index coming = schedule.next_swap(rows.end);
  if (rows.end < schedule.start(coming)) return;
  if (next_.swap != coming) begin(next_, coming);
  next_.extend(rows, schedule.built(rows.end));
}

Values InputIndex::search(Values inputs) {
  constexpr Index kLeaves = 8;  // of 32 to 64 rows each
  live_.tree.search(live_.point([&](Index j) { return inputs[j]; }), kLeaves);
  return live_.tree.distances();
}

void InputIndex::serialize(const Archive& archive, const InputRows& rows) {
  const Schedule& schedule = rows.schedule;
  const bool building = rows.end >= schedule.start(schedule.next_swap(rows.end));
  std::vector<double> coming = building ? next_.relevance : live_.relevance;
  finite_numbers(archive, "live", live_.relevance, 0, 1);
  finite_numbers(archive, "next", coming, 0, 1);
  if (!archive.loading() || rows.end == 0) return;
  live_.begin(rows, schedule.last_swap(rows.end));
  follow(rows, coming);
}

}  // namespace analogon
