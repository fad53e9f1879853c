// Experts that predict a number from its row's inputs alone, whatever the order of the rows.
//
//   terms          products of inputs (terms.hpp)
//   near rows      a kernel mean of the 32 nearest rows, by the inputs that those terms use
//   near errors    the terms, plus that mean of their errors
//   tokens         the terms, plus a sparse linear model of their errors; and one with products
#pragma once

#include <array>

#include "analogon/learn/sparse_linear.hpp"
#include "analogon/match/input_index.hpp"
#include "analogon/regress/terms.hpp"

namespace analogon {

class RowRegressor {
 public:
  static constexpr Index kExperts = 5;
  static constexpr double kLargestValue = 1e50;
  using Forecasts = std::array<double, kExperts>;  // NaN for an expert that sleeps

  // A `max_history` of 0 keeps every row.
  RowRegressor(Index inputs, Index max_history);

  Index inputs() const { return history_.columns() - 1; }
  Index rows() const { return history_.end(); }

  void check(double outcome, Values inputs) const;
  Forecasts predict(Values inputs, Bag bag);
  void update(double outcome, Values inputs, Bag bag);  // a missing outcome teaches nothing

  // A model with other columns that has learnt the kept rows.
  RowRegressor regrouped(std::vector<Index> before, std::vector<Index> after) const;

  void serialize(const Archive& archive);

 private:
  InputRows indexed() const { return {history_, schedule_, 0, rows()}; }
  double fitted(Values inputs, Bag bag);
  double clipped(double error) const;

  Index max_history_;
  Schedule schedule_;
  History history_;  // the outcome, then the inputs
  Bags bags_;
  regress::TermRegression terms_;
  Index next_fit_ = 1;
  double usual_error_ = 0;  // absolute, of the terms
  InputIndex index_;
  SparseLinear sparse_;

  NearestFew nearest_;
  std::vector<double> levels_;
};

}  // namespace analogon
