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

}  // namespace

template <>
const FitLoops& compiled<FitLoops, kIsa>() {
  static constexpr FitLoops kLoops{add_outer_products, eliminate};
  return kLoops;
}

}  // namespace analogon::simd
