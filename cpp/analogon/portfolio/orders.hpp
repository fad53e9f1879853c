// From target weights to trades in whole lots that the cash can pay for.
#pragma once

#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

// Each array has an entry for each stock.
struct Positions {
  Values shares;
  Values prices;  // NaN for one that is not held and cannot be bought
  double cash;

  double value(Index stock) const { return shares[stock] > 0 ? shares[stock] * prices[stock] : 0; }
  double wealth() const;
};

struct OrderLimits {
  double lot = 1;          // shares
  double least_value = 0;  // of one trade
};

struct Orders {
  std::vector<double> trades;  // shares to buy; negative to sell
  double fees = 0;
  double cash = 0;  // left over, and never negative
};

// Each trade is the whole number of lots nearest to its target, unless it is under the least value.
// If the cash does not cover the purchases, all are cut in proportion and rounded down, and the
// largest remainders get a lot more while the cash lasts.
Orders whole_orders(const Positions& positions, Values weights, Values fees, OrderLimits limits);

}  // namespace analogon
