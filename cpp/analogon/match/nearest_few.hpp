// The few nearest of many, as nested sets. A vector pass drops most candidates before any is
// ranked.
#pragma once

#include <vector>

#include "analogon/match/nested_sets.hpp"
#include "analogon/simd/search_loops.hpp"

namespace analogon {

class NearestFew {
 public:
  // As NestedSets::nearest.
  void select(Values distances, std::span<const Index> counts);

  Index levels() const { return std::ssize(sizes_); }
  Index size(Index level) const { return sizes_[level]; }
  Index size() const { return sizes_.back(); }

  // Of the i-th member. Those below size(level) make up that level.
  Index position(Index i) const { return positions_[order_[i]]; }
  double distance(Index i) const { return distances_[order_[i]]; }

 private:
  std::vector<std::int32_t> positions_;  // of the shortlist
  std::vector<double> distances_;
  std::vector<double> ranks_;
  std::vector<std::int32_t> order_;  // of the shortlist
  std::vector<Index> sizes_;
  NestedSets sets_;
};

}  // namespace analogon
