// The relatives that a portfolio remembers: by column, and roughly by row for the solver's sums.
#pragma once

#include <vector>

#include "analogon/match/history.hpp"
#include "analogon/simplex/solver.hpp"

namespace analogon {

class MarketRecord {
 public:
  MarketRecord(Index assets, Index stocks);

  const History& history() const { return history_; }
  const std::vector<Index>& first_lags() const { return first_lags_; }  // cash is no context

  // The rows from `row` on, for SimplexSolver. The result points into `columns`.
  Relatives table(Index row, std::vector<const double*>& columns) const;
  // From `row` on, each row's sum over the stocks of x - 1, and of its square.
  const double* sums(Index row) const { return moments_.from(0, row); }
  const double* squares(Index row) const { return moments_.from(1, row); }

  void append(Values relatives);
  void forget_before(Index row);
  void forget_from(Index row);
  void serialize(const Archive& archive);

 private:
  void fit_table();

  Index stocks_;
  std::vector<Index> first_lags_;
  History history_;
  History moments_;
  Buffer<float> excess_;
};

}  // namespace analogon
