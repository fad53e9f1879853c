// The published strategies that update their weights b from each period's relatives x, and match
// nothing. Each starts from equal weights, and takes no account of fees.
#pragma once

#include <vector>

#include "analogon/portfolio/quotes.hpp"
#include "analogon/portfolio/views.hpp"

namespace analogon {

// The grid's levels are the parameters:
//
// - olmar (window, epsilon): the least change of b with b . p >= epsilon, where p is each asset's
//   mean price over the window divided by its last. Li and Hoi, 2012.
// - pamr (epsilon): the least change of b with b . x <= epsilon. Li, Zhao, Hoi and Gopalkrishnan,
//   2012. Both then project b onto the simplex.
// - exponentiated_gradient (rate): b_j times exp(rate x_j / (b . x)). Helmbold, Schapire, Singer
//   and Warmuth, 1998.
// - online_newton (beta, delta): with g = x / (b . x) and A = I + sum g g', the point of the
//   simplex nearest in A's norm to delta (1 + 1 / beta) A^-1 sum g. Agarwal, Hazan, Kale and
//   Schapire, 2006.
// - universal (samples): the mean of constant portfolios, drawn uniformly from the simplex with a
//   fixed seed, in proportion to their wealth. Cover, 1991.
class UpdateRule {
 public:
  static constexpr Index kMostNumbers = 25'000'000;

  UpdateRule(const MarketGrid& grid, Index assets);

  Values weights() const { return weights_; }
  void learn(Values relatives, Standings after);
  void serialize(const Archive& archive);

 private:
  void revert_to_average(Values relatives, Standings after);
  void reach(double level, Standings after);
  void project(Standings after);
  void exponentiate(Values relatives, double growth);
  void newton_step(Values relatives, double growth);
  void average_by_wealth(Values relatives);

  MarketFamily family_;
  std::vector<double> parameters_;
  Index assets_;
  Index periods_ = 0;
  std::vector<double> weights_;
  // OLMAR: the latest relatives, newest first. Newton: the sums of (g - 1)(g - 1)', and then of
  // g - 1. Universal: each sample's share of the wealth.
  std::vector<double> memory_;
  std::vector<double> samples_;  // samples x assets
  std::vector<double> signal_, scratch_;
};

}  // namespace analogon
