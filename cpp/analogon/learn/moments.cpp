#include "analogon/learn/moments.hpp"

#include <algorithm>

#include "analogon/simd/fit_loops.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

namespace {

constexpr double kLongestBatch = 64;
constexpr Index kLeastBatches = 5;  // a batch is at most this fraction of the rows seen

}  // namespace

// A short memory needs fresher coefficients: a batch is at most an eighth of it.
Moments::Moments(Index features, double forgetting)
    : features_(features),
      stride_((features + simd::kFitAlign) / simd::kFitAlign * simd::kFitAlign),
      forgetting_(forgetting),
      longest_batch_(
          static_cast<Index>(1 / std::clamp(8 * (1 - forgetting), 1.0 / kLongestBatch, 1.0))),
      sums_(stride_ * stride_) {}

bool Moments::add(Values features, double target, double weight, bool urgent) {
  const Index waiting = std::ssize(weights_);
  if (std::ssize(batch_) < (waiting + 1) * stride_) batch_.resize((waiting + 1) * stride_);
  double* row = batch_.data() + waiting * stride_;
  std::ranges::copy(features, row);
  row[features_] = target;
  weights_.push_back(weight);
  if (waiting + 1 < std::min<Index>(longest_batch_, 1 + ++seen_ / kLeastBatches) && !urgent)
    return false;

  double keep = 1;
  double added = 0;
  for (Index i = waiting; i >= 0; --i) {
    weights_[i] *= keep;
    added += keep;
    keep *= forgetting_;
  }
  simd::loops<simd::FitLoops>().add_outer_products(sums_.data(), features_ + 1, stride_, keep,
                                                   batch_.data(), weights_.data(), waiting + 1);
  rows_ = keep * rows_ + added;
  weights_.clear();
  return true;
}

void Moments::serialize(const Archive& archive) {
  std::vector<double> upper;
  for (Index i = 0; i <= features_; ++i) {
    for (Index j = i; j <= features_; ++j) upper.push_back(at(i, j));
  }
  finite_numbers(archive, "sums", upper);
  for (Index i = 0, k = 0; i <= features_; ++i) {
    for (Index j = i; j <= features_; ++j) sums_[i * stride_ + j] = upper[k++];
  }
  archive.growing("weights", weights_);
  archive.check(std::ssize(weights_) < longest_batch_, "weights");
  batch_.resize(weights_.size() * stride_);
  finite_numbers(archive, "weights", weights_, 0);
  finite_numbers(archive, "batch", batch_);
  finite_size(archive, "rows", rows_);
  archive.value("seen", seen_, 0, kMostSteps);
}

}  // namespace analogon
