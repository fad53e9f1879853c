// Small dense algebra on plain arrays, in the processor's widest registers.
#pragma once

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

struct VectorLoops {
  // sum_i a[i] b[i]
  double (*dot)(const double* a, const double* b, Index n);
  // y += factor * x
  void (*add_scaled)(double* y, double factor, const double* x, Index n);
};

}  // namespace analogon::simd
