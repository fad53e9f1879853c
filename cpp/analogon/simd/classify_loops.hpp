// The loops over a classifier's small tables: experts by classes, classes by features, and
// covariances. Rows lie `stride` apart, and `width` is a multiple of kRowAlign.
#pragma once

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

inline constexpr Index kRowAlign = 8;

struct RowShape {
  Index rows;
  Index width;
  Index stride;
};

struct ClassifyLoops {
  // out = sum_i factors[i] table[i]. Rows whose factor is 0 are not read.
  void (*combine)(const double* table, RowShape shape, const double* factors, double* out);
  // out[i] = table[i] . vector
  void (*dots)(const double* table, RowShape shape, const double* vector, double* out);
  // table[i] += factors[i] vector
  void (*add_outer)(double* table, RowShape shape, const double* factors, const double* vector);
  // table -= u u', and then out = table x for a symmetric table, in one pass. Returns x . out.
  double (*downdate_and_project)(double* table, RowShape shape, const double* u, const double* x,
                                 double* out);
  // out = ln max(values, floor)
  void (*logs)(const double* values, Index width, double floor, double* out);
  // sums[i] += 1 where labels[i] differs from `label`, and NaN where either is NaN.
  void (*count_mismatches)(const double* labels, double label, Index n, double* sums);
};

}  // namespace analogon::simd
