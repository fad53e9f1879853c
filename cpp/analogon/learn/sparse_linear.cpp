#include "analogon/learn/sparse_linear.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/support/random.hpp"
#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

constexpr Index kMostSlots = Index{1} << 19;
constexpr Index kMostSlotNumbers = Index{1} << 25;  // over all the planes

Index product_key(Index first, Index second) {
  return static_cast<Index>(Random::scramble(static_cast<std::uint64_t>(first)) +
                            static_cast<std::uint64_t>(second) * Random::kStride);
}

}  // namespace

void SparseLinear::add(Index key, double value, double raw) {
  const auto found = slots_.find(key);
  features_.push_back({key, found == slots_.end() ? -1 : found->second, value, raw});
}

void SparseLinear::read(Bag bag, Values levels) {
  constexpr double kLargestSize = 4;
  features_.clear();
  add(0, 1, 1);
  for (Index j = 0; j < std::ssize(levels); ++j) add(1 + j, levels[j], 1);
  dense_ = std::ssize(features_);
  for (const auto& [key, value] : bag) {
    add(key, std::copysign(1.0, value), value);
    Feature& token = features_.back();
    if (token.slot < 0 || squares_[token.slot] == 0) continue;
    token.value = std::clamp(value / std::sqrt(squares_[token.slot]), -kLargestSize, kLargestSize);
  }
  plain_ = std::ssize(features_);
  cross(levels);
}

// A row with many common tokens is a text, whose pairs are too many to learn.
void SparseLinear::cross(Values levels) {
  constexpr double kCommonShare = 1.0 / 64;
  constexpr double kCommonRows = 4;
  constexpr Index kMostCrossed = 12;
  const double least = std::max(kCommonRows, kCommonShare * static_cast<double>(rows_));
  common_.clear();
  for (Index i = dense_; i < plain_; ++i) {
    if (features_[i].slot >= 0 && counts_[features_[i].slot] >= least) common_.push_back(i);
  }
  if (std::ssize(common_) > kMostCrossed) return;
  const Index tokens = std::ssize(common_);
  for (Index j = 1; j <= std::ssize(levels) && std::ssize(levels) <= kMostCrossed; ++j) {
    common_.push_back(j);
  }
  for (Index a = 0; a < tokens; ++a) {
    for (Index b = a + 1; b < std::ssize(common_); ++b) {
      const Feature first = features_[common_[a]], second = features_[common_[b]];
      add(product_key(first.key, second.key), first.value * second.value, 1);
    }
  }
}

double SparseLinear::score(Index plane, bool crossed) const {
  double sum = 0;
  for (const Feature& feature : std::span(features_).first(crossed ? features_.size() : plain_)) {
    if (feature.slot >= 0) sum += planes_[plane][feature.slot] * feature.value;
  }
  return sum;
}

void SparseLinear::admit() {
  constexpr double kSizeMemory = 256;  // rows
  const Index most = std::min(kMostSlots, kMostSlotNumbers / (std::ssize(planes_) + 1));
  const bool full = slots() > most;
  if (full) evict(most / 2);
  ++rows_;
  for (Feature& feature : features_) {
    if (feature.slot < 0 || full) {
      const auto [place, fresh] = slots_.try_emplace(feature.key, slots());
      feature.slot = place->second;
      if (fresh) {
        keys_.push_back(feature.key);
        for (Plane* plane : {&counts_, &squares_, &latest_}) plane->push_back(0);
        for (Plane& plane : planes_) plane.push_back(0);
      }
    }
    // An outlier is winsorised, so that it does not hide the later ones.
    double& mean = squares_[feature.slot];
    const double size = mean > 0 ? std::min(square(feature.raw), 100 * mean) : square(feature.raw);
    add_to_mean(mean, size, ++counts_[feature.slot], kSizeMemory);
    latest_[feature.slot] = static_cast<double>(rows_);
  }
}

void SparseLinear::step(Index plane, bool crossed, double error, double curvature, double damping) {
  constexpr double kPlainPrecision = 1;
  constexpr double kProductPrecision = 4;
  constexpr double kKeep = 1 - 1.0 / 2048;  // so that weights can follow a drift
  Plane& weights = planes_[plane];
  Plane& precisions = planes_[plane + 1];
  variances_.resize(crossed ? features_.size() : plain_);
  double spread = 0;
  for (Index i = 0; i < std::ssize(variances_); ++i) {
    const double prior = i < plain_ ? kPlainPrecision : kProductPrecision;
    variances_[i] = 1 / (prior + precisions[features_[i].slot]);
    spread += variances_[i] * square(features_[i].value);
  }
  const double length = error / (1 + damping * spread);
  for (Index i = 0; i < std::ssize(variances_); ++i) {
    const auto [key, slot, value, raw] = features_[i];
    const double others = std::max(spread - variances_[i] * square(value), 0.0);
    weights[slot] += length * variances_[i] * value;
    precisions[slot] =
        kKeep * precisions[slot] + curvature * square(value) / (1 + curvature * others);
  }
}

void SparseLinear::evict(Index most) {
  std::vector<Index> order(keys_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index slot) { return -latest_[slot]; });
  order.resize(most);
  const auto keep = [&]<class T>(std::vector<T>& all) {
    std::vector<T> kept(order.size());
    std::ranges::transform(order, kept.begin(), [&](Index slot) { return all[slot]; });
    all = std::move(kept);
  };
  keep(keys_);
  for (Plane* plane : {&counts_, &squares_, &latest_}) keep(*plane);
  for (Plane& plane : planes_) keep(plane);
  index_keys();
}

void SparseLinear::index_keys() {
  slots_.clear();
  for (Index slot = 0; slot < slots(); ++slot) slots_[keys_[slot]] = slot;
}

// Planes come in pairs, of which the second is never negative.
void SparseLinear::serialize(const Archive& archive) {
  archive.value("rows", rows_, 0, kMostSteps);
  archive.growing("keys", keys_);
  const auto numbers = [&](const Archive& part, const char* name, Plane& plane, double least) {
    plane.resize(keys_.size());
    finite_numbers(part, name, plane, least, 1e250);
  };
  numbers(archive, "counts", counts_, 0);
  numbers(archive, "squares", squares_, 0);
  numbers(archive, "latest", latest_, 0);
  for (Index i = 0; i < std::ssize(planes_); ++i) {
    numbers(archive.scope("plane", i), "values", planes_[i], i % 2 == 0 ? -1e250 : 0);
  }
  if (archive.loading()) index_keys();
}

}  // namespace analogon
