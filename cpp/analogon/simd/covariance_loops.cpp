#include "analogon/simd/covariance_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

// The first `count` lanes; the others are zero.
[[gnu::always_inline]] inline Doubles load_first(const double* from, Index count) {
  if (count >= kDoubles) return Doubles::load_unaligned(from);
  double lanes[kDoubles] = {};
  for (Index i = 0; i < kDoubles; ++i) lanes[i] = i < count ? from[i] : 0;
  return Doubles::load_unaligned(lanes);
}

[[gnu::always_inline]] inline void store(Doubles values, double* to, Index count) {
  if (count >= kDoubles) return values.store_unaligned(to);
  double lanes[kDoubles];
  values.store_unaligned(lanes);
  for (Index i = 0; i < kDoubles; ++i) {
    if (i < count) to[i] = lanes[i];
  }
}

struct Point {
  Doubles value;
  Doubles slope;  // in r2
};

// Beyond exp(-kFar) a covariance is zero: products of smaller numbers turn subnormal, and slow.
constexpr double kFar = 100;

[[gnu::always_inline]] inline Doubles decay(Doubles t) {
  return xsimd::select(t < kFar, xsimd::exp(-t), Doubles(0.0));
}

[[gnu::always_inline]] inline Point at(Profile profile, Doubles r2) {
  if (profile == Profile::dot) return {r2, Doubles(1.0)};
  r2 = xsimd::min(r2, Doubles(2 * kFar * kFar));
  const double order = profile == Profile::matern12 ? 1 : profile == Profile::matern32 ? 3 : 5;
  const Doubles t = profile == Profile::gaussian ? 0.5 * r2 : xsimd::sqrt(order * r2);
  const Doubles e = decay(t);
  if (profile == Profile::gaussian) return {e, -0.5 * e};
  if (profile == Profile::matern32) return {(1.0 + t) * e, -1.5 * e};
  if (profile == Profile::matern52) {
    return {(1.0 + t + (5.0 / 3) * r2) * e, (-5.0 / 6) * (1.0 + t) * e};
  }
  // At t = 0 the slope is infinite, but every gap that it multiplies is zero.
  return {e, xsimd::select(t > 0.0, -0.5 * e / t, Doubles(0.0))};
}

// Calls visit(i, j, point) for the vector of rows from i in each column j. Distances and profiles
// take separate passes over a run of rows, so that each loop is short enough to overlap with
// itself.
template <class Visit>
void sweep(Profile profile, const Pairs pairs, Visit visit) {
  constexpr Index kRun = 32;
  Doubles sums[kRun];
  for (Index j = 0; j < pairs.b_count; ++j) {
    for (Index first = 0; first < pairs.a_count; first += kRun * kDoubles) {
      const Index left = pairs.a_count - first;
      const Index vectors = left < kRun * kDoubles ? (left + kDoubles - 1) / kDoubles : kRun;
      for (Index f = 0; f < pairs.features; ++f) {
        const double* a = pairs.a + f * pairs.a_stride + first;
        const Doubles b(pairs.b[j + f * pairs.b_stride]);
        for (Index v = 0; v < vectors; ++v) {
          const Doubles row = load_first(a + v * kDoubles, left - v * kDoubles);
          const Doubles sum = f == 0 ? Doubles(0.0) : sums[v];
          sums[v] =
              profile == Profile::dot ? xsimd::fma(row, b, sum) : xsimd::fma(row - b, row - b, sum);
        }
      }
      for (Index v = 0; v < vectors; ++v) visit(first + v * kDoubles, j, at(profile, sums[v]));
    }
  }
}

[[gnu::flatten]] void evaluate(Profile profile, const Pairs& pairs, double variance, double* tile,
                               Index stride) {
  const Index rows = pairs.a_count;
  sweep(profile, pairs, [=](Index i, Index j, const Point& point) {
    store(variance * point.value, tile + i + j * stride, rows - i);
  });
}

[[gnu::flatten]] double differentiate(Profile profile, const Pairs& pairs, double* weights,
                                      Index stride) {
  const Index rows = pairs.a_count;
  Doubles total(0.0);
  sweep(profile, pairs, [=, &total](Index i, Index j, const Point& point) {
    double* cell = weights + i + j * stride;
    const Doubles weight = load_first(cell, rows - i);
    total = xsimd::fma(weight, point.value, total);
    store(weight * point.slope, cell, rows - i);
  });
  return xsimd::reduce_add(total);
}

template <class Term>
double weigh(const Pairs& pairs, Index f, Index g, const double* weights, Index stride, Term term) {
  const double* b_f = pairs.b + f * pairs.b_stride;
  const double* b_g = pairs.b + g * pairs.b_stride;
  Doubles total(0.0);
  for (Index i = 0; i < pairs.a_count; i += kDoubles) {
    const Index left = pairs.a_count - i;
    const Doubles a_f = load_first(pairs.a + f * pairs.a_stride + i, left);
    const Doubles a_g = load_first(pairs.a + g * pairs.a_stride + i, left);
    Doubles sum(0.0);
    for (Index j = 0; j < pairs.b_count; ++j) {
      sum += load_first(weights + i + j * stride, left) * term(a_f, b_f[j], a_g, b_g[j]);
    }
    total += sum;
  }
  return xsimd::reduce_add(total);
}

double weigh_gaps(const Pairs& pairs, Index f, Index g, const double* weights, Index stride) {
  return weigh(pairs, f, g, weights, stride, [](Doubles a_f, double b_f, Doubles a_g, double b_g) {
    return (a_f - b_f) * (a_g - b_g);
  });
}

double weigh_products(const Pairs& pairs, Index f, const double* weights, Index stride) {
  return weigh(pairs, f, f, weights, stride,
               [](Doubles a_f, double b_f, Doubles, double) { return a_f * b_f; });
}

// Forward substitution for Width columns from `first`, held in registers, on a strip of rows.
template <Index Vectors, Index Width>
[[gnu::always_inline]] inline void substitute(Triangle factor, double* strip, Index stride,
                                              Index first) {
  const auto entry = [factor](Index i, Index j) {
    return factor.data[i * factor.row_step + j * factor.column_step];
  };
  Doubles sums[Width][Vectors];
  for (Index j = 0; j < Width; ++j) {
    for (Index v = 0; v < Vectors; ++v) {
      sums[j][v] = Doubles::load_unaligned(strip + (first + j) * stride + v * kDoubles);
    }
  }
  for (Index k = 0; k < first; ++k) {
    Doubles known[Vectors];
    for (Index v = 0; v < Vectors; ++v) {
      known[v] = Doubles::load_unaligned(strip + k * stride + v * kDoubles);
    }
    for (Index j = 0; j < Width; ++j) {
      const Doubles weight(entry(first + j, k));
      for (Index v = 0; v < Vectors; ++v) sums[j][v] = xsimd::fnma(known[v], weight, sums[j][v]);
    }
  }
#pragma GCC unroll 8
  for (Index k = 0; k < Width; ++k) {
    const Doubles scale(1 / entry(first + k, first + k));
    for (Index v = 0; v < Vectors; ++v) {
      sums[k][v] *= scale;
      sums[k][v].store_unaligned(strip + (first + k) * stride + v * kDoubles);
#pragma GCC unroll 8
      for (Index j = k + 1; j < Width; ++j) {
        sums[j][v] = xsimd::fnma(sums[k][v], Doubles(entry(first + j, first + k)), sums[j][v]);
      }
    }
  }
}

template <Index Vectors>
void whiten_strip(Triangle factor, double* strip, Index columns, Index stride) {
  constexpr Index kWidth = kDoubles == 8 ? 8 : 4;  // three quarters of the registers
  Index j = 0;
  for (; j + kWidth <= columns; j += kWidth) {
    substitute<Vectors, kWidth>(factor, strip, stride, j);
  }
  for (; j < columns; ++j) substitute<Vectors, 1>(factor, strip, stride, j);
}

Index whiten(Triangle factor, double* tile, Index rows, Index columns, Index stride) {
  Index done = 0;
  for (; done + 3 * kDoubles <= rows; done += 3 * kDoubles) {
    whiten_strip<3>(factor, tile + done, columns, stride);
  }
  for (; done + kDoubles <= rows; done += kDoubles) {
    whiten_strip<1>(factor, tile + done, columns, stride);
  }
  return done;
}

}  // namespace

template <>
const CovarianceLoops& compiled<CovarianceLoops, kIsa>() {
  static constexpr CovarianceLoops kLoops{evaluate, differentiate, weigh_gaps, weigh_products,
                                          whiten};
  return kLoops;
}

}  // namespace analogon::simd
