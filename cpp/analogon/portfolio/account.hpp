// The book-keeping of one portfolio, which the experts, the mixture and the yardsticks all share.
//
// Holding b through a period with relatives x multiplies wealth by (b . x)(1 - fee sum |b - held|),
// where `held` is the last portfolio after prices moved. Cash trades for nothing. Weights sum to 1
// unless nothing more can be bought; what is left then lies idle and earns nothing.
#pragma once

#include "analogon/portfolio/quotes.hpp"

namespace analogon {

struct Settlement {
  double turnover;
  double growth;  // before fees

  double factor(double fee) const { return growth * (1 - fee * turnover); }
};

// Trades from `held` to `weights`, and lets the period move `held` on. The first `stocks` pay fees.
Settlement settle(Values weights, Values relatives, Index stocks, std::span<double> held);

// The weights nearest to `target` that the market allows: halted positions stay as held, and the
// rest is shared among the trading assets in the target's proportions. If it has none, as when it
// is empty, they share equally. `out` may be the target itself.
void allocate(Values target, Values held, Standings standings, std::span<double> out);

// Buy-and-hold: equal money in the stocks listed at the start. What a delisting pays out is spread
// over the other holdings.
void buy_and_hold(Values held, Standings standings, Index stocks, std::span<double> out);

}  // namespace analogon
