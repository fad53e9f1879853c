// What followed the neighbours, as a weighted mean and as a ridge local-linear fit.
//
// A neighbour at squared distance d has the weight 1 - d / r, where r is that of the farthest, so a
// forecast does not jump when one neighbour displaces another. Both fits are linear in the
// outcomes: their weights are found once and serve every horizon. Each count of neighbours gives
// two experts.
#pragma once

#include <array>
#include <vector>

#include "analogon/forecast/experts/experts.hpp"
#include "analogon/match/nearest_few.hpp"

namespace analogon {

class LocalFit {
 public:
  static constexpr Index kRegressors = 7;
  using Regressors = std::array<double, kRegressors>;  // all in one unit

  // Slopes are shrunk by about `ridge` neighbours' worth, and the level toward 0 by `shrinkage`.
  LocalFit(const std::vector<double>& counts, double ridge, double shrinkage);

  Index experts() const { return 2 * std::ssize(counts_); }
  std::string name(Index expert) const;

  // Chooses the neighbours. row_of(position) is a candidate's row.
  template <class RowOf>
  void select(Values distances, const RowOf& row_of) {
    nearest_.select(distances, counts_);
    rows_.resize(nearest_.size());
    distances_.resize(nearest_.size());
    for (Index i = 0; i < nearest_.size(); ++i) {
      rows_[i] = row_of(nearest_.position(i));
      distances_[i] = nearest_.distance(i);
    }
  }

  // Finds every expert's weights. regressors_of(row) describes a neighbour as `present` does now.
  template <class RegressorsOf>
  void fit(const Regressors& present, const RegressorsOf& regressors_of) {
    design_.resize(rows_.size() * kWidth);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Regressors past = regressors_of(rows_[i]);
      design_[i * kWidth] = 1;
      for (Index j = 0; j < kRegressors; ++j) design_[i * kWidth + 1 + j] = past[j] - present[j];
    }
    for (Index level = 0; level < std::ssize(counts_); ++level) weigh(level);
  }

  // out[h][expert] = bases[h] + the expert's fit to the continuations h + 1 rows on.
  // write_continuation(row, to) writes a neighbour's, one for each horizon.
  template <class WriteContinuation>
  void forecast(Values bases, const WriteContinuation& write_continuation,
                std::span<double* const> out) {
    const Index horizon = std::ssize(out);
    stride_ = horizon == 1 ? 1 : (horizon + kWidth - 1) / kWidth * kWidth;
    continuations_.resize(rows_.size() * stride_);
    for (std::size_t i = 0; i < rows_.size(); ++i)
      write_continuation(rows_[i], &continuations_[i * stride_]);
    apply(bases, out);
  }

  // Adds, for each horizon, a multiple of the continuations' mean absolute deviation in the widest
  // neighbourhood.
  void add_scatter(double factor, std::span<double> scatter);

  std::vector<Precedent> matches(Index expert) const;

 private:
  static constexpr Index kWidth = kRegressors + 1;

  void weigh(Index level);
  void apply(Values bases, std::span<double* const> out);

  std::vector<Index> counts_;
  double ridge_;
  double shrinkage_;
  NearestFew nearest_;
  std::vector<Index> rows_;
  std::vector<double> distances_;
  std::vector<double> design_;
  Index stride_ = 1;
  std::vector<double> continuations_;  // a row per neighbour
  std::vector<double> sums_;
  std::vector<std::vector<double>> weights_;  // per expert; empty while it sleeps
};

}  // namespace analogon
