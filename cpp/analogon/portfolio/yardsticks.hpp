// What a backtest is measured against, and the figures that describe a path of wealth.
#pragma once

#include <array>
#include <vector>

#include "analogon/portfolio/quotes.hpp"

namespace analogon {

// The periods of a backtest. Columns from `stocks` on are cash.
struct Periods {
  Table relatives;
  TableView<const Standing> standings;
  Index stocks;
};

// A strategy's trades and its growth before fees, by period.
struct Trades {
  std::vector<double> turnover;
  std::vector<double> growth;

  std::vector<double> log_wealth(double fee) const;  // from a capital of 1
};

// Buy-and-hold, the best asset, equal weights rebalanced, and the best constant portfolio. Each
// starts with nothing held and trades only what the market allows. The two best are chosen in
// hindsight and without fees; what they assign to an asset not yet listed, or gone, lies idle.
struct Yardsticks {
  std::array<Trades, 4> trades;
  Index best_asset = 0;
};
Yardsticks yardsticks(const Periods& periods);

// The fee at which the same trades end level with the rival's. It is 0 if they do not beat the
// rival for free, and infinite if they still do at a fee of a half.
double break_even_fee(const Trades& ours, const Trades& rival);

// Of the simple returns, per period.
struct PathFigures {
  double mean;
  double deviation;
  double drawdown;  // the deepest fall from a peak, as a fraction of it
};
PathFigures path_figures(Values log_wealth);

// The growth of each row's weights, with what they leave idle.
std::vector<double> growths(Table weights, Table relatives);

}  // namespace analogon
