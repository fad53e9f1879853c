#include "analogon/forecast/experts/local_fit.hpp"

#include <numeric>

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

  const double share = 1 / simd::loops<simd::FitLoops>().line_weights(
                               design_.data(), mean.data(), n, ridge_, shrinkage_, line.data());
  for (double& weight : mean) weight *= share;
}

void LocalFit::apply(Values bases, std::span<double* const> out) {
  const auto& loops = simd::loops<simd::FitLoops>();
  sums_.resize(stride_);
  for (Index expert = 0; expert < experts(); ++expert) {
    const std::vector<double>& weights = weights_[expert];
    if (stride_ == 1) {
      sums_[0] = simd::loops<simd::VectorLoops>().dot(weights.data(), continuations_.data(),
                                                      std::ssize(weights));
    } else {
      loops.combine_rows(continuations_.data(), stride_, weights.data(), std::ssize(weights),
                         sums_.data());
    }
    for (std::size_t h = 0; h < out.size(); ++h) {
      out[h][expert] = weights.empty() ? kMissing : bases[h] + sums_[h];
    }
  }
}

void LocalFit::add_scatter(double factor, std::span<double> scatter) {
  const std::vector<double>& weights = weights_[weights_.size() - 2];
  const Index n = std::ssize(weights);
  if (stride_ == 1) {
    const double mean =
        simd::loops<simd::VectorLoops>().dot(weights.data(), continuations_.data(), n);
    scatter[0] +=
        factor * std::transform_reduce(weights.begin(), weights.end(), continuations_.begin(), 0.0,
                                       std::plus{}, [mean](double weight, double continuation) {
                                         return weight * std::abs(continuation - mean);
                                       });
    return;
  }
  const auto& loops = simd::loops<simd::FitLoops>();
  loops.combine_rows(continuations_.data(), stride_, weights.data(), n, sums_.data());
  loops.mean_deviations(continuations_.data(), stride_, weights.data(), n, sums_.data());
  for (std::size_t h = 0; h < scatter.size(); ++h) scatter[h] += factor * sums_[h];
}

// The weights by distance, for the line too: they say how much each moment counted.
std::vector<Precedent> LocalFit::matches(Index expert) const {
  const std::vector<double>& weights = weights_[expert - expert % 2];
  std::vector<Precedent> matches(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) matches[i] = {rows_[i], weights[i]};
  return matches;
}

}  // namespace analogon
