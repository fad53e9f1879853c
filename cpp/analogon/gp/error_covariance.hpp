// The covariance R of a sample's errors, which has a block for each subject.
//
// With the noise variances D and a subject's loadings L, its block is D + L L', and Woodbury's
// identity gives the inverse D^-1 - J J'. For persistent errors it is D^1/2 A D^1/2, where
// A_ij = persistence^|i - j| has a bidiagonal inverse root. Either costs O(n) for n rows.
#pragma once

#include "analogon/gp/matrix.hpp"
#include "analogon/gp/sample.hpp"

namespace analogon::gp {

// Its matrices have a row for each row of the sample, in the order of `rows()`.
class ErrorCovariance {
 public:
  struct Subject {
    Index first;
    Index count;
  };

  ErrorCovariance(const Sample& sample, double noise);

  const std::vector<Index>& rows() const { return rows_; }  // subject by subject
  const std::vector<Subject>& subjects() const { return subjects_; }
  double log_determinant() const { return log_determinant_; }  // not finite if R is singular
  double variance(Index i) const { return variances_[i]; }     // D
  Block shapes() const { return shapes_; }                     // with their size
  Block loadings() const { return loadings_; }

  void solve(Block columns) const;  // columns = R^-1 columns
  // Without deviations: columns = T columns, where T'T = R^-1.
  void whiten(Block columns) const;
  std::vector<double> inverse_diagonal() const;  // without persistence

 private:
  void load(const Sample& sample);

  double persistence_;
  std::vector<Index> rows_;
  std::vector<Subject> subjects_;
  std::vector<double> variances_, precision_roots_;
  Matrix shapes_, loadings_, corrections_;  // the last is J
  double log_determinant_ = 0;
};

}  // namespace analogon::gp
