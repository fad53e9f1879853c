// The relatives that a portfolio remembers: by column, and roughly by row for the solver's sums.
#pragma once

#include <vector>

#include "analogon/match/history.hpp"
#include "analogon/simplex/solver.hpp"

namespace analogon {

class MarketRecord {
 public:
  // The history has a column for each asset, and then one for each of the `sides`.
  MarketRecord(Index assets, Index stocks, Index sides = 0);

  Index assets() const { return assets_; }
  Index stocks() const { return stocks_; }
  Index sides() const { return history_.columns() - assets_; }
  const History& history() const { return history_; }
  const std::vector<Index>& first_lags() const { return first_lags_; }  // cash is no context

  // The rows from `row` on, for SimplexSolver. The result points into `columns`.
  Relatives table(Index row, std::vector<const double*>& columns) const;
  // From `row` on, each row's sum over the stocks of x - 1, and of its square.
  const double* sums(Index row) const { return moments_.from(0, row); }
  const double* squares(Index row) const { return moments_.from(1, row); }

  void append(Values relatives, Values sides = {});
  void forget_before(Index row);
  MarketRecord since(Index row) const;  // a copy without the earlier rows
  void serialize(const Archive& archive);

 private:
  void fit_table();

  Index assets_;
  Index stocks_;
  std::vector<Index> first_lags_;
  History history_;
  History moments_;
  Buffer<float> excess_;
  std::vector<double> row_;
};

}  // namespace analogon
