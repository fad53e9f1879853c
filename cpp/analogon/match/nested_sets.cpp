#include "analogon/match/nested_sets.hpp"

#include <algorithm>

#include "analogon/simd/scan_loops.hpp"

namespace analogon {

// A counting sort, which keeps positions in order within a bucket. The bucket numbered `buckets`
// holds the positions that match nothing.
void NestedSets::order_by_bucket(Index buckets) {
  ends_.assign(buckets + 2, 0);
  for (const std::int32_t bucket : buckets_) ++ends_[bucket + 1];
  for (Index bucket = 1; bucket <= buckets; ++bucket) ends_[bucket] += ends_[bucket - 1];
  order_.resize(buckets_.size());
  for (std::int32_t i = 0; i < std::ssize(buckets_); ++i) order_[ends_[buckets_[i]]++] = i;
}

void NestedSets::within(Values distances, Values radii) {
  const Index levels = std::ssize(radii);
  buckets_.resize(distances.size());
  simd::loops<simd::ScanLoops>().bucket_by_radius(distances.data(), std::ssize(distances),
                                                  radii.data(), levels, buckets_.data());
  order_by_bucket(levels);
  sizes_.assign(ends_.begin(), ends_.begin() + levels);
}

// Only the buckets that a count cuts through need their members compared.
void NestedSets::nearest(Values distances, std::span<const Index> counts) {
  const Index buckets = std::clamp<Index>(std::ssize(distances) / 8, 4, 2048);
  buckets_.resize(distances.size());
  simd::loops<simd::ScanLoops>().bucket_by_size(distances.data(), std::ssize(distances), buckets,
                                                buckets_.data());
  order_by_bucket(buckets);

  const auto closer = [&](std::int32_t a, std::int32_t b) {
    return distances[a] < distances[b] || (distances[a] == distances[b] && a < b);
  };
  const Index complete = ends_[buckets - 1];
  sizes_.clear();
  Index sorted = 0;
  for (const Index wanted : counts) {
    const Index count = std::min(wanted, complete);
    sizes_.push_back(count);
    if (count <= sorted || count == complete) continue;
    const std::int32_t bucket = buckets_[order_[count]];
    const auto first = order_.begin() + (bucket == 0 ? 0 : ends_[bucket - 1]);
    const auto last = order_.begin() + ends_[bucket];
    if (!std::is_sorted(first, last, closer)) std::sort(first, last, closer);  // ties are in order
    sorted = ends_[bucket];
  }
}

}  // namespace analogon
