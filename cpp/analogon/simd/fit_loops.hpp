// Normal equations for small least-squares fits.
//
// A matrix is row-major with a stride that is a multiple of kFitAlign. Only its upper triangle has
// a meaning: whole vectors are written, so entries just below the diagonal hold leftovers.
#pragma once

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

inline constexpr Index kFitAlign = 8;

struct FitLoops {
  // matrix = keep * matrix + sum_r weights[r] rows[r] rows[r]', for `size` columns.
  void (*add_outer_products)(double* matrix, Index size, Index stride, double keep,
                             const double* rows, const double* weights, Index count);
  // Gaussian elimination of the first `pivots` columns of a positive semidefinite matrix, in place:
  // row k becomes that of D L' in L D L'. inverses[k] = 1 / D_k, or 0 where column k depends on
  // those before it.
  void (*eliminate)(double* matrix, Index pivots, Index stride, double* inverses);
};

}  // namespace analogon::simd
