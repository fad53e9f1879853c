#include "analogon/portfolio/yardsticks.hpp"

#include "analogon/simplex/log_optimal.hpp"

namespace analogon {
namespace {

// Puts the logarithm of wealth after each period in `log_wealth`.
WealthPath hold_constant(const Periods& periods, Values target, std::vector<double>& log_wealth) {
  std::vector<double> held(target.size());
  std::vector<double> weights(target.size());
  WealthPath path;
  for (Index row = 0; row < periods.relatives.rows; ++row) {
    const Standings standings = periods.standings.row(row);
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
    const Settlement settled = settle(weights, periods.relatives.row(row), periods.fees, held);
    path.add(settled.factor(), 1 / static_cast<double>(row + 1));
    log_wealth.push_back(path.log_wealth);
  }
  return path;
}

}  // namespace

Yardsticks yardsticks(const Periods& periods) {
  Yardsticks found{{periods.fees, periods.stocks}, {}, {}};
  auto& [held, best, equal, constant] = found.log_wealth;
  if (periods.relatives.rows == 0) return found;
  for (Index row = 0; row < periods.relatives.rows; ++row) {
    found.ledger.add(periods.standings.row(row), periods.relatives.row(row), periods.entries[row]);
    held.push_back(found.ledger.path(Ledger::kBuyAndHold).log_wealth);
    equal.push_back(found.ledger.path(Ledger::kEqualWeights).log_wealth);
  }
  std::vector<double> alone(periods.relatives.columns);
  alone[found.ledger.best_asset()] = 1;
  hold_constant(periods, alone, best);
  found.best_constant = hold_constant(periods, log_optimal(periods.relatives).weights, constant);
  return found;
}

}  // namespace analogon
