#include "analogon/learn/nested_regression.hpp"

#include <numeric>

#include "analogon/simd/fit_loops.hpp"
#include "analogon/simd/vector_loops.hpp"

namespace analogon {

void back_substitute(const double* matrix, Index stride, const double* inverses,
                     std::span<double> solution) {
  for (Index k = std::ssize(solution) - 1; k >= 0; --k) {
    const double* row = matrix + k * stride;
    solution[k] =
        inverses[k] * (solution[k] - std::transform_reduce(solution.begin() + k + 1, solution.end(),
                                                           row + k + 1, 0.0));
  }
}

NestedRegression::NestedRegression(std::vector<double> penalties, std::vector<Index> orders,
                                   double forgetting, double rows_per_feature)
    : penalties_(std::move(penalties)),
      orders_(std::move(orders)),
      rows_per_feature_(rows_per_feature),
      moments_(std::ssize(penalties_), forgetting),
      coefficients_(orders_.size() * penalties_.size()) {}

void NestedRegression::learn(Values features, double target, ObservationWeight observation) {
  if (observation.importance == 0) return;
  // A row's features count as at most 100 deviations, so no row can outweigh the others for good.
  const Index n = moments_.features();
  const double size = simd::loops<simd::VectorLoops>().dot(features.data(), features.data(), n) / n;
  const double weight = observation.importance / (observation.variance + 1e-4 * size);
  if (std::isfinite(size + target) && moments_.add(features, target, weight)) solve();
}

double NestedRegression::predict(Index model, Values features) const {
  return simd::loops<simd::VectorLoops>().dot(coefficients_.data() + model * moments_.features(),
                                              features.data(), orders_[model]);
}

void NestedRegression::wake() {
  awake_ = std::ranges::count_if(orders_, [&](Index order) {
    return moments_.rows() >= std::min(rows_per_feature_ * order, moments_.most_rows() / 2);
  });
}

// The block of the models that are awake is copied out, with the target as its last column.
void NestedRegression::solve() {
  thread_local std::vector<double> room;
  wake();
  if (awake_ == 0) return;
  const Index features = moments_.features();
  const Index n = orders_[awake_ - 1];
  const Index stride = (n + simd::kFitAlign) / simd::kFitAlign * simd::kFitAlign;
  if (std::ssize(room) < (n + 1) * stride) room.resize((n + 1) * stride);
  double* matrix = room.data();
  double* inverses = matrix + n * stride;
  const double per_row = 1 / moments_.rows();
  for (Index i = 0; i < n; ++i) {
    const double* sums = &moments_.sums()[i * moments_.stride()];
    double* row = std::copy_n(sums, stride, matrix + i * stride) - stride;
    row[i] *= 1 + penalties_[i] * per_row;
    row[n] = sums[features];
  }
  simd::loops<simd::FitLoops>().eliminate(matrix, n, stride, inverses);
  for (Index model = 0; model < awake_; ++model) {
    const std::span solution(coefficients_.data() + model * features, orders_[model]);
    for (Index i = 0; i < orders_[model]; ++i) solution[i] = matrix[i * stride + n];
    back_substitute(matrix, stride, inverses, solution);
  }
}

void NestedRegression::serialize(const Archive& archive) {
  moments_.serialize(archive);
  finite_numbers(archive, "coefficients", coefficients_);
  wake();
}

}  // namespace analogon
