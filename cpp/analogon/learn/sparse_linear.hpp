// Linear models on sparse features, in time that follows the features present.
//
// A row's features are, in order: 1 and the levels of the dense inputs; its tokens, each over the
// root mean square of its past values; and the products of its common tokens with each other and
// with the levels. Each feature has a slot in every plane, a plane being one number per feature.
// A model takes two planes, its weights and their precisions, and learns as a Kalman filter whose
// covariance is diagonal. When the slots run out, the half that were seen longest ago are dropped.
#pragma once

#include <unordered_map>
#include <vector>

#include "analogon/learn/bags.hpp"

namespace analogon {

class SparseLinear {
 public:
  struct Feature {
    Index key;
    Index slot;  // -1 until it has been learnt from
    double value;
    double raw;
  };

  void add_planes(Index count) { planes_.resize(planes_.size() + count, Plane(keys_.size())); }
  double& at(Index plane, Index slot) { return planes_[plane][slot]; }
  Index slots() const { return std::ssize(keys_); }

  // Makes this the present row. Nothing that is saved changes.
  void read(Bag bag, Values levels);
  std::span<const Feature> tokens() const {
    return std::span(features_).subspan(dense_, plain_ - dense_);
  }

  // The model whose weights are in `plane`, with the products or without.
  double score(Index plane, bool crossed) const;

  // To learn the present row, first give its new features their slots. `error` is minus the loss's
  // slope in the score, and `curvature` its second derivative, which `damping` replaces in the
  // formula for the step's length.
  void admit();
  void step(Index plane, bool crossed, double error, double curvature, double damping);

  void serialize(const Archive& archive);

 private:
  using Plane = std::vector<double>;

  void add(Index key, double value, double raw);
  void cross(Values levels);
  void evict(Index most);
  void index_keys();

  Index rows_ = 0;
  std::unordered_map<Index, Index> slots_;  // by key
  std::vector<Index> keys_;
  Plane counts_;   // of rows
  Plane squares_;  // the mean of the raw values'
  Plane latest_;   // row
  std::vector<Plane> planes_;

  std::vector<Feature> features_;
  Index dense_ = 0;  // where the tokens start,
  Index plain_ = 0;  // and the products
  std::vector<Index> common_;
  std::vector<double> variances_;
};

}  // namespace analogon
