#include "analogon/match/input_index.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "analogon/match/quantizer.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

InputIndex::InputIndex(Index inputs)
    : generations_({WindowTree(std::min(inputs, WindowTree::kMostDimensions)),
                    std::vector<double>(inputs)}) {}

void InputIndex::Generation::begin(const InputRows& rows) {
  const Index swap = key;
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
  const auto begin = [&](Generation& generation) {
    std::ranges::copy(relevance, generation.relevance.begin());
    generation.begin(rows);
  };
  generations_.follow(rows.schedule, rows.end, std::identity{}, begin,
                      [&](Generation& generation, Index end) { generation.extend(rows, end); });
}

Values InputIndex::search(Values inputs) {
  constexpr Index kLeaves = 8;  // of 32 to 64 rows each
  Generation& live = generations_.live;
  live.tree.search(live.point([&](Index j) { return inputs[j]; }), kLeaves);
  return live.tree.distances();
}

void InputIndex::serialize(const Archive& archive, const InputRows& rows) {
  const Schedule& schedule = rows.schedule;
  auto& [live, next] = generations_;
  const bool building = rows.end >= schedule.start(schedule.next_swap(rows.end));
  std::vector<double> coming = building ? next.relevance : live.relevance;
  finite_numbers(archive, "live", live.relevance, 0, 1);
  finite_numbers(archive, "next", coming, 0, 1);
  if (!archive.loading() || rows.end == 0) return;
  live.key = schedule.last_swap(rows.end);
  live.begin(rows);
  follow(rows, coming);
}

}  // namespace analogon
