// Online ridge regression of the outcome on the forecasts. Weights sum to 1 and may be negative.
//
// With m the prior mean of the awake forecasts and z_j = forecast_j - m (0 for a sleeper), it
// predicts m + u . z, where u minimises sum (y - m - u . z)^2 + sum_j ridge_j u_j^2. Each row
// raises one ridge_j, in turn, to `penalty` times the mean of z^2 so far, which frees the rule of
// units and of offsets. A triangular factor is updated by rotations, so a step costs O(experts^2).
#pragma once

#include <span>
#include <vector>

#include "analogon/mix/prior.hpp"
#include "analogon/mix/settings.hpp"
#include "analogon/support/archive.hpp"

namespace analogon {

class OnlineRidge {
 public:
  static constexpr Index kMostExperts = 2000;

  OnlineRidge(const MixSettings& settings, Values prior);

  Index size() const { return prior_.size(); }
  double predict(Values forecasts, std::span<double> weights) const;

  // The two halves of learning a row, as in Rule. The size returned is the largest of z^2 and
  // (y - m)^2, or 0 if the forecasts agree.
  double measure(Values forecasts, double outcome);
  void learn_row(double factor);

  void forget();
  void serialize(const Archive& archive);

 private:
  double* factor_row(Index i) { return factor_.data() + i * (size() + 1); }
  double centre(Values forecasts) const;
  void absorb(Index from);
  void solve();

  Prior prior_;
  double penalty_;
  double discount_;
  Index rounds_ = 0;
  double count_ = 0;   // of rows, discounted
  double spread_ = 0;  // the mean of z^2
  std::vector<double> ridges_;
  std::vector<double> factor_;  // [R | R u], with R' R the penalised Gram matrix
  std::vector<double> slopes_;  // u
  std::vector<double> row_;     // [z | y - m]
};

}  // namespace analogon
