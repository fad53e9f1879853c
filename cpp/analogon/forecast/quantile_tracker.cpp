#include "analogon/forecast/quantile_tracker.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

constexpr Index kKept = 500;
constexpr double kQuickMemory = 10;  // rows, of the running means of the errors' size
constexpr double kSlowMemory = 100;
constexpr double kPriorRows = 8;  // the weight of a logistic distribution, in rows
constexpr double kStep = 0.01;    // of a level's log odds
constexpr double kLogisticScale =
    0.72;  // of a logistic distribution whose mean absolute value is 1

double logit(double level) { return std::log(level / (1 - level)); }

}  // namespace

QuantileTracker::QuantileTracker(std::vector<double> levels, Index ahead)
    : levels_(std::move(levels)),
      ahead_(ahead),
      issued_(ahead, std::ssize(levels_) + 2),
      recent_(kKept, 1) {
  for (const double level : levels_) log_odds_.push_back(logit(level));
}

// The i-th of n sorted errors stands at level i / (n + 1). Beyond them, and while they are few, a
// logistic distribution fills in.
double QuantileTracker::scaled_quantile(double log_odds) const {
  const double prior = kLogisticScale * log_odds;
  const auto n = static_cast<double>(sorted_.size());
  if (n < 2) return prior;
  const double place = (n + 1) / (1 + std::exp(-log_odds)) - 1;
  double found = 0;
  if (place > 0 && place < n - 1) {
    const auto below = static_cast<std::size_t>(place);
    found = std::lerp(sorted_[below], sorted_[below + 1], place - below);
  } else {
    const double edge = kLogisticScale * std::log(n);
    found = place > 0 ? sorted_.back() + prior - edge : sorted_.front() + prior + edge;
  }
  return std::lerp(prior, found,
                   static_cast<double>(scaled_) / (scaled_ + kPriorRows * std::sqrt(ahead_)));
}

QuantileTracker::Scale QuantileTracker::issue(Index target, double scatter, Scale nearer,
                                              double widening, double widest) {
  double shape = 1;
  if (scatter > 0) {
    add_to_mean(usual_scatter_, scatter, usual_scatter_ == 0 ? 1 : seen_ + 1, kSlowMemory);
    // The scatter of a few neighbours is noisy, so it is floored and damped.
    shape = std::pow(0.1 + scatter / usual_scatter_, 0.7);
  }
  const auto ahead = static_cast<double>(ahead_);
  double own = std::lerp(slow_size_, quick_size_, 0.5) * shape;
  // Neighbouring horizons share their rough and calm stretches, which keeps a fan smooth.
  if (nearer.excess > 0) own = std::lerp(own, nearer.excess * slow_size_, 0.8 * (1 - 1 / ahead));
  // While errors are few, they are taken to grow as a random walk's do, and the interval is widened
  // for the uncertain scale.
  const double doubt = ahead / (static_cast<double>(seen_) + ahead);
  const double scale =
      nearer.size > 0 ? std::lerp(own, nearer.size * std::sqrt(ahead / (ahead - 1)), doubt) : own;

  const std::span<double> row = issued_.push(target);
  const std::size_t count = levels_.size();
  for (std::size_t q = 0; q < count; ++q) {
    row[q] = (1 + doubt / 2) * scale * widening * scaled_quantile(log_odds_[q]);
    row[q] = std::clamp(row[q], -widest, widest);
  }
  std::ranges::sort(row.first(count));
  row[count] = scale * widening;
  row[count + 1] = shape * widening;
  return {scale, slow_size_ > 0 ? own / slow_size_ : 0};
}

void QuantileTracker::learn(Index target, double error) {
  constexpr double kMostScales = 30;  // an error is clipped here before it updates the scale
  const Values issued = issued_[target];
  if (issued.empty() || !std::isfinite(error)) return;
  const std::size_t count = levels_.size();
  const double scale = issued[count];

  const double size =
      (scale > 0 ? std::min(std::abs(error), kMostScales * scale) : std::abs(error)) /
      issued[count + 1];
  add_to_mean(quick_size_, size, ++seen_, kQuickMemory);
  add_to_mean(slow_size_, size, seen_, kSlowMemory * std::sqrt(ahead_));
  if (slow_size_ < 1e-140) quick_size_ = slow_size_ = 0;
  if (!(scale > 0) || !std::isfinite(error / scale)) return;

  // Outcomes come `ahead` rows late, and a slower step keeps that delay from causing swings.
  const double step = kStep / std::sqrt(std::sqrt(ahead_));
  for (std::size_t q = 0; q < count; ++q) {
    if (error == issued[q]) continue;
    const double level = levels_[q];
    log_odds_[q] += step * (level - (error < issued[q] ? 1 : 0)) / std::sqrt(level * (1 - level));
  }

  if (recent_.holds(scaled_ - kKept)) {
    sorted_.erase(std::ranges::lower_bound(sorted_, recent_.at(scaled_ - kKept, 0)));
  }
  // A scale from few errors can be far too small, and the next one will not be.
  const double most = 2.5 + 0.1 * static_cast<double>(seen_) / std::sqrt(ahead_);
  const double scaled = recent_.push(scaled_++)[0] = std::clamp(error / scale, -most, most);
  sorted_.insert(std::ranges::upper_bound(sorted_, scaled), scaled);
}

void QuantileTracker::serialize(const Archive& archive) {
  issued_.serialize(archive.scope("issued"));
  recent_.serialize(archive.scope("recent"));
  finite_numbers(archive, "log_odds", log_odds_);
  finite_size(archive, "quick_size", quick_size_);
  finite_size(archive, "slow_size", slow_size_);
  finite_size(archive, "usual_scatter", usual_scatter_);
  archive.value("seen", seen_, 0, kMostSteps);
  archive.value("scaled", scaled_, 0, kMostSteps);
  if (!archive.loading()) return;
  archive.check(!recent_.holds(scaled_), "scaled");
  sorted_.clear();
  for (Index i = std::max<Index>(scaled_ - kKept, 0); i < scaled_; ++i) {
    sorted_.push_back(recent_.at(i, 0));
    archive.check(std::isfinite(sorted_.back()), "scaled");
  }
  std::ranges::sort(sorted_);
}

}  // namespace analogon
