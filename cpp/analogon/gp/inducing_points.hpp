// What the solvers share that see the curve through its values at j points U.
//
// With k(U, U) = C C', V = k(X, U) C^-T and K = V V' + R, predictions need only
// E = I + V' R^-1 V and W = Y' R^-1 V.
#pragma once

#include "analogon/gp/solver.hpp"

namespace analogon::gp {

class InducingPoints : public Solver {
 public:
  static constexpr Index kBatch = 240;  // rows that are worked on together

  InducingPoints(const Sample& sample, const Kernel& kernel, double noise, Table points);

  BasePrediction predict(Table x, bool variances, Job& job) final;
  Matrix covariance(Table x, Job& job) final;

 protected:
  bool factorise_points();
  // From V' R^-1 V, W, Y' R^-1 Y and log det R. False if E cannot be factorised.
  bool condition(Block information, Block projected, Block gram, double log_determinant);
  // Weighs dk(U, U) by C^-T inner C^-1. Overwrites `inner`.
  void add_points_gradient(Block inner, std::span<double> gradient) const;
  Matrix cross_of(Block places) const;
  std::vector<double> missed_at(Table x, Block v) const;  // the prior variance that V leaves out

  Index count_;
  Matrix points_;
  Matrix root_;           // C
  Matrix posterior_;      // the Cholesky factor of E
  Matrix weights_;        // W E^-1
  Matrix point_weights_;  // W E^-1 C^-1
};

}  // namespace analogon::gp
