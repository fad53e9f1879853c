#include "analogon/local/shortlist.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

#include "analogon/simd/local_loops.hpp"

namespace analogon::local {
namespace {

// Up to this many values, comparing all pairs in vectors beats any method that branches on them.
constexpr Index kFew = 48;

struct Ranked {
  std::array<double, kFew> values{}, ranks;

  template <class Value>
  Ranked(Index count, Value value) {
    for (Index i = 0; i < count; ++i) values[i] = value(i);
    simd::loops<simd::LocalLoops>().ranks(values.data(), count, ranks.data());
  }
};

// The value of rank `rank` among values[0, count), which has room for 3 * count. This is
// quickselect without branches on the data, whose mispredictions are most of std::nth_element's
// time.
double select(double* values, Index count, Index rank) {
  double* above = values + count;
  double* below = above + count;
  for (int round = 0; round < 64; ++round) {
    if (count <= kFew) {
      const Ranked few(count, [&](Index i) { return values[i]; });
      std::array<double, kFew> by_rank;  // equal values share the lowest of their ranks
      std::uint64_t taken = 0;
      for (Index i = 0; i < count; ++i) {
        by_rank[static_cast<Index>(few.ranks[i])] = values[i];
        taken |= std::uint64_t{1} << static_cast<Index>(few.ranks[i]);
      }
      return by_rank[std::bit_width(taken & ((std::uint64_t{2} << rank) - 1)) - 1];
    }
    const double a = values[0], b = values[count / 2], c = values[count - 1];
    const double pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
    Index lower = 0, higher = 0;
    for (Index i = 0; i < count; ++i) {
      const double value = values[i];
      below[lower] = above[higher] = value;
      lower += static_cast<Index>(value < pivot);
      higher += static_cast<Index>(value > pivot);
    }
    if (rank < lower) {
      std::swap(values, below);
      count = lower;
    } else if (rank >= count - higher) {
      std::swap(values, above);
      rank -= count - higher;
      count = higher;
    } else {
      return pivot;
    }
  }
  std::nth_element(values, values + rank, values + count);  // the pivots were unlucky
  return values[rank];
}

constexpr auto kNearer = [](const Candidate& a, const Candidate& b) {
  return a.distance < b.distance || (a.distance == b.distance && a.id < b.id);
};

}  // namespace

void Shortlist::reset(Index k, double stretch, double slack) {
  k_ = next_thinning_ = k;
  stretch_ = stretch;
  slack_ = slack;
  bound_ = std::numeric_limits<double>::max();
  candidates_.clear();
  candidates_.reserve(128);
}

void Shortlist::thin() {
  const Index count = std::ssize(candidates_);
  if (count < k_) return;
  if (std::ssize(scratch_) < 3 * count) scratch_.resize(4 * count);
  for (Index i = 0; i < count; ++i) scratch_[i] = candidates_[i].distance;
  const double last = std::max(select(scratch_.data(), count, k_ - 1), 0.0);
  const double bound = bound_ = std::min(bound_, last * stretch_ + slack_);
  Index kept = 0;
  for (const Candidate candidate : candidates_) {
    candidates_[kept] = candidate;
    kept += static_cast<Index>(candidate.distance <= bound);
  }
  candidates_.resize(kept);
  next_thinning_ = kept + kept / 2 + 1;
}

std::span<const Candidate> Shortlist::in_order_added() {
  if (std::ssize(candidates_) > k_) thin();
  return candidates_;
}

std::span<const Candidate> Shortlist::nearest_first() {
  const Index count = std::ssize(in_order_added());
  sorted_.resize(count);
  if (count <= kFew) {
    const Ranked few(count, [&](Index i) { return candidates_[i].distance; });
    std::array<std::uint8_t, kFew> placed{};
    for (Index i = 0; i < count; ++i) {
      const auto rank = static_cast<Index>(few.ranks[i]);
      sorted_[rank + placed[rank]++] = candidates_[i];
    }
  } else {
    sort_into_buckets();
  }
  for (Index i = 1; i < count; ++i) {  // an insertion sort finishes either
    for (Index j = i; j > 0 && kNearer(sorted_[j], sorted_[j - 1]); --j) {
      std::swap(sorted_[j], sorted_[j - 1]);
    }
  }
  return sorted_;
}

// About one candidate to a bucket. Only crowded buckets are sorted.
void Shortlist::sort_into_buckets() {
  const Index count = std::ssize(candidates_);
  double low = kInfinity, high = 0;
  for (const Candidate& candidate : candidates_) {
    low = std::min(low, candidate.distance);
    high = std::max(high, candidate.distance);
  }
  const double density = count / std::max(high - low, 1e-290);
  const auto bucket = [&](const Candidate& candidate) {
    return static_cast<Index>((candidate.distance - low) * density);
  };
  bucket_ends_.assign(count + 2, 0);
  for (const Candidate& candidate : candidates_) ++bucket_ends_[bucket(candidate) + 1];
  std::partial_sum(bucket_ends_.begin(), bucket_ends_.end(), bucket_ends_.begin());
  for (const Candidate& candidate : candidates_) {
    sorted_[bucket_ends_[bucket(candidate)]++] = candidate;
  }
  Index begin = 0;
  for (const Index end : bucket_ends_) {
    if (end - begin > 16) std::sort(sorted_.begin() + begin, sorted_.begin() + end, kNearer);
    begin = end;
  }
}

}  // namespace analogon::local
