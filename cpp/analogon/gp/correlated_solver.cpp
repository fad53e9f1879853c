#include "analogon/gp/correlated_solver.hpp"

#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/eigen_view.hpp"

namespace analogon::gp {

bool CorrelatedSolver::learn(Job& job) {
  job.poll();
  const std::vector<Index>& rows = errors_.emplace(sample_, noise_).rows();
  if (!std::isfinite(errors_->log_determinant()) || !factorise_points()) return false;
  const Index n = sample_.size(), targets = gram_.rows;
  const std::vector<double> x = gather_rows(sample_.x(), rows);
  places_ = features({x.data(), n, sample_.x().columns});
  columns_ = Matrix(n, count_ + targets);
  const Block v = columns_.column_range(0, count_);
  kernel_.evaluate(places_, points_, v);
  algebra().solve_transposed(root_, v);
  std::vector<double> row(targets);
  for (Index i = 0; i < n; ++i) {
    sample_.write_targets(rows[i], row.data());
    for (Index j = 0; j < targets; ++j) columns_(i, count_ + j) = row[j];
  }
  solved_ = Matrix::copy_of(columns_);
  errors_->solve(solved_);
  job.poll();
  const Matrix products = algebra().product(Form::atb, columns_, solved_);
  const Block lower = products.row_range(count_, targets);
  return condition(products.row_range(0, count_).column_range(0, count_),
                   lower.column_range(0, count_), lower.column_range(count_, targets),
                   errors_->log_determinant());
}

double CorrelatedSolver::missed_variance() const {
  std::vector<double> kept(sample_.size());
  add_row_norms(columns_.column_range(0, count_), 1, kept.data());
  const double prior = kernel_.mean_diagonal(sample_.x());
  return prior > 0 ? std::max(1 - mean_of(kept) / prior, 0.0) : 0;
}

// The slope in V is (G G' - K^-1) V = G G' V - R^-1 V E^-1, and H is [G, R^-1 V chol(E)^-T].
std::vector<double> CorrelatedSolver::gradient(Block mix, Job& job) {
  job.poll();
  const Index n = sample_.size();
  const Matrix mixed = algebra().product(Form::atb, mix, weights_);  // G' V
  const auto excess_from = [&](Block columns) {
    Matrix result(n, mix.columns + count_);
    const Block g = result.column_range(0, mix.columns);
    const Block rest = result.column_range(mix.columns, count_);
    rest.assign(columns.column_range(0, count_));
    algebra().multiply(Form::ab, 1, columns.column_range(count_, mix.rows), mix, 0, g);
    algebra().multiply(Form::abt, -1, rest, mixed, 1, g);
    algebra().solve_transposed(posterior_, rest);
    return result;
  };
  excess_ = excess_from(solved_);
  const Matrix slopes = Matrix::copy_of(excess_.column_range(mix.columns, count_));
  algebra().solve(posterior_, slopes);
  algebra().multiply(Form::ab, 1, excess_.column_range(0, mix.columns), mixed, -1, slopes);

  std::vector<double> result(kernel_.parameter_count() + 1);
  const Matrix inner(count_, count_);
  algebra().multiply(Form::atb, -0.5, columns_.column_range(0, count_), slopes, 0, inner);
  add_points_gradient(inner, result);
  algebra().solve(root_, slopes);
  kernel_.add_gradient(places_, points_, slopes, result);

  if (sample_.errors().persistence != 0) {  // R is in proportion to the shared noise
    const Matrix unsolved = excess_from(columns_);
    result.back() += (view(excess_) * view(unsolved)).sum();
    result.back() = (result.back() - n) / (2 * noise_);
    return result;
  }
  noise_slopes_ = errors_->inverse_diagonal();
  for (double& slope : noise_slopes_) slope /= -2;
  add_row_norms(excess_, 0.5, noise_slopes_.data());
  for (Index i = 0; i < n; ++i) {
    result.back() += noise_slopes_[i] * sample_.noise_factor(errors_->rows()[i]);
  }
  return result;
}

Matrix CorrelatedSolver::loading_slopes() const {
  const Block loadings = errors_->loadings();
  Matrix slopes = Matrix::copy_of(loadings);
  errors_->solve(slopes);
  const Matrix along(excess_.columns, loadings.columns);
  for (const auto [first, count] : errors_->subjects()) {
    const Block excess = excess_.row_range(first, count);
    algebra().multiply(Form::atb, 1, excess, loadings.row_range(first, count), 0, along);
    algebra().multiply(Form::ab, 1, excess, along, -1, slopes.row_range(first, count));
  }
  return slopes;
}

}  // namespace analogon::gp
