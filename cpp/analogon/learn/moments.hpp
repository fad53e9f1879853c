// The weighted sums of products of a regression's rows, with forgetting: its normal equations.
//
// Keeping these, and solving afresh, gives what recursive least squares gives without its drift or
// its wind-up on a constant stretch. Rows wait in a batch, so the matrix is touched once per solve.
#pragma once

#include <vector>

#include "analogon/support/archive.hpp"

namespace analogon {

class Moments {
 public:
  // A row is `features` numbers and then the target.
  Moments(Index features, double forgetting);

  // Whether a batch has just gone into the sums: after every row at first, later every 64, and
  // at once if the row is `urgent`.
  bool add(Values features, double target, double weight, bool urgent = false);

  Index features() const { return features_; }
  Index stride() const { return stride_; }
  double rows() const { return rows_; }  // after forgetting
  double most_rows() const { return forgetting_ < 1 ? 1 / (1 - forgetting_) : kInfinity; }
  const std::vector<double>& sums() const { return sums_; }  // see simd/fit_loops.hpp
  double at(Index i, Index j) const { return sums_[std::min(i, j) * stride_ + std::max(i, j)]; }

  void serialize(const Archive& archive);

 private:
  Index features_;
  Index stride_;
  double forgetting_;
  Index longest_batch_;
  std::vector<double> sums_;
  std::vector<double> batch_;
  std::vector<double> weights_;
  double rows_ = 0;
  Index seen_ = 0;
};

}  // namespace analogon
