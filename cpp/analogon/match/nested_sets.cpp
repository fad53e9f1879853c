#include "analogon/match/nested_sets.hpp"

#include <algorithm>
#include <array>

#include "analogon/simd/scan_loops.hpp"

namespace analogon {
namespace {

// Calls second(i, first(i)) for each i below n, in order. Where `second` stores to an address that
// `first` loads, doing several loads at a time keeps them from waiting on the stores.
template <class First, class Second>
void in_two_steps(Index n, const First& first, const Second& second) {
  constexpr std::int32_t kAtOnce = 8;
  std::int32_t i = 0;
  for (; i + kAtOnce <= n; i += kAtOnce) {
    std::array<std::int32_t, kAtOnce> found;
#pragma GCC unroll 8
    for (std::int32_t k = 0; k < kAtOnce; ++k) found[k] = first(i + k);
#pragma GCC unroll 8
    for (std::int32_t k = 0; k < kAtOnce; ++k) second(i + k, found[k]);
  }
  for (; i < n; ++i) second(i, first(i));
}

}  // namespace

void NestedSets::within(Values distances, Values radii) {
  order_.resize(distances.size());
  sizes_.resize(radii.size());
  simd::loops<simd::ScanLoops>().order_by_radius(distances.data(), std::ssize(distances),
                                                 radii.data(), std::ssize(radii), order_.data(),
                                                 sizes_.data());
}

// A histogram shows which buckets a count cuts through. Only their members need comparing: each is
// a group of its own, and the buckets between two cuts make one group.
void NestedSets::nearest(Values distances, std::span<const Index> counts) {
  const Index n = std::ssize(distances);
  // Each count leaves a bucket to be sorted, so many counts repay finer buckets.
  const Index buckets = std::clamp<Index>(counts.size() > 4 ? 2 * n : n / 2, 4, 4096);
  buckets_.resize(n);
  simd::loops<simd::ScanLoops>().bucket_by_size(distances.data(), n, buckets, buckets_.data());
  groups_.assign(buckets + 1, 0);
  const auto bucket_of = [&](std::int32_t i) { return buckets_[i]; };
  in_two_steps(n, bucket_of, [&](auto /*i*/, auto bucket) { ++groups_[bucket]; });

  const Index complete = n - groups_[buckets];
  sizes_.clear();
  ends_.assign(1, 0);  // each group's start, until it is filled
  auto next = groups_.begin();
  for (const Index wanted : counts) {
    const Index count = sizes_.emplace_back(std::min(wanted, complete));
    std::int32_t below = ends_.back();
    if (count <= below) continue;
    const auto first = next;
    while (below + *next < count) below += *next++;
    const auto group = static_cast<std::int32_t>(ends_.size());
    ends_.insert(ends_.end(), {below, below + *next});
    std::fill(first, next, group - 1);
    *next++ = group;
  }
  std::fill(next, groups_.end(), static_cast<std::int32_t>(ends_.size()) - 1);

  order_.resize(n);
  in_two_steps(
      n, [&](std::int32_t i) { return groups_[buckets_[i]]; },
      [&](auto i, auto group) { order_[ends_[group]++] = i; });
  const auto closer = [&](std::int32_t a, std::int32_t b) {
    return distances[a] < distances[b] || (distances[a] == distances[b] && a < b);
  };
  for (Index cut = 1; cut < std::ssize(ends_); cut += 2) {
    const auto first = order_.begin() + ends_[cut - 1];
    const auto last = order_.begin() + ends_[cut];
    if (!std::is_sorted(first, last, closer)) std::sort(first, last, closer);  // ties are in order
  }
}

}  // namespace analogon
