// A network of two residual perceptrons, and its gradient.
//
// The encoder runs once for a group of cases and the decoder once for each case, on which the
// encoder acts through a gain and a shift (feature-wise linear modulation, Perez et al., 2018):
//
//   e = silu(W summary),  e += silu(W e) twice,  (gain, shift) = W e
//   h = silu((W features) (1 + gain) + shift),  h += silu(W h) three times,  output = W h
//
// Each W is a layer of its own, with a bias. The parameters are one array, layer after layer.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "analogon/simd/network_loops.hpp"
#include "analogon/support/aligned.hpp"

namespace analogon {

using Singles = AlignedVector<float>;

class Network {
 public:
  static constexpr Index kEncoderLayers = 4;
  static constexpr Index kLayers = 9;

  struct Shape {
    Index summary, encoder, features, decoder, outputs;
  };

  // The layers before `first_own` are read from `shared`, and the others from `own`. So many
  // learners can adapt their last layers, and hold one copy of the rest between them.
  struct Parameters {
    const float* shared = nullptr;
    const float* own = nullptr;
    Index first_own = kLayers;
  };

  // One batch, with what its gradient needs. The caller fills the first three.
  struct Pass {
    Singles summaries;                         // a column for each group
    Singles features;                          // a column for each case
    std::vector<Index> group_of;               // by case
    std::array<Singles, kLayers> sums;         // W x + b
    std::array<Singles, kLayers> activations;  // what each layer hands on
    Singles modulated;
    std::array<Singles, 4> slopes;

    const Singles& outputs() const { return sums.back(); }
  };

  explicit Network(Shape shape);

  const Shape& shape() const { return shape_; }
  simd::LayerShape layer(Index i) const { return layers_[i]; }
  Index offset(Index layer) const { return offsets_[layer]; }  // of its parameters
  Index size() const { return offsets_.back(); }

  // `first` is 0, or the last layer if only that has changed since the pass was made.
  void forward(const Parameters& parameters, Pass& pass, Index first = 0) const;

  // Given the loss's gradient in the outputs of `pass`, adds that in the parameters from the layer
  // `first` on. `gradient` starts at that layer, which is 0 or one of the decoder's.
  void backward(const Parameters& parameters, Pass& pass, const float* output_slopes, Index first,
                float* gradient) const;

 private:
  const float* parameters_of(const Parameters& parameters, Index layer) const;

  Shape shape_;
  std::array<simd::LayerShape, kLayers> layers_;
  std::array<Index, kLayers + 1> offsets_{};
};

}  // namespace analogon
