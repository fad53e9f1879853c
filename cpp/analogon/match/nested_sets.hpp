// Match sets that grow with the level, each a prefix of one list. Nothing is fully sorted.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

class NestedSets {
 public:
  // Level l holds the positions whose distance is at most radii[l]. Radii ascend. NaN never
  // matches.
  void within(Values distances, Values radii);

  // Level l holds the counts[l] least distances, or all that are not NaN if those are fewer. Counts
  // ascend, distances are not negative, and ties go to the earlier position.
  void nearest(Values distances, std::span<const Index> counts);

  Index levels() const { return std::ssize(sizes_); }
  Index size(Index level) const { return level < 0 ? 0 : sizes_[level]; }
  std::span<const std::int32_t> members(Index level) const {
    return {order_.data(), static_cast<std::size_t>(size(level))};
  }
  // Every position: those of the last level, then the rest.
  std::span<const std::int32_t> order() const { return order_; }
  // The members that the level before it lacks.
  std::span<const std::int32_t> added(Index level) const {
    return members(level).subspan(size(level - 1));
  }

 private:
  std::vector<std::int32_t> order_;
  std::vector<Index> sizes_;
  std::vector<std::int32_t> buckets_;  // of each position
  std::vector<std::int32_t> groups_;   // of each bucket; before that, its size
  std::vector<std::int32_t> ends_;     // of each group in order_
};

}  // namespace analogon
