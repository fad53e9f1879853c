#include "analogon/forecast/wild_guard.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/support/saved.hpp"

namespace analogon {

double WildGuard::Range::excess(double value) const {
  constexpr double kRanges = 30;
  const double outside = value - std::clamp(value, std::min(low, high), high);
  // A constant has no range to go by. It may double or vanish, and a flag may turn from 0 to 1.
  const double allowed = high != low ? kRanges * (high - low) : value == 1 ? 1 : std::abs(low);
  return std::abs(outside) > allowed ? outside : 0;
}

double WildGuard::doubted(double value) {
  const double cut = held(value);
  if (cut == value) return value;
  const bool again = cut_seen_ > 0 && seen_ - cut_seen_ <= kRecall && cut_above_ == (value > cut);
  cut_seen_ = seen_;
  cut_above_ = value > cut;
  return again ? value : cut;
}

double WildGuard::judge(double value) {
  constexpr Index kOften = 100;
  constexpr double kSimilar = 10;
  if (std::isnan(value)) return value;
  if (seen_ < kOpening) {
    opening_[seen_] = value;
    accept(value);
    if (seen_ == kOpening) judge_opening();
    return value;
  }

  const double excess = range_.excess(value);
  if (excess == 0) return accept(steadfast_ ? doubted(value) : value);
  const bool constant = !(range_.high > range_.low);
  if (++run_ > 1) return constant || (run_ >= kShift && !steadfast_) ? accept(value) : kMissing;

  const double ratio = suspect_ == 0 ? 0 : excess / suspect_;
  const Index gap = seen_ - suspect_seen_;
  const bool again = ratio > 1 / kSimilar && ratio < kSimilar && gap <= kRecall;
  const bool patterned = gap + suspect_gap_ <= kOften || 8 * std::abs(gap - suspect_gap_) <= gap;
  repeats_ = again ? std::min<Index>(repeats_ + 1, 3) : 1;
  suspect_ = excess;
  suspect_seen_ = seen_;
  suspect_gap_ = gap;
  if (constant ? repeats_ < 2 : repeats_ < 3 || !patterned) return kMissing;
  repeats_ = 0;
  return accept(value);
}

void WildGuard::judge_opening() {
  std::ranges::sort(opening_);
  const Range without_least{opening_[1], opening_.back()};
  const Range without_most{opening_.front(), opening_[kOpening - 2]};
  if (without_most.excess(opening_.back()) != 0) {
    trusted_ = without_most;
  } else if (without_least.excess(opening_.front()) != 0) {
    trusted_ = without_least;
  } else {
    return;
  }
  misled_ = true;
  range_ = epoch_ = trusted_;
}

WildGuard WildGuard::forewarned() const {
  WildGuard fresh(steadfast_);
  if (trusted_.low > trusted_.high) return fresh;
  fresh.range_ = fresh.epoch_ = fresh.trusted_ = trusted_;
  fresh.seen_ = kOpening;
  return fresh;
}

void WildGuard::serialize(const Archive& archive) {
  std::array ranges{range_.low, range_.high, epoch_.low, epoch_.high, trusted_.low, trusted_.high};
  archive.fixed("ranges", ranges);
  range_ = {ranges[0], ranges[1]};
  epoch_ = {ranges[2], ranges[3]};
  trusted_ = {ranges[4], ranges[5]};
  finite_numbers(archive, "opening", opening_);
  finite_numbers(archive, "suspect", {&suspect_, 1});
  archive.value("seen", seen_, 0, kMostSteps);
  archive.value("run", run_, 0, kMostSteps);
  archive.value("misled", misled_);
  archive.value("suspect_seen", suspect_seen_, 0, kMostSteps);
  archive.value("suspect_gap", suspect_gap_, -kMostSteps, kMostSteps);
  archive.value("repeats", repeats_, 0, 3);
  archive.value("cut_seen", cut_seen_, 0, kMostSteps);
  archive.value("cut_above", cut_above_);
}

}  // namespace analogon
