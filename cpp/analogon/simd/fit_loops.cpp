#include "analogon/simd/fit_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

// A tile of kFitAlign rows by one vector stays in registers while every data row is added to it.
void add_outer_products(double* matrix, Index size, Index stride, double keep, const double* rows,
                        const double* weights, Index count) {
  for (Index top = 0; top < size; top += kFitAlign) {
    for (Index left = top; left < size; left += kDoubles) {
      double* corner = matrix + top * stride + left;
      Doubles tile[kFitAlign];
      for (Index i = 0; i < kFitAlign; ++i) {
        tile[i] = Doubles::load_unaligned(corner + i * stride) * keep;
      }
      for (Index r = 0; r < count; ++r) {
        const double* row = rows + r * stride;
        const Doubles weighted = Doubles::load_unaligned(row + left) * weights[r];
        for (Index i = 0; i < kFitAlign; ++i) {
          tile[i] = xsimd::fma(Doubles(row[top + i]), weighted, tile[i]);
        }
      }
      for (Index i = 0; i < kFitAlign; ++i) tile[i].store_unaligned(corner + i * stride);
    }
  }
}

void eliminate(double* matrix, Index pivots, Index stride, double* inverses) {
  constexpr double kDependent = 1e-10;  // of a column's own sum of squares
  for (Index k = 0; k < pivots; ++k) inverses[k] = kDependent * matrix[k * stride + k] + 1e-290;
  for (Index k = 0; k < pivots; ++k) {
    const double* pivot_row = matrix + k * stride;
    inverses[k] = pivot_row[k] > inverses[k] ? 1 / pivot_row[k] : 0;
    for (Index i = k + 1; i < pivots; ++i) {
      double* row = matrix + i * stride;
      const Doubles factor(pivot_row[i] * inverses[k]);
      for (Index j = i / kDoubles * kDoubles; j < stride; j += kDoubles) {
        xsimd::fnma(factor, Doubles::load_unaligned(pivot_row + j),
                    Doubles::load_unaligned(row + j))
            .store_unaligned(row + j);
      }
    }
  }
}

// Two chains of additions hide their latency.
template <class Term>
Doubles weighted_sum(const double* weights, Index count, const Term& term) {
  Doubles even(0.0);
  Doubles odd(0.0);
  Index r = 0;
  for (; r + 1 < count; r += 2) {
    even = xsimd::fma(Doubles(weights[r]), term(r), even);
    odd = xsimd::fma(Doubles(weights[r + 1]), term(r + 1), odd);
  }
  return (r < count ? xsimd::fma(Doubles(weights[r]), term(r), even) : even) + odd;
}

void combine_rows(const double* rows, Index stride, const double* weights, Index count,
                  double* out) {
  for (Index j = 0; j < stride; j += kDoubles) {
    const auto row = [&](Index r) { return Doubles::load_unaligned(rows + r * stride + j); };
    weighted_sum(weights, count, row).store_unaligned(out + j);
  }
}

void mean_deviations(const double* rows, Index stride, const double* weights, Index count,
                     double* centre) {
  for (Index j = 0; j < stride; j += kDoubles) {
    const Doubles middle = Doubles::load_unaligned(centre + j);
    const auto deviation = [&](Index r) {
      return xsimd::abs(Doubles::load_unaligned(rows + r * stride + j) - middle);
    };
    weighted_sum(weights, count, deviation).store_unaligned(centre + j);
  }
}

// The fit at the present is its intercept, e1' A^-1 Z' W y, so point i has the weight w_i z_i . u
// with A u = e1. Gauss-Jordan elimination of the slopes leaves u in the first column.
double line_weights(const double* design, const double* weights, Index count, double ridge,
                    double shrinkage, double* out) {
  constexpr Index kSize = kFitAlign;
  alignas(64) double matrix[kSize][kSize] = {};
  add_outer_products(matrix[0], kSize, kSize, 0, design, weights, count);
  const double total = matrix[0][0];
  const double per_point = 1 / static_cast<double>(count);
  double typical = 0;
  for (Index k = 1; k < kSize; ++k) typical += matrix[k][k];
  typical /= kSize - 1;

  // A penalty joins its pivot when that is used, so rows are only ever written whole.
  double penalties[kSize];
  for (Index k = 1; k < kSize; ++k) penalties[k] = ridge * per_point * (typical + matrix[k][k]) / 2;
  double inverses[kSize];
  for (Index k = 1; k < kSize; ++k) {
    const double pivot = matrix[k][k] + penalties[k];
    inverses[k] = pivot > 1e-290 ? 1 / pivot : 0;
    for (Index i = 0; i < kSize; ++i) {
      if (i == k) continue;
      const Doubles factor(matrix[i][k] * inverses[k]);
      for (Index j = 0; j < kSize; j += kDoubles) {
        xsimd::fnma(factor, Doubles::load_aligned(matrix[k] + j),
                    Doubles::load_aligned(matrix[i] + j))
            .store_aligned(matrix[i] + j);
      }
    }
  }
  alignas(64) double u[kSize];
  u[0] = 1 / (matrix[0][0] + (shrinkage * per_point + 1e-12) * total);
  for (Index k = 1; k < kSize; ++k) u[k] = -u[0] * inverses[k] * matrix[k][0];

  for (Index i = 0; i < count; ++i) {
    Doubles sum(0.0);
    for (Index j = 0; j < kSize; j += kDoubles) {
      sum += Doubles::load_unaligned(design + i * kSize + j) * Doubles::load_aligned(u + j);
    }
    out[i] = weights[i] * xsimd::reduce_add(sum);
  }
  return total;
}

}  // namespace

template <>
const FitLoops& compiled<FitLoops, kIsa>() {
  static constexpr FitLoops kLoops{add_outer_products, eliminate, combine_rows, mean_deviations,
                                   line_weights};
  return kLoops;
}

}  // namespace analogon::simd
