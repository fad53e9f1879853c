#include "analogon/simd/search_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

void squares_to(const float* block, const float* query, Index dimensions, float* squares) {
  constexpr Index kChains = 4;
  for (Index first = 0; first < kBlockPoints; first += kChains * kFloats) {
    Floats sums[kChains];
    for (Floats& sum : sums) sum = Floats(0.0F);
    for (Index d = 0; d < dimensions; ++d) {
      const float* coordinates = block + d * kBlockPoints + first;
      for (Index c = 0; c < kChains; ++c) {
        const Floats gap = Floats::load_unaligned(coordinates + c * kFloats) - query[d];
        sums[c] += gap * gap;
      }
    }
    for (Index c = 0; c < kChains; ++c) sums[c].store_aligned(squares + first + c * kFloats);
  }
}

void block_distances(const float* block, const float* query, Index dimensions, double* out) {
  alignas(64) float squares[kBlockPoints];
  squares_to(block, query, dimensions, squares);
  for (Index i = 0; i < kBlockPoints; ++i) out[i] = squares[i];
}

// An empty place has a distance of NaN, and so is never the least.
Index nearest_point(const float* block, const float* query, Index dimensions, Index count) {
  alignas(64) float squares[kBlockPoints];
  squares_to(block, query, dimensions, squares);
  Floats lows(squares[0]);
  for (Index i = 0; i < kBlockPoints; i += kFloats) {
    const Floats some = Floats::load_aligned(squares + i);
    lows = xsimd::select(some < lows, some, lows);
  }
  const Floats least(xsimd::reduce_min(lows));
  std::uint64_t bits = 0;
  for (Index i = 0; i < kBlockPoints; i += kFloats)
    bits |= (Floats::load_aligned(squares + i) == least).mask() << i;
  const Index place = bits == 0 ? 0 : platform::lowest_one(bits);
  return place < count ? place : 0;
}

// Bit i says whether distances[i] <= limit, for the first n <= 64 of them.
std::uint64_t within(const double* distances, Index n, double limit) {
  std::uint64_t bits = 0;
  if (n >= 64) {
    for (Index i = 0; i < 64; i += kDoubles) {
      bits |= (Doubles::load_unaligned(distances + i) <= Doubles(limit)).mask() << i;
    }
    return bits;
  }
  for (Index i = 0; i < n; ++i) bits |= static_cast<std::uint64_t>(distances[i] <= limit) << i;
  return bits;
}

Index count_within(const double* distances, Index n, double limit) {
  Index count = 0;
  for (Index i = 0; i < n; i += 64)
    count += platform::count_ones(within(distances + i, n - i, limit));
  return count;
}

// Lowers a limit by quarters while enough distances stay within it, then bisects.
double tight_limit(const double* distances, Index n, Index wanted) {
  constexpr int kMostPasses = 16;
  Doubles sums(0.0);
  for (Index i = 0; i + kDoubles <= n; i += kDoubles) {
    const Doubles some = Doubles::load_unaligned(distances + i);
    sums += xsimd::select(some < Doubles(kInfinity), some, Doubles(0.0));
  }
  double enough = kInfinity;
  double too_few = 0;
  double limit = xsimd::reduce_add(sums) / static_cast<double>(2 * n);
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const Index count = count_within(distances, n, limit);
    (count >= wanted ? enough : too_few) = limit;
    if (limit == 0 || (count >= wanted && count <= wanted + wanted / 4 + 8)) break;
    limit = too_few == 0 ? enough / 4 : enough == kInfinity ? too_few * 2 : (too_few + enough) / 2;
  }
  return enough;
}

Index shortlist(const double* distances, Index n, Index wanted, std::int32_t* positions) {
  const double limit = n > wanted + wanted / 2 ? tight_limit(distances, n, wanted) : kInfinity;
  Index count = 0;
  for (Index i = 0; i < n; i += 64) {
    for (std::uint64_t bits = within(distances + i, n - i, limit); bits != 0; bits &= bits - 1) {
      positions[count++] = static_cast<std::int32_t>(i + platform::lowest_one(bits));
    }
  }
  return count;
}

void rank(const double* distances, Index n, double* ranks) {
  static constexpr double kLanes[kRankAlign] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
  for (Index first = 0; first < n; first += 2 * kDoubles) {
    const Doubles own[] = {Doubles::load_unaligned(distances + first),
                           Doubles::load_unaligned(distances + first + kDoubles)};
    Doubles counts[] = {Doubles(0.0), Doubles(0.0)};
    const auto count = [&](Index begin, Index end, const auto& before) {
      for (Index j = begin; j < end; ++j) {
        for (Index v = 0; v < 2; ++v) counts[v] = xsimd::incr_if(counts[v], before(j, v));
      }
    };
    const Index last = first + 2 * kDoubles < n ? first + 2 * kDoubles : n;
    count(0, first, [&](Index j, Index v) { return Doubles(distances[j]) <= own[v]; });
    count(first, last, [&](Index j, Index v) {
      const auto earlier = Doubles::load_unaligned(kLanes + v * kDoubles) > kLanes[j - first];
      return (Doubles(distances[j]) < own[v]) | ((Doubles(distances[j]) == own[v]) & earlier);
    });
    count(last, n, [&](Index j, Index v) { return Doubles(distances[j]) < own[v]; });
    for (Index v = 0; v < 2; ++v) counts[v].store_unaligned(ranks + first + v * kDoubles);
  }
}

}  // namespace

template <>
const SearchLoops& compiled<SearchLoops, kIsa>() {
  static constexpr SearchLoops kLoops{block_distances, nearest_point, shortlist, rank};
  return kLoops;
}

}  // namespace analogon::simd
