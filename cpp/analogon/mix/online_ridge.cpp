#include "analogon/mix/online_ridge.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/simd/mix_loops.hpp"
#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

OnlineRidge::OnlineRidge(const MixSettings& settings, Values prior)
    : prior_(prior), penalty_(settings.penalty), discount_(settings.discount) {
  settings.check();
  require(size() <= kMostExperts, "Ridge takes at most ", kMostExperts, " experts, and got ",
          size(), "; choose another rule, such as MLPoly");
  row_.resize(size() + 1);
  forget();
}

void OnlineRidge::forget() {
  rounds_ = 0;
  count_ = spread_ = 0;
  ridges_.assign(size(), 0);
  slopes_.assign(size(), 0);
  factor_.assign(size() * (size() + 1), 0);
}

// Summing differences from one forecast makes it exact when all agree.
double OnlineRidge::centre(Values forecasts) const {
  double first = kMissing, sum = 0, mass = 0;
  for (Index j = 0; j < size(); ++j) {
    if (std::isnan(forecasts[j])) continue;
    if (mass == 0) first = forecasts[j];
    sum += prior_.weights[j] * (forecasts[j] - first);
    mass += prior_.weights[j];
  }
  return first + sum / mass;
}

double OnlineRidge::predict(Values forecasts, std::span<double> weights) const {
  const double mean = centre(forecasts);
  double change = 0, mass = 0, slopes = 0;
  for (Index j = 0; j < size(); ++j) {
    if (std::isnan(forecasts[j])) continue;
    change += slopes_[j] * (forecasts[j] - mean);
    mass += prior_.weights[j];
    slopes += slopes_[j];
  }
  const double rest = (1 - slopes) / mass;
  for (Index j = 0; j < size(); ++j) {
    weights[j] = std::isnan(forecasts[j]) ? 0 : slopes_[j] + rest * prior_.weights[j];
  }
  return mean + change;
}

double OnlineRidge::measure(Values forecasts, double outcome) {
  const double mean = centre(forecasts);
  double largest = 0;
  for (Index j = 0; j < size(); ++j) {
    row_[j] = std::isnan(forecasts[j]) ? 0 : forecasts[j] - mean;
    largest = std::max(largest, square(row_[j]));
  }
  row_.back() = outcome - mean;
  return largest > 0 ? std::max(largest, square(row_.back())) : 0;
}

void OnlineRidge::learn_row(double factor) {
  const Index n = size();
  for (double& value : row_) value *= std::sqrt(factor);
  const double spread = simd::loops<simd::VectorLoops>().dot(row_.data(), row_.data(), n) / n;
  if (!(spread > 0 && spread < kInfinity)) return;
  count_ = discount_ * count_ + 1;
  add_to_mean(spread_, spread, count_);
  const double ridge = penalty_ * spread_;

  if (rounds_ == 0) {
    std::ranges::fill(ridges_, ridge);
    for (Index j = 0; j < n; ++j) factor_row(j)[j] = std::sqrt(ridge);
  } else if (discount_ < 1) {
    for (double& value : ridges_) value *= discount_;
    for (double& value : factor_) value *= std::sqrt(discount_);
  }
  absorb(0);

  if (const Index turn = rounds_++ % n; ridges_[turn] < ridge) {
    std::ranges::fill(row_, 0);
    row_[turn] = std::sqrt(ridge - ridges_[turn]);
    ridges_[turn] = ridge;
    absorb(turn);
  }
  solve();
}

// Rotates row_, which is 0 before `from`, into the factor.
void OnlineRidge::absorb(Index from) {
  const auto rotate = simd::loops<simd::MixLoops>().rotate;
  for (Index i = from; i < size(); ++i) {
    double* upper = factor_row(i) + i;
    const double length = std::sqrt(square(*upper) + square(row_[i]));
    if (length > 0) rotate(upper, &row_[i], *upper / length, row_[i] / length, size() + 1 - i);
  }
}

void OnlineRidge::solve() {
  const auto dot = simd::loops<simd::VectorLoops>().dot;
  for (Index i = size() - 1; i >= 0; --i) {
    const double* upper = factor_row(i);
    const double known = dot(upper + i + 1, slopes_.data() + i + 1, size() - 1 - i);
    const double slope = (upper[size()] - known) / upper[i];
    slopes_[i] = std::isfinite(slope) ? slope : 0;
  }
}

void OnlineRidge::serialize(const Archive& archive) {
  archive.value("rounds", rounds_, 0, kMostSteps);
  finite_size(archive, "count", count_);
  finite_size(archive, "spread", spread_);
  finite_numbers(archive, "ridges", ridges_, 0);
  finite_numbers(archive, "factor", factor_);
  finite_numbers(archive, "slopes", slopes_);
}

}  // namespace analogon
