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
  void select(Values distances, std::span<const Index> counts) {
    if (positions_.size() < distances.size()) positions_.resize(distances.size());
    const Index listed = simd::loops<simd::SearchLoops>().shortlist(
        distances.data(), std::ssize(distances), counts.back(), positions_.data());
    distances_.resize(listed);
    for (Index i = 0; i < listed; ++i) distances_[i] = distances[positions_[i]];
    sets_.nearest(distances_, counts);
    order_ = sets_.members(sets_.levels() - 1).data();
  }

  Index levels() const { return sets_.levels(); }
  Index size(Index level) const { return sets_.size(level); }
  Index size() const { return size(levels() - 1); }

  // Of the i-th member. Those below size(level) make up that level.
  Index position(Index i) const { return positions_[order_[i]]; }
  double distance(Index i) const { return distances_[order_[i]]; }

 private:
  std::vector<std::int32_t> positions_;
  std::vector<double> distances_;
  NestedSets sets_;
  const std::int32_t* order_ = nullptr;  // into sets_, until the next select
};

}  // namespace analogon
