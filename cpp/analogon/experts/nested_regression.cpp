#include "analogon/experts/nested_regression.hpp"

#include "analogon/simd/fit_loops.hpp"
#include "analogon/simd/vector_loops.hpp"

namespace analogon {

void back_substitute(const double* matrix, Index stride, const double* inverses,
                     std::span<double> solution) {
  for (Index k = std::ssize(solution) - 1; k >= 0; --k) {
    const double solved = solution[k] *= inverses[k];
    for (Index i = 0; i < k; ++i) solution[i] -= matrix[i * stride + k] * solved;
  }
}

NestedRegression::NestedRegression(std::vector<double> penalties, std::vector<Index> orders,
                                   double forgetting)
    : penalties_(std::move(penalties)),
      orders_(std::move(orders)),
      moments_(std::ssize(penalties_), forgetting),
      coefficients_(orders_.size() * penalties_.size()) {}

void NestedRegression::learn(Values features, double target, Lesson lesson) {
  if (lesson.emphasis == 0) return;
  // A row's features count as at most 100 deviations, so no row can outweigh the others for good.
  const Index n = moments_.features();
  const double size = simd::loops<simd::VectorLoops>().dot(features.data(), features.data(), n) / n;
  const double weight = lesson.emphasis / (lesson.variance + KN(lever, 1e-4) * size);
  if (std::isfinite(size + target) && moments_.add(features, target, weight)) solve();
}

double NestedRegression::predict(Index model, Values features) const {
  return simd::loops<simd::VectorLoops>().dot(coefficients_.data() + model * moments_.features(),
                                              features.data(), orders_[model]);
}

void NestedRegression::solve() {
  thread_local std::vector<double> matrix;
  thread_local std::vector<double> inverses;
  const Index n = moments_.features();
  const Index stride = moments_.stride();
  matrix = moments_.sums();
  inverses.resize(n);
  for (Index i = 0; i < n; ++i) matrix[i * stride + i] *= 1 + penalties_[i] / moments_.rows();
  simd::loops<simd::FitLoops>().eliminate(matrix.data(), n, stride, inverses.data());
  for (Index model = 0; model < models(); ++model) {
    const std::span solution(coefficients_.data() + model * n, orders_[model]);
    for (Index i = 0; i < orders_[model]; ++i) solution[i] = matrix[i * stride + n];
    back_substitute(matrix.data(), stride, inverses.data(), solution);
  }
}

void NestedRegression::serialize(const Archive& archive) {
  moments_.serialize(archive);
  finite_numbers(archive, "coefficients", coefficients_);
}

}  // namespace analogon
