// The layers of a small network and their gradients, in single precision.
//
// A matrix is column-major, with a column for each case. A layer's parameters are its weights,
// outputs x inputs, and then its biases.
#pragma once

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

inline constexpr Index kLayerAlign = 16;  // a layer's outputs are a multiple of this

struct LayerShape {
  Index outputs;
  Index inputs;
};

struct AdamStep {
  float rate;
  float mean_gain;  // of the running moments
  float square_gain;
};

struct NetworkLoops {
  // y = W x + b. A case's result does not depend on the other cases, to the bit.
  void (*affine)(LayerShape shape, const float* layer, const float* x, Index cases, float* y);
  // Adds the gradient of the layer's parameters to `layer_gradient`, and W' dy to `dx` unless that
  // is null.
  void (*affine_gradient)(LayerShape shape, const float* layer, const float* x, const float* dy,
                          Index cases, float* layer_gradient, float* dx);
  // y = skip + x / (1 + exp(-x)); `skip` may be null.
  void (*silu)(const float* x, const float* skip, Index n, float* y);
  // dx = dy times the slope of that function at x
  void (*silu_gradient)(const float* x, const float* dy, Index n, float* dx);
  // curvature = keep curvature + gain gradient^2;  parameters -= gradient / (least + curvature)
  void (*descend)(const float* gradient, Index n, float keep, float gain, float least,
                  float* curvature, float* parameters);
  // Adam (Kingma and Ba, 2015) on the places begin..end - 1, for the sum of `parts` gradients,
  // which are set back to 0.
  void (*adam)(AdamStep step, float* const* gradients, Index parts, Index begin, Index end,
               float* means, float* squares, float* parameters);
};

}  // namespace analogon::simd
