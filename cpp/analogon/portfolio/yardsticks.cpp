#include "analogon/portfolio/yardsticks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/portfolio/account.hpp"
#include "analogon/simplex/log_optimal.hpp"

namespace analogon {
namespace {

template <class Choose>
Trades replay(const Periods& periods, const Choose& choose) {
  std::vector<double> held(periods.relatives.columns);
  std::vector<double> weights(held.size());
  Trades trades;
  for (Index row = 0; row < periods.relatives.rows; ++row) {
    choose(held, periods.standings.row(row), weights);
    const Settlement settled = settle(weights, periods.relatives.row(row), periods.stocks, held);
    trades.turnover.push_back(settled.turnover);
    trades.growth.push_back(settled.growth);
  }
  return trades;
}

Trades buy_and_hold_trades(const Periods& periods) {
  return replay(periods, [&](Values held, Standings standings, std::span<double> weights) {
    buy_and_hold(held, standings, periods.stocks, weights);
  });
}

Trades equal_weight_trades(const Periods& periods) {
  std::vector<double> stocks(periods.stocks, 1.0);
  stocks.resize(periods.relatives.columns);
  return replay(periods, [&](Values held, Standings standings, std::span<double> weights) {
    allocate(stocks, held, standings, weights);
  });
}

Trades constant_trades(const Periods& periods, Values target) {
  return replay(periods, [&](Values held, Standings standings, std::span<double> weights) {
    double invested = 0;
    double unfrozen = 0;
    for (Index j = 0; j < std::ssize(target); ++j) {
      if (standings[j] == Standing::trading) invested += target[j];
      if (standings[j] != Standing::halted) unfrozen += target[j];
    }
    allocate(target, held, standings, weights);
    for (Index j = 0; j < std::ssize(target); ++j) {
      if (standings[j] == Standing::trading) weights[j] *= invested > 0 ? invested / unfrozen : 0;
    }
  });
}

Index best_asset(Table relatives) {
  std::vector<double> sums(relatives.columns);
  for (Index row = 0; row < relatives.rows; ++row) {
    for (Index j = 0; j < relatives.columns; ++j) sums[j] += std::log(relatives.row(row)[j]);
  }
  return std::ranges::max_element(sums) - sums.begin();
}

}  // namespace

std::vector<double> Trades::log_wealth(double fee) const {
  std::vector<double> path(growth.size());
  double sum = 0;
  for (Index row = 0; row < std::ssize(path); ++row) {
    path[row] = sum += std::log(Settlement{turnover[row], growth[row]}.factor(fee));
  }
  return path;
}

Yardsticks yardsticks(const Periods& periods) {
  const Index best = best_asset(periods.relatives);
  std::vector<double> alone(periods.relatives.columns);
  alone[best] = 1;
  const std::vector<double> constant =
      periods.relatives.rows > 0 ? log_optimal(periods.relatives).weights : alone;
  return {{buy_and_hold_trades(periods), constant_trades(periods, alone),
           equal_weight_trades(periods), constant_trades(periods, constant)},
          best};
}

double break_even_fee(const Trades& ours, const Trades& rival) {
  const auto ahead = [&](double fee) {
    return !ours.growth.empty() &&
           ours.log_wealth(fee).back() > rival.log_wealth(fee).back() + 1e-12;
  };
  double low = 0;
  double high = 0.5 - 1e-9;
  if (!ahead(low)) return 0;
  if (ahead(high)) return kInfinity;
  while (high - low > 1e-12)
    (ahead(std::midpoint(low, high)) ? low : high) = std::midpoint(low, high);
  return low;
}

PathFigures path_figures(Values log_wealth) {
  double last = 0, peak = 0, deepest = 0, mean = 0, squares = 0, count = 0;
  for (const double level : log_wealth) {
    const double simple = last > -kInfinity ? std::expm1(level - last) : 0;
    const double surprise = simple - mean;
    mean += surprise / ++count;
    squares += surprise * (simple - mean);
    peak = std::max(peak, level);
    deepest = std::max(deepest, peak - level);
    last = level;
  }
  return {mean, std::sqrt(squares / std::max(count - 1, 1.0)), -std::expm1(-deepest)};
}

std::vector<double> growths(Table weights, Table relatives) {
  std::vector<double> held(weights.columns);
  std::vector<double> found(weights.rows);
  for (Index row = 0; row < weights.rows; ++row) {
    found[row] = settle(weights.row(row), relatives.row(row), 0, held).growth;
  }
  return found;
}

}  // namespace analogon
