// Finds near windows in a long history at a bounded cost.
//
// Points are kept in blocks of up to 64, and each block's centroid is a point of a block above it.
// A full block splits across its principal direction and the tree grows at the root, so it stays
// balanced whatever the order of the points, a trend included. A search keeps the nearest few
// blocks at each level, and gives the true distance of every point in the leaves that it reaches.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "analogon/match/nearest_few.hpp"
#include "analogon/support/archive.hpp"
#include "analogon/support/buffer.hpp"

namespace analogon {

class WindowTree {
 public:
  static constexpr Index kMostDimensions = 16;
  using Point = std::array<float, kMostDimensions>;

  explicit WindowTree(Index dimensions) : dimensions_(dimensions) {}

  void clear();
  void insert(const Point& point, Index item);  // items are below 2^31

  // Visits up to `leaves` leaves; all of them, which is exact, if there are no more than that.
  void search(const Point& query, Index leaves);
  // NaN where a leaf has no point.
  Values distances() const { return {distances_.data(), visited_.size() * kWidth}; }
  Index item(Index position) const {
    return nodes_[visited_[position / kWidth]].entries[position % kWidth];
  }

  // Saves the tree without the leaves' points. To load, point_of(item) gives each again, and
  // refuses an item that cannot be.
  void serialize(const Archive& archive, const std::function<Point(Index)>& point_of);

 private:
  static constexpr Index kWidth = simd::kBlockPoints;

  struct Node {
    std::array<std::int32_t, kWidth> entries;  // items in a leaf, and nodes elsewhere
    std::int32_t size;
    std::int32_t points;  // in the leaves beneath it
  };
  struct Step {
    Index node;
    Index slot;
  };

  float* block(Index node) { return blocks_.data() + node * dimensions_ * kWidth; }
  void place(Index node, Index slot, const Point& point, Index entry);
  void add(Index node, const Point& point, Index entry, Index points);
  Index new_node();
  Index points_of(Index entry, bool leaf) const { return leaf ? 1 : nodes_[entry].points; }
  Point centroid(Index node, bool leaf);
  Index split(Index node, bool leaf);
  void measure(const Point& query);

  Index dimensions_;
  Buffer<Node> nodes_;
  Buffer<float> blocks_;
  Index root_ = 0;
  Index height_ = 0;  // levels above the leaves

  std::vector<Step> path_;
  std::vector<std::int32_t> visited_;
  std::vector<std::int32_t> below_;
  std::vector<double> distances_;
  NearestFew nearest_;
};

}  // namespace analogon
