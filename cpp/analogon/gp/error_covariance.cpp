#include "analogon/gp/error_covariance.hpp"

#include <cmath>
#include <numeric>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/order.hpp"

namespace analogon::gp {

ErrorCovariance::ErrorCovariance(const Sample& sample, double noise)
    : persistence_(sample.errors().persistence), rows_(sample.size()) {
  const Index n = sample.size();
  const Values labels = sample.subjects();
  std::iota(rows_.begin(), rows_.end(), 0);
  if (!std::ranges::is_sorted(labels)) rows_ = rising_order({labels.data(), n, 1}, 0);
  for (Index i = 0; i < n; ++i) {
    if (i == 0 || labels.empty() || labels[rows_[i]] != labels[rows_[i - 1]]) {
      subjects_.push_back({i, 0});
    }
    ++subjects_.back().count;
    variances_.push_back(sample.noise_at(rows_[i], noise));
    precision_roots_.push_back(1 / std::sqrt(variances_[i]));
    log_determinant_ += std::log(variances_[i]);
  }
  log_determinant_ += (n - std::ssize(subjects_)) * std::log1p(-square(persistence_));
  if (sample.errors().deviations.columns() > 0 && std::isfinite(log_determinant_)) load(sample);
}

// With I + L' D^-1 L = C C', J is D^-1 L C^-T.
void ErrorCovariance::load(const Sample& sample) {
  const Deviations& deviations = sample.errors().deviations;
  const Index n = sample.size(), count = deviations.columns();
  shapes_ = Matrix(n, count);
  std::vector<double> row(count), mixing = deviations.mixing();
  for (Index i = 0; i < n; ++i) {
    const Values x = sample.x().row(rows_[i]);
    deviations.write_shapes(x, row.data());
    const double size = std::sqrt(sample.scale(rows_[i]) * std::exp(deviations.size.log_at(x)));
    for (Index j = 0; j < count; ++j) shapes_(i, j) = size * row[j];
  }
  loadings_ = algebra().product(Form::ab, shapes_, {mixing.data(), count, count, count});
  corrections_ = Matrix::copy_of(loadings_);
  scale_rows(corrections_, precision_roots_);
  const Matrix inner(count, count);
  for (const auto [first, size] : subjects_) {
    const Block own = corrections_.row_range(first, size);
    algebra().multiply(Form::atb, 1, own, own, 0, inner);
    for (Index j = 0; j < count; ++j) inner(j, j) += 1;
    if (!algebra().cholesky(inner)) {
      log_determinant_ = kMissing;
      return;
    }
    algebra().solve_transposed(inner, own);
    log_determinant_ += log_determinant_of(inner);
  }
  scale_rows(corrections_, precision_roots_);
}

void ErrorCovariance::whiten(Block columns) const {
  scale_rows(columns, precision_roots_);
  const double gain = 1 / std::sqrt(1 - square(persistence_));
  for (Index j = 0; persistence_ != 0 && j < columns.columns; ++j) {
    for (const auto [first, count] : subjects_) {
      for (Index i = first + count - 1; i > first; --i) {
        columns(i, j) = gain * (columns(i, j) - persistence_ * columns(i - 1, j));
      }
    }
  }
}

void ErrorCovariance::solve(Block columns) const {
  if (corrections_.columns > 0) {
    const Matrix along(corrections_.columns, columns.columns);
    for (const auto [first, count] : subjects_) {
      const Block own = columns.row_range(first, count);
      const Block corrections = corrections_.row_range(first, count);
      algebra().multiply(Form::atb, 1, corrections, own, 0, along);
      for (Index j = 0; j < own.columns; ++j) {
        for (Index i = 0; i < count; ++i) own(i, j) *= square(precision_roots_[first + i]);
      }
      algebra().multiply(Form::ab, -1, corrections, along, 1, own);
    }
    return;
  }
  whiten(columns);
  const double gain = 1 / std::sqrt(1 - square(persistence_));
  for (Index j = 0; persistence_ != 0 && j < columns.columns; ++j) {
    for (const auto [first, count] : subjects_) {
      for (Index i = first + 1; i < first + count; ++i) {
        columns(i, j) *= gain;
        columns(i - 1, j) -= persistence_ * columns(i, j);
      }
    }
  }
  scale_rows(columns, precision_roots_);
}

std::vector<double> ErrorCovariance::inverse_diagonal() const {
  std::vector<double> diagonal(variances_.size());
  for (std::size_t i = 0; i < diagonal.size(); ++i) diagonal[i] = 1 / variances_[i];
  add_row_norms(corrections_, -1, diagonal.data());
  return diagonal;
}

}  // namespace analogon::gp
