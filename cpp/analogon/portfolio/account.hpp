// The book-keeping of one portfolio, which the experts, the mixture and the benchmark portfolios
// all share.
//
// Holding b through a period with relatives x multiplies wealth by (b . x)(1 - cost), where the
// cost is sum_j fee_j |b_j - held_j| and `held` is the last portfolio after prices moved. Weights
// sum to at most 1; what is left lies idle and earns nothing.
#pragma once

#include <deque>

#include "analogon/portfolio/quotes.hpp"

namespace analogon {

inline constexpr double kMostWeight = 1 + 1e-9;  // with rounding

struct Settlement {
  double cost = 0;    // as a fraction of wealth
  double growth = 1;  // before fees

  double factor() const { return growth * (1 - cost); }
};

// Trades from `held` to `weights`, and lets the period move `held` on.
Settlement settle(Values weights, Values relatives, Values fees, std::span<double> held);

// Lets a period move the weights on, with no trade.
void drift(Values relatives, std::span<double> weights);

// The weights nearest to `target` that the market allows: halted positions stay as held, and the
// rest is shared among the trading assets in the target's proportions. If it has none, as when it
// is empty, they share equally. `out` may be the target itself.
void allocate(Values target, Values held, Standings standings, std::span<double> out);

// As much of an order as the market allows: halted positions stay as held, what a delisting paid is
// spread over the rest of the order, and money that the order leaves idle stays idle.
void fill(Values held, Standings standings, std::span<double> order);

// Buy-and-hold: equal money in the stocks listed at the start. What a delisting pays out is spread
// over the other holdings.
void buy_and_hold(Values held, Standings standings, Index stocks, std::span<double> out);

// One period of an account.
struct Trade : Settlement {
  double turnover = 0;  // of the stocks
};

// An account that fills each order `delay` periods after it is placed.
//
// An order fixes numbers of shares, so its weights drift with the prices while it waits. Fixed
// weights would be a trade against the moves in between, and would earn the bounce between bid and
// ask. The first order rests on no quote, and is filled at once.
class Account {
 public:
  // `fees` has an entry for each asset. Those from `stocks` on are cash.
  Account(std::vector<double> fees, Index stocks, Index delay = 0);

  Values held() const { return held_; }
  // What it will hold, at today's prices, once every order is filled.
  Values ordered() const { return orders_.empty() ? held_ : orders_.back().weights; }
  Values weights() const { return weights_; }  // as the latest period began

  // Passes a period. `order` is placed as it begins, and is empty if there is none.
  Trade pass(Values order, Standings standings, Values relatives);

  void serialize(const Archive& archive);

 private:
  struct Order {
    Index age;
    std::vector<double> weights;

    void serialize(const Archive& archive);
  };

  std::vector<double> fees_;
  Index stocks_;
  Index delay_;
  bool opened_ = false;
  std::vector<double> held_;
  std::deque<Order> orders_;
  std::vector<double> weights_;
};

}  // namespace analogon
