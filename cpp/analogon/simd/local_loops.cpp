#include "analogon/simd/local_loops.hpp"

#include <numbers>

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

constexpr Index kBlock = LocalLoops::kBlock;
constexpr Index kGroup = LocalLoops::kGroup;
using Shape = LocalLoops::Shape;

// Calls use(i, distances) for each vector of points, the first of which is point i.
template <class Use>
void each_distance(const double* points, Index blocks, const double* query, Index columns,
                   Use use) {
  constexpr Index kVectors = kBlock / kDoubles;
  const auto measure = [&]<Index kSums>(Index block) {
    const double* first = points + block * kBlock * columns;
    Doubles sums[kSums];
    for (Doubles& sum : sums) sum = 0.0;
    for (Index j = 0; j < columns; ++j) {
#pragma GCC unroll 8
      for (Index s = 0; s < kSums; ++s) {
        const double* at = first + (s / kVectors * columns + j) * kBlock + s % kVectors * kDoubles;
        const Doubles gap = Doubles::load_aligned(at) - query[j];
        sums[s] = xsimd::fma(gap, gap, sums[s]);
      }
    }
#pragma GCC unroll 8
    for (Index s = 0; s < kSums; ++s) use(block * kBlock + s * kDoubles, sums[s]);
  };
  Index block = 0;
  if constexpr (kVectors == 1) {
    for (; block + 4 <= blocks; block += 4) measure.template operator()<4>(block);
  }
  for (; block + 2 <= blocks; block += 2) measure.template operator()<2 * kVectors>(block);
  if (block < blocks) measure.template operator()<kVectors>(block);
}

void distances(const double* points, Index blocks, const double* query, Index columns,
               double* out) {
  each_distance(points, blocks, query, columns,
                [&](Index i, Doubles distance) { distance.store_unaligned(out + i); });
}

std::uint64_t within(const double* points, Index blocks, const double* query, Index columns,
                     double bound, double* out) {
  std::uint64_t mask = 0;
  each_distance(points, blocks, query, columns, [&](Index i, Doubles distance) {
    distance.store_unaligned(out + i);
    mask |= (distance <= bound).mask() << i;
  });
  return mask;
}

std::uint64_t boxes_within(const double* boxes, const double* query, Index columns, double bound,
                           double* out) {
  std::uint64_t mask = 0;
  for (Index i = 0; i < kBlock; i += kDoubles) {
    Doubles sum(0.0);
    for (Index j = 0; j < columns; ++j) {
      const Doubles low = Doubles::load_aligned(boxes + j * kBlock + i);
      const Doubles high = Doubles::load_aligned(boxes + (columns + j) * kBlock + i);
      const Doubles gap = xsimd::max(low, xsimd::min(high, Doubles(query[j]))) - query[j];
      sum = xsimd::fma(gap, gap, sum);
    }
    sum.store_unaligned(out + i);
    mask |= (sum <= bound).mask() << i;
  }
  return mask;
}

void ranks(const double* values, Index count, double* out) {
  for (Index i = 0; i < count; i += kDoubles) {
    const Doubles own = Doubles::load_unaligned(values + i);
    Doubles below(0.0);
    for (Index j = 0; j < count; ++j) {
      below += xsimd::select(own > values[j], Doubles(1.0), Doubles(0.0));
    }
    below.store_unaligned(out + i);
  }
}

// Replaces each u by exp(u) = 2^n exp(r) with |r| <= ln(2) / 2, by Taylor's series, to within 1e-14
// for u above -60. Having no special cases, and several chains in flight, it outruns xsimd::exp.
template <Index kCount>
[[gnu::always_inline]] inline void exponentiate(Doubles (&u)[kCount]) {
  constexpr double kRounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
  constexpr double kFactorials[] = {3628800, 362880, 40320, 5040, 720, 120, 24, 6, 2, 1, 1};
  Doubles shifted[kCount], series[kCount];
#pragma GCC unroll 4
  for (Index v = 0; v < kCount; ++v) {
    shifted[v] = xsimd::fma(u[v], Doubles(std::numbers::log2e), Doubles(kRounder));
    u[v] = xsimd::fnma(shifted[v] - kRounder, Doubles(std::numbers::ln2), u[v]);
    series[v] = 1 / 39916800.0;
  }
#pragma GCC unroll 11
  for (const double factorial : kFactorials) {
#pragma GCC unroll 4
    for (Index v = 0; v < kCount; ++v) {
      series[v] = xsimd::fma(series[v], u[v], Doubles(1 / factorial));
    }
  }
#pragma GCC unroll 4
  for (Index v = 0; v < kCount; ++v) {
    u[v] = xsimd::bitwise_cast<double>(xsimd::bitwise_cast<std::uint64_t>(series[v]) +
                                       (xsimd::bitwise_cast<std::uint64_t>(shifted[v]) << 52));
  }
}

template <Shape shape>
LocalLoops::Totals weigh_as(const double* distances, const double* counts, const double* values,
                            Index blocks, LocalLoops::Weighting weighting, double* weights) {
  Doubles total_weight(0.0), total_value(0.0);
  const auto weigh_some = [&]<Index kCount>(Index first) {
    Doubles u[kCount];
#pragma GCC unroll 4
    for (Index v = 0; v < kCount; ++v) {
      const Doubles distance = Doubles::load_unaligned(distances + first + v * kDoubles);
      u[v] = shape == Shape::flat ? Doubles(0.0) : (distance - weighting.shift) * weighting.rate;
    }
    if constexpr (shape == Shape::exponential) exponentiate(u);
#pragma GCC unroll 4
    for (Index v = 0; v < kCount; ++v) {
      const Index i = first + v * kDoubles;
      const auto inside = Doubles::load_unaligned(distances + i) <= weighting.limit;
      Doubles weight =
          xsimd::select(inside, shape == Shape::exponential ? u[v] : u[v] + 1.0, Doubles(0.0));
      total_value = xsimd::fma(weight, Doubles::load_aligned(values + i), total_value);
      weight *= Doubles::load_aligned(counts + i);
      total_weight += weight;
      weight.store_unaligned(weights + i);
    }
  };
  Index i = 0;
  for (; i + 4 * kDoubles <= blocks * kBlock; i += 4 * kDoubles)
    weigh_some.template operator()<4>(i);
  for (; i < blocks * kBlock; i += kDoubles) weigh_some.template operator()<1>(i);
  return {xsimd::reduce_add(total_weight), xsimd::reduce_add(total_value)};
}

LocalLoops::Totals weigh(const double* distances, const double* counts, const double* values,
                         Index blocks, const LocalLoops::Weighting& weighting, double* weights) {
  const auto loop = weighting.shape == Shape::flat     ? weigh_as<Shape::flat>
                    : weighting.shape == Shape::linear ? weigh_as<Shape::linear>
                                                       : weigh_as<Shape::exponential>;
  return loop(distances, counts, values, blocks, weighting, weights);
}

double label_weight(const double* weights, const double* labels, Index blocks, double label) {
  Doubles total(0.0);
  for (Index i = 0; i < blocks * kBlock; i += kDoubles) {
    total += xsimd::select(Doubles::load_aligned(labels + i) == label,
                           Doubles::load_unaligned(weights + i), Doubles(0.0));
  }
  return xsimd::reduce_add(total);
}

// A small matrix product whose sums fill half of the registers: 32 with AVX-512, else 16.
template <Index kQueries>
void screen_some(const float* group, Index columns, const float* queries, const float* bounds,
                 float* scores, std::uint64_t* masks) {
  constexpr Index kVectors = kIsa == Isa::avx512 || kQueries == 1 ? 4 : 2;
  for (Index q = 0; q < kQueries; ++q) masks[q] = 0;
  for (Index first = 0; first < kGroup; first += kVectors * kFloats) {
    Floats sums[kQueries * kVectors];
#pragma GCC unroll 16
    for (Index s = 0; s < kQueries * kVectors; ++s) {
      sums[s] = Floats::load_aligned(group + first + s % kVectors * kFloats);
    }
    for (Index j = 0; j < columns; ++j) {
      const float* row = group + (1 + j) * kGroup + first;
#pragma GCC unroll 16
      for (Index s = 0; s < kQueries * kVectors; ++s) {
        sums[s] = xsimd::fma(Floats(queries[s / kVectors * columns + j]),
                             Floats::load_aligned(row + s % kVectors * kFloats), sums[s]);
      }
    }
#pragma GCC unroll 4
    for (Index q = 0; q < kQueries; ++q) {
      const Floats* own = sums + q * kVectors;
      Floats least = own[0];
#pragma GCC unroll 4
      for (Index v = 1; v < kVectors; ++v) least = xsimd::min(least, own[v]);
      if (xsimd::none(least <= bounds[q])) [[likely]] {
        continue;
      }
#pragma GCC unroll 4
      for (Index v = 0; v < kVectors; ++v) {
        own[v].store_unaligned(scores + q * kGroup + first + v * kFloats);
        masks[q] |= (own[v] <= bounds[q]).mask() << (first + v * kFloats);
      }
    }
  }
}

void screen(const float* group, Index columns, const float* queries, const float* bounds,
            Index count, float* scores, std::uint64_t* masks) {
  Index q = 0;
  for (; q + 4 <= count; q += 4) {
    screen_some<4>(group, columns, queries + q * columns, bounds + q, scores + q * kGroup,
                   masks + q);
  }
  for (; q < count; ++q) {
    screen_some<1>(group, columns, queries + q * columns, bounds + q, scores + q * kGroup,
                   masks + q);
  }
}

}  // namespace

template <>
const LocalLoops& compiled<LocalLoops, kIsa>() {
  static constexpr LocalLoops kLoops{distances, within,       boxes_within, ranks,
                                     weigh,     label_weight, screen};
  return kLoops;
}

}  // namespace analogon::simd
