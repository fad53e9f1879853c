#include "analogon/match/window_tree.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "analogon/support/platform.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

using Point = WindowTree::Point;
using Centred = Eigen::Array<float, simd::kBlockPoints, Eigen::Dynamic, 0, simd::kBlockPoints,
                             WindowTree::kMostDimensions>;
using Projections = Eigen::Array<float, simd::kBlockPoints, 1>;

// Each point's place along the principal direction, by power iteration from the farthest point.
Projections along_principal_direction(const Centred& points) {
  Index farthest = 0;
  Projections places = Projections::Zero();
  for (Index d = 0; d < points.cols(); ++d) places += points.col(d).square();
  places.maxCoeff(&farthest);
  Point direction{};
  for (Index d = 0; d < points.cols(); ++d) direction[d] = points(farthest, d);
  for (int iteration = 0; iteration < 3; ++iteration) {
    places.setZero();
    for (Index d = 0; d < points.cols(); ++d) places += direction[d] * points.col(d);
    // Signs keep the size in range.
    const Projections sides = (places > 0).cast<float>() / 32 - 1.0F / 64;
    for (Index d = 0; d < points.cols(); ++d) direction[d] = (sides * points.col(d)).sum();
  }
  return places;
}

}  // namespace

void WindowTree::clear() {
  nodes_.clear();
  blocks_.clear();
  root_ = height_ = 0;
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
  const Index size = nodes_[node].size;
  Projections shares;
  for (Index slot = 0; slot < size; ++slot) {
    shares[slot] = static_cast<float>(points_of(nodes_[node].entries[slot], leaf)) /
                   static_cast<float>(nodes_[node].points);
  }
  Point centre{};
  for (Index d = 0; d < dimensions_; ++d) {
    const Projections coordinates = Eigen::Map<const Projections>(block(node) + d * kWidth);
    centre[d] = (shares.head(size) * coordinates.head(size)).sum();
  }
  return centre;
}

// Moves half of a full node to a new one, and returns that.
Index WindowTree::split(Index node, bool leaf) {
  const Point centre = centroid(node, leaf);
  const Centred points = Eigen::Map<const Centred>(block(node), kWidth, dimensions_);
  Centred centred = points;
  for (Index d = 0; d < dimensions_; ++d) centred.col(d) -= centre[d];
  const Projections places = along_principal_direction(centred);
  std::array<Index, kWidth> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index slot) { return std::pair(places[slot], slot); });

  const Index sibling = new_node();
  const auto entries = std::exchange(nodes_[node], {}).entries;
  std::fill_n(block(node), kWidth, std::numeric_limits<float>::quiet_NaN());
  for (Index rank = 0; rank < kWidth; ++rank) {
    const Index slot = order[rank];
    Point moved{};
    for (Index d = 0; d < dimensions_; ++d) moved[d] = points(slot, d);
    add(rank < kWidth / 2 ? node : sibling, moved, entries[slot], points_of(entries[slot], leaf));
  }
  return sibling;
}

void WindowTree::insert(const Point& added, Index item) {
  if (nodes_.empty()) new_node();
  const auto& loops = simd::loops<simd::SearchLoops>();
  Index node = root_;
  path_.clear();
  for (Index level = height_; level > 0; --level) {
    const Index slot =
        loops.nearest_point(block(node), added.data(), dimensions_, nodes_[node].size);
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
    for (Index d = 0; d < dimensions_; d += 4) platform::prefetch(block(node) + d * kWidth);
    for (Index i = 0; i < kWidth; i += kLine) platform::prefetch(&nodes_[node].entries[i]);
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

// Nodes are listed level by level from the root, so a child needs no number.
void WindowTree::serialize(const Archive& archive, const std::function<Point(Index)>& point_of) {
  std::vector<Index> sizes, items, queue(nodes_.empty() ? 0 : 1, root_);
  std::vector<double> centroids;
  for (Index level = height_, begin = 0; level >= 0 && !archive.loading(); --level) {
    for (const Index end = std::ssize(queue); begin < end; ++begin) {
      const Index node = queue[begin];
      sizes.push_back(nodes_[node].size);
      for (Index slot = 0; slot < nodes_[node].size; ++slot) {
        (level > 0 ? queue : items).push_back(nodes_[node].entries[slot]);
        for (Index d = 0; level > 0 && d < dimensions_; ++d)
          centroids.push_back(block(node)[d * kWidth + slot]);
      }
    }
  }
  archive.growing("sizes", sizes);
  archive.growing("items", items);
  centroids.resize(std::max<Index>(std::ssize(sizes) - 1, 0) * dimensions_);
  finite_numbers(archive, "centroids", centroids, -1e18, 1e18);
  if (!archive.loading()) return;

  clear();
  const Index count = std::ssize(sizes);
  Index children = 1, taken = 0, first_leaf = count;
  for (Index node = 0, level_end = 1; node < count; ++node) {
    if (node == level_end) {
      level_end = children;
      ++height_;
    }
    // The level that lists the last node is that of the leaves.
    const bool leaf = level_end == count;
    first_leaf = leaf ? std::min(first_leaf, node) : count;
    const Index left = leaf ? std::ssize(items) - taken : count - children;
    archive.check(0 < sizes[node] && sizes[node] < kWidth && sizes[node] <= left, "sizes");
    new_node();
    for (Index slot = 0; slot < sizes[node]; ++slot) {
      Point point = leaf ? point_of(items[taken]) : Point{};
      for (Index d = 0; !leaf && d < dimensions_; ++d)
        point[d] = static_cast<float>(centroids[(children - 1) * dimensions_ + d]);
      add(node, point, leaf ? items[taken++] : children++, leaf ? 1 : 0);
    }
  }
  archive.check(taken == std::ssize(items), "items");
  for (Index node = first_leaf - 1; node >= 0; --node) {
    for (Index slot = 0; slot < nodes_[node].size; ++slot)
      nodes_[node].points += nodes_[nodes_[node].entries[slot]].points;
  }
}

}  // namespace analogon
