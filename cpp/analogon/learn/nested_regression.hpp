// Online ridge regressions on the first few features, the first few more, and so on.
//
// One elimination serves them all, since the factors of a leading block lead the factors of the
// whole. Feature i is shrunk by multiplying its sum of squares by 1 + penalty_i / rows, which is
// free of units and fades as rows come.
#pragma once

#include <vector>

#include "analogon/learn/error_scale.hpp"
#include "analogon/learn/moments.hpp"

namespace analogon {

// Back substitution on a matrix from FitLoops::eliminate. `solution` starts as the eliminated
// right-hand side, of the order wanted.
void back_substitute(const double* matrix, Index stride, const double* inverses,
                     std::span<double> solution);

class NestedRegression {
 public:
  // `orders` ascend to the number of penalties. All features are in the units of the target.
  // A model sleeps until it has learnt `rows_per_feature` rows for each of its features.
  NestedRegression(std::vector<double> penalties, std::vector<Index> orders, double forgetting,
                   double rows_per_feature);

  Index models() const { return std::ssize(orders_); }
  Index awake() const { return awake_; }  // the first this many models

  void learn(Values features, double target, ObservationWeight observation);
  double predict(Index model, Values features) const;
  Values coefficients(Index model) const {
    return Values(coefficients_).subspan(model * moments_.features(), orders_[model]);
  }

  void serialize(const Archive& archive);

 private:
  void wake();
  void solve();

  std::vector<double> penalties_;
  std::vector<Index> orders_;
  double rows_per_feature_;
  Moments moments_;
  Index awake_ = 0;
  std::vector<double> coefficients_;  // a row per model
};

}  // namespace analogon
