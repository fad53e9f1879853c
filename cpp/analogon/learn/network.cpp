#include "analogon/learn/network.hpp"

#include <cmath>

namespace analogon {
namespace {

constexpr Index kModulation = Network::kEncoderLayers - 1;  // the layer that gives gain and shift
constexpr Index kDecoder = Network::kEncoderLayers;         // the decoder's first layer
constexpr Index kOutput = Network::kLayers - 1;

}  // namespace

Network::Network(Shape shape)
    : shape_(shape),
      layers_{{{shape.encoder, shape.summary},
               {shape.encoder, shape.encoder},
               {shape.encoder, shape.encoder},
               {2 * shape.decoder, shape.encoder},
               {shape.decoder, shape.features},
               {shape.decoder, shape.decoder},
               {shape.decoder, shape.decoder},
               {shape.decoder, shape.decoder},
               {shape.outputs, shape.decoder}}} {
  for (Index i = 0; i < kLayers; ++i) {
    offsets_[i + 1] = offsets_[i] + layers_[i].outputs * (layers_[i].inputs + 1);
  }
}

const float* Network::parameters_of(const Parameters& parameters, Index layer) const {
  return layer < parameters.first_own
             ? parameters.shared + offsets_[layer]
             : parameters.own + offsets_[layer] - offsets_[parameters.first_own];
}

void Network::forward(const Parameters& parameters, Pass& pass, Index first) const {
  const auto& loops = simd::loops<simd::NetworkLoops>();
  const auto affine = [&](Index layer, const Singles& x) {
    const Index cases = std::ssize(x) / layers_[layer].inputs;
    pass.sums[layer].resize(cases * layers_[layer].outputs);
    loops.affine(layers_[layer], parameters_of(parameters, layer), x.data(), cases,
                 pass.sums[layer].data());
  };
  const auto activate = [&](Index layer, const Singles& x, const float* skip) {
    pass.activations[layer].resize(x.size());
    loops.silu(x.data(), skip, std::ssize(x), pass.activations[layer].data());
  };
  const auto residual_layers = [&](Index begin, Index end) {
    for (Index layer = begin; layer < end; ++layer) {
      affine(layer, pass.activations[layer - 1]);
      activate(layer, pass.sums[layer], pass.activations[layer - 1].data());
    }
    affine(end, pass.activations[end - 1]);
  };

  if (first == kOutput) return affine(kOutput, pass.activations[kOutput - 1]);
  affine(0, pass.summaries);
  activate(0, pass.sums[0], nullptr);
  residual_layers(1, kModulation);

  affine(kDecoder, pass.features);
  const Index width = shape_.decoder;
  pass.modulated.resize(pass.sums[kDecoder].size());
  for (Index c = 0; c < std::ssize(pass.group_of); ++c) {
    const float* gain = &pass.sums[kModulation][2 * width * pass.group_of[c]];
    const float* sums = &pass.sums[kDecoder][c * width];
    float* out = &pass.modulated[c * width];
    for (Index i = 0; i < width; ++i) out[i] = sums[i] * (1 + gain[i]) + gain[width + i];
  }
  activate(kDecoder, pass.modulated, nullptr);
  residual_layers(kDecoder + 1, kOutput);
}

void Network::backward(const Parameters& parameters, Pass& pass, const float* output_slopes,
                       Index first, float* gradient) const {
  const auto& loops = simd::loops<simd::NetworkLoops>();
  Singles& stream = pass.slopes[0];  // in the activations that the residual layers add to
  Singles& inner = pass.slopes[1];
  Singles& modulation = pass.slopes[2];
  const auto affine = [&](Index layer, const Singles& x, const float* dy, bool onward) {
    loops.affine_gradient(layers_[layer], parameters_of(parameters, layer), x.data(), dy,
                          std::ssize(x) / layers_[layer].inputs,
                          gradient + offsets_[layer] - offsets_[first],
                          onward && layer > first ? stream.data() : nullptr);
  };
  const auto activation = [&](const Singles& x) {
    inner.resize(x.size());
    loops.silu_gradient(x.data(), stream.data(), std::ssize(x), inner.data());
  };
  const auto residual_layers = [&](Index begin, Index end, const float* slopes) {
    stream.assign(pass.activations[end - 1].size(), 0);
    affine(end, pass.activations[end - 1], slopes, true);
    for (Index layer = end - 1; layer >= std::max(begin, first); --layer) {
      activation(pass.sums[layer]);
      affine(layer, pass.activations[layer - 1], inner.data(), true);
    }
  };

  residual_layers(kDecoder + 1, kOutput, output_slopes);
  if (first > kDecoder) return;
  activation(pass.modulated);
  const Index width = shape_.decoder;
  modulation.assign(pass.sums[kModulation].size(), 0);
  for (Index c = 0; c < std::ssize(pass.group_of); ++c) {
    const Index group = 2 * width * pass.group_of[c];
    for (Index i = 0; i < width; ++i) {
      float& slope = inner[c * width + i];
      modulation[group + i] += slope * pass.sums[kDecoder][c * width + i];
      modulation[group + width + i] += slope;
      slope *= 1 + pass.sums[kModulation][group + i];
    }
  }
  affine(kDecoder, pass.features, inner.data(), false);
  if (first > 0) return;

  residual_layers(1, kModulation, modulation.data());
  activation(pass.sums[0]);
  affine(0, pass.summaries, inner.data(), false);
}

}  // namespace analogon
