// Each asset's latest move against the market, y_j = x_j / mean(x) - 1, and how large those run.
//
// A portfolio's growth against the market is log(1 + b . y), which is about b . mean(y) less half
// of sum_j risk_j b_j^2 when the moves have little in common.
#pragma once

#include <vector>

#include "analogon/portfolio/quotes.hpp"

namespace analogon {

class MarketMoves {
 public:
  explicit MarketMoves(Index assets);

  // An asset takes part if it could be bought before the period, and has a value after it.
  void learn(Values relatives, Standings before, Standings after);

  Values moves() const { return moves_; }      // 0 for an asset that took no part
  Values present() const { return present_; }  // 1 if it did, else 0
  Values risks() const { return risks_; }      // the variance of y_j, lately; positive
  double spread() const { return spread_; }    // the typical standard deviation
  double market() const { return market_; }    // mean(x) - 1

  void serialize(const Archive& archive);

 private:
  void assess();

  std::vector<double> moves_, present_, risks_;
  std::vector<double> variances_, counts_;
  double spread_ = 0;
  double market_ = 0;
};

// Whether saved statistics are fit to compute with.
bool all_between(Values values, double least, double most);

}  // namespace analogon
