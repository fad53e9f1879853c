#include "analogon/classify/covariance.hpp"

#include "analogon/support/saved.hpp"

namespace analogon::classify {

Covariance::Covariance(Index features, double prior, double process_noise)
    : prior_(prior),
      process_noise_(process_noise),
      blocks_(features, std::min(features, kBlock)),
      direction_(1, features),
      pending_(1, features) {
  reset();
}

void Covariance::reset() {
  std::ranges::fill(blocks_.values(), 0);
  std::ranges::fill(direction_.values(), 0);
  std::ranges::fill(pending_.values(), 0);
  variance_ = 0;
  for (Index i = 0; i < blocks_.rows(); ++i) blocks_[i][i % kBlock] = prior_;
}

double Covariance::project_blocks(const double* x, Index width) {
  double variance = 0;
  for (Index first = 0; first < width; first += kBlock) {
    const Index size = std::min(width - first, kBlock);
    variance += loops().downdate_and_project(blocks_[first], blocks_.shape(size, size),
                                             pending_[0] + first, x + first, direction_[0] + first);
  }
  return variance;
}

double Covariance::project(const double* x, Index width) {
  width_ = width;
  variance_ = project_blocks(x, width);
  if (!(variance_ >= 0 && variance_ < kLargestSpread)) reset();  // after an altered file
  return variance_;
}

// P -= u u' with u = P x sqrt(curvature / (1 + curvature x' P x)), which is symmetric to the bit.
void Covariance::update(double curvature, double pace) {
  const double root = std::sqrt(curvature / (1 + curvature * variance_));
  double* u = pending_[0];
  for (Index i = 0; i < padded(width_); ++i) u[i] = root * direction_[0][i];
  if (++rows_ % kNoiseEvery != 0) return;
  for (Index i = 0; i < width_; ++i) {
    double& variance = blocks_[i][i % kBlock];
    variance += kNoiseEvery * pace * process_noise_ * (prior_ - (variance - u[i] * u[i]));
  }
}

void Covariance::serialize(const Archive& archive) {
  project_blocks(pending_[0], width_);  // for its subtraction alone
  std::ranges::fill(pending_.values(), 0);
  archive.value("rows", rows_, 0, kMostSteps);
  finite_numbers(archive, "covariance", blocks_.values(), -2 * prior_, 2 * prior_);
}

}  // namespace analogon::classify
