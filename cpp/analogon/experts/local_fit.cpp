#include "analogon/experts/local_fit.hpp"

#include <numeric>

#include "analogon/experts/nested_regression.hpp"
#include "analogon/simd/fit_loops.hpp"
#include "analogon/simd/vector_loops.hpp"

namespace analogon {

// One more than asked for, since the farthest has almost no weight.
LocalFit::LocalFit(const std::vector<double>& counts, double ridge, double shrinkage)
    : ridge_(ridge), shrinkage_(shrinkage), weights_(2 * counts.size()) {
  for (const double count : counts) counts_.push_back(static_cast<Index>(count) + 1);
}

std::string LocalFit::name(Index expert) const {
  return (expert % 2 == 0 ? "mean of " : "line through ") + std::to_string(counts_[expert / 2] - 1);
}

void LocalFit::weigh(Index level) {
  static_assert(kWidth == simd::kFitAlign);
  std::vector<double>& mean = weights_[2 * level];
  std::vector<double>& line = weights_[2 * level + 1];
  const Index n = nearest_.size(level);
  const bool awake = n >= std::min(counts_[level], std::max<Index>(4, counts_[level] / 4));
  mean.resize(awake ? n : 0);
  line.resize(awake ? n : 0);
  if (!awake) return;

  // The margin leaves equal weights, not none, when all distances tie.
  double radius = 1e-300;
  for (Index i = 0; i < n; ++i) radius = std::max(radius, distances_[i]);
  const double slope = 1 / (1.001 * radius);
  for (Index i = 0; i < n; ++i) mean[i] = 1 - distances_[i] * slope;

  const auto& loops = simd::loops<simd::FitLoops>();
  std::array<double, kWidth * kWidth> matrix{};
  loops.add_outer_products(matrix.data(), kWidth, kWidth, 0, design_.data(), mean.data(), n);
  const double total = matrix[0];
  double typical = 0;
  for (Index j = 1; j < kWidth; ++j) typical += matrix[j * kWidth + j] / kRegressors;
  for (Index j = 1; j < kWidth; ++j) {
    matrix[j * kWidth + j] += ridge_ / n * (typical + matrix[j * kWidth + j]) / 2;
  }
  matrix[0] += shrinkage_ * total / n;

  // The fit at the present is its intercept, e1' A^-1 Z' W y: solve A u = e1 and weigh by w (z .
  // u).
  std::array<double, kWidth> inverses{};
  std::array<double, kWidth> u{1};
  loops.eliminate(matrix.data(), kWidth, kWidth, inverses.data());
  for (Index k = 0; k < kWidth; ++k) {
    for (Index i = k + 1; i < kWidth; ++i) u[i] -= matrix[k * kWidth + i] * inverses[k] * u[k];
  }
  back_substitute(matrix.data(), kWidth, inverses.data(), u);
  const double share = 1 / total;
  for (Index i = 0; i < n; ++i) {
    line[i] = mean[i] * std::transform_reduce(u.begin(), u.end(), &design_[i * kWidth], 0.0);
    mean[i] *= share;
  }
}

void LocalFit::apply(double base, double* out) const {
  const auto& loops = simd::loops<simd::VectorLoops>();
  for (const std::vector<double>& weights : weights_) {
    *out++ = weights.empty()
                 ? kMissing
                 : base + loops.dot(weights.data(), outcomes_.data(), std::ssize(weights));
  }
}

double LocalFit::scatter() const {
  const std::vector<double>& weights = weights_[weights_.size() - 2];
  const double mean = std::transform_reduce(weights.begin(), weights.end(), outcomes_.begin(), 0.0);
  return std::transform_reduce(
      weights.begin(), weights.end(), outcomes_.begin(), 0.0, std::plus{},
      [mean](double weight, double outcome) { return weight * std::abs(outcome - mean); });
}

// The weights by distance, for the line too: they say how much each moment counted.
std::vector<Match> LocalFit::matches(Index expert) const {
  const std::vector<double>& weights = weights_[expert - expert % 2];
  std::vector<Match> matches(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) matches[i] = {rows_[i], weights[i]};
  return matches;
}

}  // namespace analogon
