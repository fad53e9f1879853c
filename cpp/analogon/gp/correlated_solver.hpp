// The solver for rows whose errors are correlated within subjects, in O(n j^2) for j points U.
//
// With k(U, U) = C C' and V = k(X, U) C^-T, it takes K = V V' + R, for the errors' covariance R.
// That is exact when U holds every distinct row of X. All else follows from E = I + V' R^-1 V.
#pragma once

#include <optional>

#include "analogon/gp/error_covariance.hpp"
#include "analogon/gp/inducing_points.hpp"

namespace analogon::gp {

class CorrelatedSolver final : public InducingPoints {
 public:
  using InducingPoints::InducingPoints;

  bool learn(Job& job) override;
  double missed_variance() const override;
  std::vector<double> gradient(Block mix, Job& job) override;

  // These two hold after `gradient`, with rows in the order of `errors()`, and without persistence.
  // They are the slopes in each row's noise variance, and in its loadings.
  Values noise_slopes() const { return noise_slopes_; }
  Matrix loading_slopes() const;
  const ErrorCovariance& errors() const { return *errors_; }

 private:
  std::optional<ErrorCovariance> errors_;
  Matrix places_;
  Matrix columns_, solved_;  // [V, Y], and R^-1 times that
  Matrix excess_;            // H, where G G' - K^-1 = H H' - R^-1
  std::vector<double> noise_slopes_;
};

}  // namespace analogon::gp
