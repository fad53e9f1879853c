#include "analogon/simd/network_loops.hpp"

#include "analogon/simd/target.hpp"

// Each instruction set gets an Eigen of its own, so the linker cannot mix their inline functions.
// Its blocks are fixed, not fitted to the processor's caches, so sums fall the same way everywhere.
#define ANALOGON_JOIN(a, b) a##b
#define ANALOGON_EIGEN_OF(isa) ANALOGON_JOIN(eigen_, isa)
#define Eigen ANALOGON_EIGEN_OF(ANALOGON_ISA)
#define EIGEN_NO_CPUID
#include <Eigen/Core>

namespace analogon::simd {
namespace {

using FloatMatrix = Eigen::Map<Eigen::MatrixXf>;
using FixedFloatMatrix = Eigen::Map<const Eigen::MatrixXf>;

// A tile of the result stays in registers while the inputs go by.
template <Index kVectors, Index kCases>
void affine_tile(LayerShape shape, const float* layer, const float* x, float* y) {
  Floats sums[kCases][kVectors];
  for (Index v = 0; v < kVectors; ++v) {
    const Floats bias = Floats::load_unaligned(layer + shape.inputs * shape.outputs + v * kFloats);
    for (Index c = 0; c < kCases; ++c) sums[c][v] = bias;
  }
  for (Index i = 0; i < shape.inputs; ++i) {
    Floats weights[kVectors];
    for (Index v = 0; v < kVectors; ++v) {
      weights[v] = Floats::load_unaligned(layer + i * shape.outputs + v * kFloats);
    }
    for (Index c = 0; c < kCases; ++c) {
      const Floats input(x[c * shape.inputs + i]);
      for (Index v = 0; v < kVectors; ++v) sums[c][v] = xsimd::fma(weights[v], input, sums[c][v]);
    }
  }
  for (Index c = 0; c < kCases; ++c) {
    for (Index v = 0; v < kVectors; ++v) {
      sums[c][v].store_unaligned(y + c * shape.outputs + v * kFloats);
    }
  }
}

template <Index kVectors>
Index affine_rows(LayerShape shape, const float* layer, const float* x, Index cases, float* y,
                  Index row) {
  constexpr Index kCases = 4;
  for (; row + kVectors * kFloats <= shape.outputs; row += kVectors * kFloats) {
    Index c = 0;
    for (; c + kCases <= cases; c += kCases) {
      affine_tile<kVectors, kCases>(shape, layer + row, x + c * shape.inputs,
                                    y + c * shape.outputs + row);
    }
    for (; c < cases; ++c) {
      affine_tile<kVectors, 1>(shape, layer + row, x + c * shape.inputs,
                               y + c * shape.outputs + row);
    }
  }
  return row;
}

// Eigen's product sums in an order that depends on the number of cases, so a forecast of one step
// would differ from the same step in a forecast of many. It also repacks the weights at each call.
void affine(LayerShape shape, const float* layer, const float* x, Index cases, float* y) {
  Index row = 0;
  if constexpr (kFloats == 16) row = affine_rows<4>(shape, layer, x, cases, y, row);
  row = affine_rows<2>(shape, layer, x, cases, y, row);
  affine_rows<1>(shape, layer, x, cases, y, row);
}

void affine_gradient(LayerShape shape, const float* layer, const float* x, const float* dy,
                     Index cases, float* layer_gradient, float* dx) {
  const FixedFloatMatrix slopes(dy, shape.outputs, cases);
  FloatMatrix gradient(layer_gradient, shape.outputs, shape.inputs + 1);
  gradient.leftCols(shape.inputs).noalias() +=
      slopes * FixedFloatMatrix(x, shape.inputs, cases).transpose();
  for (Index c = 0; c < cases; ++c) gradient.col(shape.inputs) += slopes.col(c);
  if (dx == nullptr) return;
  FloatMatrix(dx, shape.inputs, cases).noalias() +=
      FixedFloatMatrix(layer, shape.outputs, shape.inputs).transpose() * slopes;
}

// The bound keeps the result clear of subnormal numbers, which are slow.
Floats logistic(Floats x) { return 1.0F / (1.0F + xsimd::exp(xsimd::min(-x, Floats(30.0F)))); }

void silu(const float* x, const float* skip, Index n, float* y) {
  for (Index i = 0; i < n; i += kFloats) {
    const Floats value = Floats::load_unaligned(x + i);
    const Floats base = skip == nullptr ? Floats(0.0F) : Floats::load_unaligned(skip + i);
    (base + value * logistic(value)).store_unaligned(y + i);
  }
}

void silu_gradient(const float* x, const float* dy, Index n, float* dx) {
  for (Index i = 0; i < n; i += kFloats) {
    const Floats value = Floats::load_unaligned(x + i);
    const Floats gate = logistic(value);
    (Floats::load_unaligned(dy + i) * gate * (1.0F + value * (1.0F - gate)))
        .store_unaligned(dx + i);
  }
}

void descend(const float* gradient, Index n, float keep, float gain, float least, float* curvature,
             float* parameters) {
  for (Index i = 0; i < n; i += kFloats) {
    const Floats slope = Floats::load_unaligned(gradient + i);
    // The small constant keeps the sum clear of subnormal numbers.
    const Floats sum = keep * Floats::load_unaligned(curvature + i) + gain * slope * slope + 1e-12F;
    sum.store_unaligned(curvature + i);
    (Floats::load_unaligned(parameters + i) - slope / (least + sum))
        .store_unaligned(parameters + i);
  }
}

void adam(AdamStep step, float* const* gradients, Index parts, Index begin, Index end, float* means,
          float* squares, float* parameters) {
  for (Index i = begin; i < end; i += kFloats) {
    Floats slope(1e-12F);  // which keeps the moments clear of subnormal numbers
    for (Index part = 0; part < parts; ++part) {
      slope += Floats::load_unaligned(gradients[part] + i);
      Floats(0.0F).store_unaligned(gradients[part] + i);
    }
    Floats mean = Floats::load_unaligned(means + i), square = Floats::load_unaligned(squares + i);
    (mean += step.mean_gain * (slope - mean)).store_unaligned(means + i);
    (square += step.square_gain * (slope * slope - square)).store_unaligned(squares + i);
    (Floats::load_unaligned(parameters + i) - step.rate * mean / (xsimd::sqrt(square) + 1e-3F))
        .store_unaligned(parameters + i);
  }
}

}  // namespace

template <>
const NetworkLoops& compiled<NetworkLoops, kIsa>() {
  static constexpr NetworkLoops kLoops{affine, affine_gradient, silu, silu_gradient, descend, adam};
  return kLoops;
}

}  // namespace analogon::simd
