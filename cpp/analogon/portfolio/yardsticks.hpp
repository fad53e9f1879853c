// What a run is measured against.
#pragma once

#include <array>
#include <vector>

#include "analogon/portfolio/ledger.hpp"

namespace analogon {

// The periods of a run. Columns from `stocks` on are cash.
struct Periods {
  Table relatives;
  TableView<const Standing> standings;
  Index stocks;
  std::vector<double> fees;  // per asset
  std::vector<LedgerEntry> entries;
};

// Buy-and-hold, the best asset, equal weights rebalanced, and the best constant portfolio. Each
// starts with nothing held and trades only what the market allows. The two best are chosen in
// hindsight; what they assign to an asset not yet listed, or gone, lies idle.
struct Yardsticks {
  Ledger ledger;
  WealthPath best_constant;
  std::array<std::vector<double>, 4> log_wealth;  // by period
};
Yardsticks yardsticks(const Periods& periods);

}  // namespace analogon
