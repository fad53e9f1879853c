// The prior's parameters: those that ship with the library, and a learner's own last layers.
#pragma once

#include "analogon/forecast/prior/batch.hpp"
#include "analogon/support/archive.hpp"

namespace analogon::prior {

// As training/train.py made them.
const Singles& trained_parameters();

float to_half(float value);  // rounds it
// `size` numbers that to_half has rounded, or none. Four go into an integer.
void serialize_halves(const Archive& archive, Singles& values, Index size);

// The layers that go on learning from a series. They are empty until they first do.
struct AdaptedLayers {
  static constexpr Index kFirst = Network::kLayers - 1;

  Singles values;

  static Index size() { return network().size() - network().offset(kFirst); }
  Network::Parameters parameters() const {
    return {trained_parameters().data(), values.data(), values.empty() ? Network::kLayers : kFirst};
  }
  void serialize(const Archive& archive) { serialize_halves(archive, values, size()); }
};

// Each step is the gradient over a running sum of its squares, as in Newton's method with a
// diagonal Fisher matrix. So a weight whose candidate is large beside the errors moves little.
class Learner {
 public:
  // Halfway from the trained layers to the learner's, which keeps most of the gain and a quarter of
  // the noise.
  AdaptedLayers released() const;

  // One step down the gradient of the loss of a batch that has been through the network.
  void learn(Batch& batch, Values outcomes);
  void serialize(const Archive& archive);

 private:
  AdaptedLayers layers_;
  Singles curvature_;
};

}  // namespace analogon::prior
