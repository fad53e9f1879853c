#include "analogon/forecast/prior/weights.hpp"

#include <bit>

#include "analogon/support/errors.hpp"
#include "analogon/support/saved.hpp"

namespace analogon::prior {
namespace {

// The build writes weights.bin out as these half-precision numbers.
constexpr std::uint16_t kHalves[] = {
#include "prior_weights.inc"
};

float from_half(std::uint16_t bits) { return static_cast<float>(std::bit_cast<Eigen::half>(bits)); }

void serialize_singles(const Archive& archive, std::string_view name, Singles& values,
                       double least) {
  std::vector<double> wide(values.begin(), values.end());
  archive.growing(name, wide);
  archive.check(wide.empty() || std::ssize(wide) == AdaptedLayers::size(), name);
  archive.check(std::ranges::all_of(wide, [&](double x) { return least <= x && x <= 1e30; }), name);
  values.assign(wide.begin(), wide.end());
}

}  // namespace

const Singles& trained_parameters() {
  static const Singles kParameters = [] {
    // While a network of a new shape is being trained, the old weights are never asked for.
    require(std::ssize(kHalves) == network().size(),
            "the prior's weights do not fit its network; train it again");
    Singles parameters(network().size());
    std::ranges::transform(kHalves, parameters.begin(), from_half);
    return parameters;
  }();
  return kParameters;
}

float to_half(float value) {
  return static_cast<float>(Eigen::half(std::clamp(value, -1e4F, 1e4F)));
}

void serialize_halves(const Archive& archive, Singles& values, Index size) {
  using Four = std::array<std::uint16_t, 4>;
  std::vector<Index> packed(values.size() / 4);
  for (std::size_t i = 0; i < packed.size(); ++i) {
    Four halves{};
    for (std::size_t j = 0; j < 4; ++j)
      halves[j] = std::bit_cast<std::uint16_t>(Eigen::half(values[4 * i + j]));
    packed[i] = std::bit_cast<Index>(halves);
  }
  archive.growing("halves", packed);
  archive.check(packed.empty() || 4 * std::ssize(packed) == size, "halves");
  values.clear();
  for (const Index four : packed)
    std::ranges::transform(std::bit_cast<Four>(four), std::back_inserter(values), from_half);
  archive.check(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
                "halves");
}

void Learner::learn(Batch& batch, Values outcomes) {
  constexpr float kKeep = 0.999F;
  constexpr float kCaution = 300;  // many parameters move at once, and pull the same way
  constexpr float kLeastCurvature = 1000;
  thread_local Singles gradient;
  if (layers_.values.empty()) {
    layers_.values.assign(trained_parameters().end() - AdaptedLayers::size(),
                          trained_parameters().end());
  }
  gradient.assign(layers_.values.size(), 0);
  batch.forward(layers_.parameters(), AdaptedLayers::kFirst);
  batch.backward(layers_.parameters(), outcomes, AdaptedLayers::kFirst, gradient.data());
  curvature_.resize(gradient.size());
  simd::loops<simd::NetworkLoops>().descend(gradient.data(), std::ssize(gradient), kKeep, kCaution,
                                            kLeastCurvature, curvature_.data(),
                                            layers_.values.data());
}

AdaptedLayers Learner::released() const {
  AdaptedLayers out = layers_;
  std::transform(out.values.begin(), out.values.end(),
                 trained_parameters().end() - AdaptedLayers::size(), out.values.begin(),
                 [](float own, float trained) { return to_half((trained + own) / 2); });
  return out;
}

void Learner::serialize(const Archive& archive) {
  serialize_singles(archive, "values", layers_.values, -1e30);
  serialize_singles(archive, "curvature", curvature_, 0);
}

}  // namespace analogon::prior
