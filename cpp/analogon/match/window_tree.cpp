#include "analogon/match/window_tree.hpp"

#include <algorithm>
#include <numeric>

namespace analogon {
namespace {

using Point = WindowTree::Point;
using Block = std::array<Point, simd::kBlockPoints>;
using Projections = std::array<float, simd::kBlockPoints>;

// Each point's place along the principal direction, by power iteration from the farthest point.
// The points are centred.
Projections along_principal_direction(const Block& points) {
  const auto dot = [](const Point& a, const Point& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
  };
  Point direction =
      *std::ranges::max_element(points, {}, [&](const Point& point) { return dot(point, point); });
  Projections places{};
  for (int iteration = 0; iteration < 3; ++iteration) {
    std::ranges::transform(points, places.begin(),
                           [&](const Point& p) { return dot(p, direction); });
    direction = {};
    for (std::size_t i = 0; i < points.size(); ++i) {
      const float side = places[i] > 0 ? 1.0F / 64 : -1.0F / 64;  // signs keep the size in range
      for (std::size_t d = 0; d < direction.size(); ++d) direction[d] += side * points[i][d];
    }
  }
  return places;
}

}  // namespace

void WindowTree::clear() {
  nodes_.clear();
  blocks_.clear();
  root_ = height_ = 0;
}

Point WindowTree::point(Index node, Index slot) {
  Point point{};
  for (Index d = 0; d < dimensions_; ++d) point[d] = block(node)[d * kWidth + slot];
  return point;
}

void WindowTree::place(Index node, Index slot, const Point& point, Index entry) {
  for (Index d = 0; d < dimensions_; ++d) block(node)[d * kWidth + slot] = point[d];
  nodes_[node].entries[slot] = static_cast<std::int32_t>(entry);
}

void WindowTree::add(Index node, const Point& point, Index entry, Index points) {
  place(node, nodes_[node].size++, point, entry);
  nodes_[node].points += static_cast<std::int32_t>(points);
}

Index WindowTree::new_node() {
  nodes_.push_back({});
  blocks_.resize(nodes_.size() * dimensions_ * kWidth, std::numeric_limits<float>::quiet_NaN());
  return nodes_.size() - 1;
}

Point WindowTree::centroid(Index node, bool leaf) {
  Point centre{};
  for (Index slot = 0; slot < nodes_[node].size; ++slot) {
    const float share = static_cast<float>(points_of(nodes_[node].entries[slot], leaf)) /
                        static_cast<float>(nodes_[node].points);
    for (Index d = 0; d < dimensions_; ++d) centre[d] += share * block(node)[d * kWidth + slot];
  }
  return centre;
}

// Moves half of a full node to a new one, and returns that.
Index WindowTree::split(Index node, bool leaf) {
  const Point centre = centroid(node, leaf);
  Block points;
  Block centred;
  for (Index slot = 0; slot < kWidth; ++slot) {
    points[slot] = point(node, slot);
    std::ranges::transform(points[slot], centre, centred[slot].begin(), std::minus{});
  }
  const Projections places = along_principal_direction(centred);
  std::array<Index, kWidth> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index slot) { return std::pair(places[slot], slot); });

  const Index sibling = new_node();
  const auto entries = std::exchange(nodes_[node], {}).entries;
  std::fill_n(block(node), kWidth, std::numeric_limits<float>::quiet_NaN());
  for (Index rank = 0; rank < kWidth; ++rank) {
    const Index slot = order[rank];
    add(rank < kWidth / 2 ? node : sibling, points[slot], entries[slot],
        points_of(entries[slot], leaf));
  }
  return sibling;
}

void WindowTree::insert(const Point& added, Index item) {
  if (nodes_.empty()) new_node();
  const auto& loops = simd::loops<simd::SearchLoops>();
  Index node = root_;
  path_.clear();
  for (Index level = height_; level > 0; --level) {
    std::array<double, kWidth> distances;  // NOLINT: filled on the next line
    loops.block_distances(block(node), added.data(), dimensions_, distances.data());
    const Index slot = std::min_element(distances.begin(), distances.begin() + nodes_[node].size) -
                       distances.begin();
    const Index child = nodes_[node].entries[slot];
    const float share = 1.0F / (static_cast<float>(nodes_[child].points) + 1);
    for (Index d = 0; d < dimensions_; ++d) {
      float& centre = block(node)[d * kWidth + slot];
      centre += share * (added[d] - centre);
    }
    ++nodes_[node].points;
    path_.push_back({node, slot});
    node = child;
  }
  add(node, added, item, 1);

  for (bool leaf = true; nodes_[node].size == kWidth; leaf = false) {
    if (path_.empty()) {
      root_ = new_node();
      ++height_;
      add(root_, {}, node, nodes_[node].points);
      path_.push_back({root_, 0});
    }
    const Step parent = path_.back();
    path_.pop_back();
    const Index sibling = split(node, leaf);
    place(parent.node, parent.slot, centroid(node, leaf), node);
    add(parent.node, centroid(sibling, leaf), sibling, 0);
    node = parent.node;
  }
}

void WindowTree::measure(const Point& query) {
  const auto& loops = simd::loops<simd::SearchLoops>();
  if (distances_.size() < visited_.size() * kWidth) distances_.resize(visited_.size() * kWidth);
  // In a long history the blocks are far from the cache. Touching each starts its page walk.
  constexpr Index kLine = 16;  // four-byte numbers in a cache line
  for (const Index node : visited_) {
    for (Index d = 0; d < dimensions_; d += 4) __builtin_prefetch(block(node) + d * kWidth);
    for (Index i = 0; i < kWidth; i += kLine) __builtin_prefetch(&nodes_[node].entries[i]);
  }
  for (Index i = 0; i < std::ssize(visited_); ++i) {
    loops.block_distances(block(visited_[i]), query.data(), dimensions_,
                          distances_.data() + i * kWidth);
  }
}

void WindowTree::search(const Point& query, Index leaves) {
  visited_.clear();
  if (nodes_.empty()) return;
  visited_.push_back(static_cast<std::int32_t>(root_));
  for (Index level = height_; level > 0; --level) {
    measure(query);
    // A block holds at least 32 entries, so this many hold several times the leaves wanted.
    const Index wanted = level == 1 ? leaves : leaves / 4 + 1;
    nearest_.select(distances(), {&wanted, 1});
    below_.clear();
    for (Index i = 0; i < nearest_.size(); ++i) {
      below_.push_back(static_cast<std::int32_t>(item(nearest_.position(i))));
    }
    visited_.swap(below_);
  }
  measure(query);
}

}  // namespace analogon
