// What a portfolio is asked to do.
#pragma once

#include <vector>

#include "analogon/mix/settings.hpp"
#include "analogon/portfolio/trading_calendar.hpp"
#include "analogon/portfolio/views.hpp"

namespace analogon {

// Exponential weights at the rate 1 on -log(growth) are prior times wealth.
inline const MixSettings kByWealth{
    .rule = RuleKind::exponential, .loss = {LossKind::log}, .rate = 1, .gradient = false};

struct PortfolioSettings {
  std::vector<MarketGrid> grids;
  MixSettings mix = kByWealth;
  double fee = 0;
  double max_weight = 1;          // of any one stock
  double cash_return = kMissing;  // per period; NaN for no cash asset
  double max_move = 10;
  bool semi_log = false;
  Index max_history = 0;

  std::vector<double> fees{};  // one for each stock, in place of `fee`
  Index delay = 0;             // periods from a decision to its trade
  Rebalance rebalance = Rebalance::periods;
  Index rebalance_periods = 1;
  double kelly = 1;
  double target_volatility = kInfinity;  // yearly
  bool cash_varies = false;              // see QuoteBatch::extras for these two
  Index sides = 0;
};

}  // namespace analogon
