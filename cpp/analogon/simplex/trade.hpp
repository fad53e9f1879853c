// The trade that is worth its cost. From the weights h now held, it finds the b that maximises
//
//   sum_j  gain_j (b_j - target_j) - risk_j (b_j - target_j)^2 / 2 - caution fee_j |b_j - h_j|
//
// subject to sum_j b_j = 1 and each asset's bounds. That is an expert's growth to second order
// about its target, without the covariances. With a Lagrange multiplier on the budget, called the
// price, the problem separates by asset: each has a band in which it does not trade. The price at
// which they sum to 1 is found by Newton's method within a bracket, in a few passes over the
// assets.
#pragma once

#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

class Trader {
 public:
  explicit Trader(Values fees);  // one for each asset

  // The variance of each asset's return against the market: positive, and kept until set again.
  void set_risks(Values risks);

  // An asset that cannot be traded has equal bounds.
  void set_bounds(Index asset, double least, double most) {
    least_[asset] = least;
    most_[asset] = most;
  }

  // If the upper bounds sum to less than 1, so does `out`. An empty `gains` or `target` is zeros.
  void trade(Values gains, Values target, Values held, double caution, std::span<double> out);

 private:
  Index assets_;
  // Each is padded to a whole number of vectors, with assets that are bound to zero.
  std::vector<double> risk_, give_, least_, most_, fees_, pull_, held_, weights_, other_;
};

}  // namespace analogon
