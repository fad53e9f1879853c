// The loops of the search for a few near windows. Every instruction set gives the same bits.
#pragma once

#include <cstdint>

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

inline constexpr Index kBlockPoints = 64;
inline constexpr Index kRankAlign = 16;

struct SearchLoops {
  // Squared distances from `query` to the points of one block, stored as `dimensions` rows of
  // kBlockPoints.
  void (*block_distances)(const float* block, const float* query, Index dimensions, double* out);
  // The first of the nearest among the first `count` of those points.
  Index (*nearest_point)(const float* block, const float* query, Index dimensions, Index count);
  // Writes, in order, the positions of some of the least distances, among them the `wanted` least
  // and all that tie with those, and returns how many. NaN is never written.
  Index (*shortlist)(const double* distances, Index n, Index wanted, std::int32_t* positions);
  // ranks[i] = how many distances come before the i-th; ties go to the earlier. It compares every
  // pair, which beats a sort while they are few. Both arrays have room for kRankAlign more.
  void (*rank)(const double* distances, Index n, double* ranks);
};

}  // namespace analogon::simd
