#include "analogon/gp/inducing_points.hpp"

#include "analogon/gp/algebra.hpp"

namespace analogon::gp {
namespace {

// Inducing points are observed with this share of their variance as noise, so that they may be
// close.
constexpr double kNugget = 1e-8;

}  // namespace

InducingPoints::InducingPoints(const Sample& sample, const Kernel& kernel, double noise,
                               Table points)
    : Solver(sample, kernel, noise),
      count_(points.rows),
      points_(features(points)),
      root_(count_, count_) {}

bool InducingPoints::condition(Block information, Block projected, Block gram,
                               double log_determinant) {
  posterior_ = Matrix::copy_of(information);
  for (Index i = 0; i < count_; ++i) posterior_(i, i) += 1;
  if (!algebra().cholesky(posterior_)) return false;
  weights_ = Matrix::copy_of(projected);
  algebra().solve_transposed(posterior_, weights_);
  gram_.assign(gram);
  algebra().multiply(Form::abt, -1, weights_, weights_, 1, gram_);
  log_determinant_ = log_determinant + log_determinant_of(posterior_);
  algebra().solve(posterior_, weights_);
  point_weights_ = Matrix::copy_of(weights_);
  algebra().solve(root_, point_weights_);
  return true;
}

void InducingPoints::add_points_gradient(Block inner, std::span<double> gradient) const {
  algebra().solve(root_, inner);
  const Matrix weights = transpose_of(inner);
  algebra().solve(root_, weights);
  for (Index i = 0; i < count_; ++i) weights(i, i) *= 1 + kNugget;
  kernel_.add_gradient(points_, points_, weights, gradient);
}

BasePrediction InducingPoints::predict(Table x, bool variances, Job& job) {
  BasePrediction result{Matrix(x.rows, gram_.rows), std::vector<double>(variances ? x.rows : 0)};
  const double operations = static_cast<double>(x.rows) * count_ * (count_ + 200);
  job.for_each(pieces(x.rows, kBatch), operations, [&](Index task) {
    const Index first = task * kBatch;
    const Table batch = row_range(x, first, std::min(kBatch, x.rows - first));
    const Matrix cross = cross_of(features(batch));
    algebra().multiply(Form::abt, 1, cross, point_weights_, 0,
                       result.means.row_range(first, batch.rows));
    if (!variances) return;
    algebra().solve_transposed(root_, cross);
    std::ranges::copy(missed_at(batch, cross), &result.variances[first]);
    algebra().solve_transposed(posterior_, cross);
    add_row_norms(cross, 1, &result.variances[first]);
  });
  return result;
}

Matrix InducingPoints::covariance(Table x, Job&) {
  const Matrix places = features(x);
  Matrix result(x.rows, x.rows);
  kernel_.evaluate(places, places, result);
  const Matrix cross = cross_of(places);
  algebra().solve_transposed(root_, cross);
  algebra().multiply(Form::abt, -1, cross, cross, 1, result);
  algebra().solve_transposed(posterior_, cross);
  algebra().multiply(Form::abt, 1, cross, cross, 1, result);
  return result;
}

bool InducingPoints::factorise_points() {
  kernel_.evaluate(points_, points_, root_);
  for (Index i = 0; i < count_; ++i) {
    // A point where a linear kernel vanishes is independent of everything; any variance will do.
    root_(i, i) = root_(i, i) > 0 ? root_(i, i) * (1 + kNugget) : 1;
  }
  return algebra().cholesky(root_);
}

Matrix InducingPoints::cross_of(Block places) const {
  Matrix cross(places.rows, count_);
  kernel_.evaluate(places, points_, cross);
  return cross;
}

std::vector<double> InducingPoints::missed_at(Table x, Block v) const {
  std::vector<double> missed(x.rows);
  add_row_norms(v, -1, missed.data());
  for (Index i = 0; i < x.rows; ++i) {
    missed[i] = std::max(missed[i] + kernel_.diagonal(x.row(i)), 0.0);
  }
  return missed;
}

}  // namespace analogon::gp
