#include "analogon/simd/classify_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

template <Index kVectors>
void combine_columns(const double* table, RowShape shape, const double* factors, double* out) {
  Doubles sums[kVectors];
  for (Doubles& sum : sums) sum = Doubles(0.0);
  for (Index i = 0; i < shape.rows; ++i) {
    if (factors[i] == 0) continue;
    const double* row = table + i * shape.stride;
    for (Index v = 0; v < kVectors; ++v) {
      sums[v] =
          xsimd::fma(Doubles(factors[i]), Doubles::load_unaligned(row + v * kDoubles), sums[v]);
    }
  }
  for (Index v = 0; v < kVectors; ++v) sums[v].store_unaligned(out + v * kDoubles);
}

// Up to eight sums at a time stay in registers, and hide each other's latency.
void combine(const double* table, RowShape shape, const double* factors, double* out) {
  constexpr Index kMost = 8;
  static constexpr decltype(&combine) kBySize[kMost] = {
      combine_columns<1>, combine_columns<2>, combine_columns<3>, combine_columns<4>,
      combine_columns<5>, combine_columns<6>, combine_columns<7>, combine_columns<8>};
  for (Index at = 0; at < shape.width; at += kMost * kDoubles) {
    const Index left = (shape.width - at) / kDoubles;
    kBySize[(left < kMost ? left : kMost) - 1](table + at, shape, factors, out + at);
  }
}

void dots(const double* table, RowShape shape, const double* vector, double* out) {
  for (Index i = 0; i < shape.rows; ++i) {
    const double* row = table + i * shape.stride;
    Doubles sum(0.0);
    for (Index at = 0; at < shape.width; at += kDoubles) {
      sum =
          xsimd::fma(Doubles::load_unaligned(row + at), Doubles::load_unaligned(vector + at), sum);
    }
    out[i] = xsimd::reduce_add(sum);
  }
}

template <Index kVectors>
void add_to_columns(double* table, RowShape shape, const double* factors, const double* vector) {
  Doubles parts[kVectors];
  for (Index v = 0; v < kVectors; ++v) parts[v] = Doubles::load_unaligned(vector + v * kDoubles);
  for (Index i = 0; i < shape.rows; ++i) {
    if (factors[i] == 0) continue;
    const Doubles factor(factors[i]);
    double* row = table + i * shape.stride;
    for (Index v = 0; v < kVectors; ++v) {
      xsimd::fma(factor, parts[v], Doubles::load_unaligned(row + v * kDoubles))
          .store_unaligned(row + v * kDoubles);
    }
  }
}

// Up to eight parts of the vector at a time stay in registers.
void add_outer(double* table, RowShape shape, const double* factors, const double* vector) {
  constexpr Index kMost = 8;
  static constexpr decltype(&add_outer) kBySize[kMost] = {
      add_to_columns<1>, add_to_columns<2>, add_to_columns<3>, add_to_columns<4>,
      add_to_columns<5>, add_to_columns<6>, add_to_columns<7>, add_to_columns<8>};
  for (Index at = 0; at < shape.width; at += kMost * kDoubles) {
    const Index left = (shape.width - at) / kDoubles;
    kBySize[(left < kMost ? left : kMost) - 1](table + at, shape, factors, vector + at);
  }
}

// For the columns from `at` on. Returns their part of x . out, by lane.
template <Index kVectors>
Doubles project_columns(double* table, RowShape shape, const double* u, const double* x,
                        double* out, Index at) {
  Doubles parts[kVectors];
  Doubles sums[kVectors];
  for (Index v = 0; v < kVectors; ++v) {
    parts[v] = Doubles::load_unaligned(u + at + v * kDoubles);
    sums[v] = Doubles(0.0);
  }
  for (Index i = 0; i < shape.rows; ++i) {
    const Doubles down(-u[i]);
    const Doubles factor(x[i]);
    double* row = table + i * shape.stride + at;
    for (Index v = 0; v < kVectors; ++v) {
      const Doubles cells = xsimd::fma(down, parts[v], Doubles::load_unaligned(row + v * kDoubles));
      cells.store_unaligned(row + v * kDoubles);
      sums[v] = xsimd::fma(factor, cells, sums[v]);
    }
  }
  Doubles product(0.0);
  for (Index v = 0; v < kVectors; ++v) {
    sums[v].store_unaligned(out + at + v * kDoubles);
    product = xsimd::fma(sums[v], Doubles::load_unaligned(x + at + v * kDoubles), product);
  }
  return product;
}

double downdate_and_project(double* table, RowShape shape, const double* u, const double* x,
                            double* out) {
  constexpr Index kMost = 6;  // twice as many registers are in use
  static constexpr decltype(&project_columns<1>) kBySize[kMost] = {
      project_columns<1>, project_columns<2>, project_columns<3>,
      project_columns<4>, project_columns<5>, project_columns<6>};
  Doubles product(0.0);
  for (Index at = 0; at < shape.width; at += kMost * kDoubles) {
    const Index left = (shape.width - at) / kDoubles;
    product += kBySize[(left < kMost ? left : kMost) - 1](table, shape, u, x, out, at);
  }
  return xsimd::reduce_add(product);
}

void logs(const double* values, Index width, double floor, double* out) {
  for (Index at = 0; at < width; at += kDoubles) {
    xsimd::log(xsimd::max(Doubles::load_unaligned(values + at), Doubles(floor)))
        .store_unaligned(out + at);
  }
}

// Labels are whole numbers, so two that differ do so by at least 1.
void count_mismatches(const double* labels, double label, Index n, double* sums) {
  for (Index i = 0; i < n; ++i) {
    const double gap = std::fabs(labels[i] - label);
    sums[i] += gap > 1 ? 1 : gap;
  }
}

}  // namespace

template <>
const ClassifyLoops& compiled<ClassifyLoops, kIsa>() {
  static constexpr ClassifyLoops kLoops{
      combine, dots, add_outer, downdate_and_project, logs, count_mismatches};
  return kLoops;
}

}  // namespace analogon::simd
