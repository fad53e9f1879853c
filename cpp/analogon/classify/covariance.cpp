#include "analogon/classify/covariance.hpp"

#include "analogon/support/saved.hpp"

namespace analogon::classify {

Covariance::Covariance(Index features, double prior, double process_noise)
    : prior_(prior),
      process_noise_(process_noise),
      blocks_(features, std::min(features, kBlock)),
      direction_(3, features) {
  reset();
}

void Covariance::reset() {
  std::ranges::fill(blocks_.values(), 0);
  std::ranges::fill(direction_.values(), 0);
  variance_ = 0;
  for (Index i = 0; i < blocks_.rows(); ++i) blocks_[i][i % kBlock] = prior_;
}

double Covariance::project(const double* x, Index width) {
  width_ = width;
  for (Index first = 0; first < width; first += kBlock) {
    const Index size = std::min(width - first, kBlock);
    loops().combine(blocks_[first], blocks_.shape(size, size), x + first, direction_[0] + first);
  }
  loops().dots(direction_[0], direction_.shape(1, width), x, &variance_);
  if (!(variance_ >= 0 && variance_ < kLargestSpread)) reset();  // after an altered file
  return variance_;
}

// P -= u u' with u = P x sqrt(curvature / (1 + curvature x' P x)), which is symmetric to the bit.
void Covariance::update(double curvature, double pace) {
  const double root = std::sqrt(curvature / (1 + curvature * variance_));
  double* up = direction_[1];
  double* down = direction_[2];
  for (Index i = 0; i < padded(width_); ++i) {
    up[i] = root * direction_[0][i];
    down[i] = -up[i];
  }
  for (Index first = 0; first < width_; first += kBlock) {
    const Index size = std::min(width_ - first, kBlock);
    loops().add_outer(blocks_[first], blocks_.shape(size, size), down + first, up + first);
  }
  if (++rows_ % kNoiseEvery != 0) return;
  for (Index i = 0; i < width_; ++i) {
    double& variance = blocks_[i][i % kBlock];
    variance += kNoiseEvery * pace * process_noise_ * (prior_ - variance);
  }
}

void Covariance::serialize(const Archive& archive) {
  archive.value("rows", rows_, 0, kMostSteps);
  finite_numbers(archive, "covariance", blocks_.values(), -2 * prior_, 2 * prior_);
}

}  // namespace analogon::classify
