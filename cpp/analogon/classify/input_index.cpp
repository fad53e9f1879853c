#include "analogon/classify/input_index.hpp"

#include <numeric>

#include "analogon/match/quantizer.hpp"
#include "analogon/support/saved.hpp"

namespace analogon::classify {

InputIndex::InputIndex(Index inputs)
    : live_{WindowTree(std::min(inputs, WindowTree::kMostDimensions)), std::vector<double>(inputs)},
      next_(live_) {}

void InputIndex::Generation::begin(const Stream& stream, Index at) {
  swap = at;
  origin = end = stream.schedule().origin(swap);
  tree.clear();
  std::vector<Index> order(relevance.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index j) { return -relevance[j]; });
  axes.clear();
  for (const Index j : order) {
    const Quantizer past(stream.history(), Stream::input(j), origin, stream.schedule().start(swap));
    if (past.spread() < 1 / Stream::kLargestInput) continue;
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

void InputIndex::Generation::extend(const Stream& stream, Index until) {
  for (; end < until; ++end) {
    if (axes.empty() || !stream.labelled(end)) continue;
    tree.insert(point([&](Index j) { return stream.history().at(Stream::input(j), end); }),
                end - origin);
  }
}

void InputIndex::follow(const Stream& stream, Values relevance) {
  const Schedule& schedule = stream.schedule();
  const auto begin = [&](Generation& generation, Index swap) {
    std::ranges::copy(relevance, generation.relevance.begin());
    generation.begin(stream, swap);
  };
  const Index swap = schedule.last_swap(stream.now());
  if (next_.swap == swap) std::swap(live_, next_);
  if (live_.swap != swap) begin(live_, swap);
  live_.extend(stream, stream.now());

  const Index coming = schedule.next_swap(stream.now());
  if (stream.now() < schedule.start(coming)) return;
  if (next_.swap != coming) begin(next_, coming);
  next_.extend(stream, schedule.built(stream.now()));
}

Values InputIndex::search(const Stream& stream) {
  constexpr Index kLeaves = 8;  // of 32 to 64 rows each
  live_.tree.search(live_.point([&](Index j) { return stream.present_inputs()[j]; }), kLeaves);
  return live_.tree.distances();
}

void InputIndex::serialize(const Archive& archive, const Stream& stream) {
  const Schedule& schedule = stream.schedule();
  const bool building = stream.now() >= schedule.start(schedule.next_swap(stream.now()));
  std::vector<double> coming = building ? next_.relevance : live_.relevance;
  finite_numbers(archive, "live", live_.relevance, 0, 1);
  finite_numbers(archive, "next", coming, 0, 1);
  if (!archive.loading() || stream.now() == 0) return;
  live_.begin(stream, schedule.last_swap(stream.now()));
  follow(stream, coming);
}

}  // namespace analogon::classify
