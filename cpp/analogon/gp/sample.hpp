// The observations, with the prior's basis functions F at them.
//
// Solvers work on the columns Y = [y - F shift, F]. The shift is a least-squares fit. It changes no
// result, and keeps a large level or trend in y from cancelling digits in the likelihood.
#pragma once

#include <vector>

#include "analogon/gp/error_model.hpp"
#include "analogon/gp/warp.hpp"

namespace analogon::gp {

enum class Prior : std::uint8_t {
  zero,       // precise, with mean 0
  level,      // precise, with the mean estimated from the data
  constant,   // imprecise: H = {+1, -1}
  functions,  // imprecise: H is the columns of the basis
  trend,      // imprecise about every combination of the columns of the basis
  carried,    // as `constant`; the solvers also work on the basis, for a test of its columns
};

struct Rows {
  Table x;
  Values y;
  Table basis;        // no columns, unless the prior is `functions`, `trend` or `carried`
  Values noise;       // a variance for each row, on top of the shared one; or empty
  Values subjects{};  // a number for each row, the same for the rows of one subject; or empty
};

// Throws unless every value is finite and at most 1e100 in size, so that squares are finite.
void check_values(Table values, const char* name);

class Sample {
 public:
  Sample(const Rows& rows, Prior prior);

  void append(const Rows& rows);  // checks them first
  void check_basis(Table basis, Index rows) const;
  void truncate(Index size);
  Sample subset(std::span<const Index> chosen) const;  // keeps the shift

  void warp(const Warp& warp) { x_ = warp.apply(x()); }
  void set_subjects(std::vector<double> subjects) { subjects_ = std::move(subjects); }
  // `scales` has a factor on all the variance of each row's errors, or is empty. A sample with
  // scales takes no more rows.
  void set_errors(ErrorModel errors, std::vector<double> scales = {});

  Prior prior() const { return prior_; }
  Index size() const { return std::ssize(y_); }
  Table x() const { return {x_.data(), size(), inputs_}; }
  Values y() const { return y_; }
  Table basis() const { return {basis_.data(), size(), given_}; }
  Values noise() const { return noise_; }
  Values subjects() const { return subjects_; }
  const ErrorModel& errors() const { return errors_; }
  const std::vector<double>& scales() const { return scales_; }
  double scale(Index row) const { return scales_.empty() ? 1 : scales_[row]; }
  double noise_factor(Index row) const { return factors_.empty() ? 1 : factors_[row]; }
  double noise_at(Index row, double shared) const {
    return shared * noise_factor(row) + (noise_.empty() ? 0 : noise_[row]);
  }
  double mean_noise() const { return noise_sum_ / size(); }

  // F is the given basis, then a column of ones if the prior needs one.
  Index functions() const { return given_ + (prior_ != Prior::zero && prior_ != Prior::functions); }
  Index targets() const { return 1 + functions(); }
  static double function(Table basis, Index row, Index j) {
    return j < basis.columns ? basis.data[row * basis.columns + j] : 1;
  }
  Values shift() const { return shift_; }
  // Independent columns of F that span the directions about which the prior is ignorant.
  const std::vector<Index>& span() const { return span_; }

  void write_targets(Index row, double* out) const {
    double rest = y_[row];
    for (Index j = 0; j < std::ssize(shift_); ++j) {
      out[1 + j] = function(basis(), row, j);
      rest -= shift_[j] * out[1 + j];
    }
    out[0] = rest;
  }

 private:
  Sample() = default;
  void extend_factors();
  std::vector<double> find_span();  // returns the least-squares fit of y on it

  Prior prior_ = Prior::zero;
  Index inputs_ = 0;
  Index given_ = 0;
  std::vector<double> x_, y_, basis_, noise_, subjects_, scales_;
  ErrorModel errors_;
  std::vector<double> factors_;  // on the shared noise; empty if all are 1
  double noise_sum_ = 0;
  std::vector<double> shift_;
  std::vector<Index> span_;
};

}  // namespace analogon::gp
