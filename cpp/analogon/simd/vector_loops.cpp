#include "analogon/simd/vector_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

double dot(const double* a, const double* b, Index n) {
  Doubles sums(0.0);
  Index i = 0;
  for (; i + kDoubles <= n; i += kDoubles) {
    sums = xsimd::fma(Doubles::load_unaligned(a + i), Doubles::load_unaligned(b + i), sums);
  }
  double sum = xsimd::reduce_add(sums);
  for (; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

void add_scaled(double* y, double factor, const double* x, Index n) {
  for (Index i = 0; i < n; ++i) y[i] += factor * x[i];
}

}  // namespace

template <>
const VectorLoops& compiled<VectorLoops, kIsa>() {
  static constexpr VectorLoops kLoops{dot, add_scaled};
  return kLoops;
}

}  // namespace analogon::simd
