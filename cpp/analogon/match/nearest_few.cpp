#include "analogon/match/nearest_few.hpp"

#include <algorithm>

namespace analogon {

void NearestFew::select(Values distances, std::span<const Index> counts) {
  constexpr Index kMostRanked = 128;
  const auto& loops = simd::loops<simd::SearchLoops>();
  if (positions_.size() < distances.size()) positions_.resize(distances.size());
  const Index listed =
      loops.shortlist(distances.data(), std::ssize(distances), counts.back(), positions_.data());
  if (std::ssize(order_) <= listed) {
    order_.resize(listed + 1);
    distances_.resize(listed + simd::kRankAlign);
    ranks_.resize(kMostRanked + simd::kRankAlign);
  }
  for (Index i = 0; i < listed; ++i) distances_[i] = distances[positions_[i]];

  sizes_.resize(counts.size());
  std::ranges::transform(counts, sizes_.begin(), [&](Index n) { return std::min(n, listed); });
  if (listed <= kMostRanked) {
    loops.rank(distances_.data(), listed, ranks_.data());
    for (std::int32_t i = 0; i < listed; ++i) order_[static_cast<Index>(ranks_[i])] = i;
  } else {
    sets_.nearest(Values(distances_).first(listed), counts);
    std::ranges::copy(sets_.members(levels() - 1), order_.begin());
  }
}

}  // namespace analogon
