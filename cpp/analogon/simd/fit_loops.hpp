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
  // out = sum_r weights[r] rows[r], for all `stride` columns.
  void (*combine_rows)(const double* rows, Index stride, const double* weights, Index count,
                       double* out);
  // centre = sum_r weights[r] |rows[r] - centre|
  void (*mean_deviations)(const double* rows, Index stride, const double* weights, Index count,
                          double* centre);
  // The weights that a ridge local-linear fit gives its points. A row of `design` has kFitAlign
  // numbers: 1, then the point's regressors less the present's. Slopes are shrunk by about `ridge`
  // points' worth and the level by `shrinkage`. Returns the sum of `weights`.
  double (*line_weights)(const double* design, const double* weights, Index count, double ridge,
                         double shrinkage, double* out);
};

}  // namespace analogon::simd
