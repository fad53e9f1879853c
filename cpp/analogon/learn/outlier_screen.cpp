#include "analogon/learn/outlier_screen.hpp"

#include <numeric>

#include "analogon/support/saved.hpp"

namespace analogon {

void OutlierScreen::Sightings::add(double seen) {
  constexpr double kAlike = 10;
  const double ratio = seen / std::exchange(distance, seen);
  count = 1 / kAlike < ratio && ratio < kAlike ? count + 1 : 1;
}

// How many times too far out a value is. Few values say little about the range.
double OutlierScreen::excess(double level, double expected) const {
  constexpr Index kLeastSeen = 8;
  if (seen_ < kLeastSeen || !range_.measures(level)) return 0;
  const double ranges = 1.5 + 100 / static_cast<double>(seen_);
  return std::fmin(range_.outside(level), std::abs(level - expected)) / (ranges * range_.width());
}

double OutlierScreen::judge(double value, double expected, Sightings* event) {
  if (std::isnan(value) || (stuck_ && value == last_)) return kMissing;
  stuck_ = false;
  const double far = excess(value - shift_, expected);
  if (far <= 1) return accept(value - shift_);
  if (excess(value, expected) <= 1) {
    shift_ = 0;
    return accept(value);
  }

  const double distance =
      value - shift_ - (std::isnan(expected) ? std::midpoint(range_.low, range_.high) : expected);
  if (run_ == 0) {
    Sightings& seen = event != nullptr ? *event : sightings_[distance > 0 ? 1 : 0];
    seen.add(distance);
    if (believed(event != nullptr && seen.count > 1 ? 1 : far, seen.count))
      return accept(value - shift_);
  }
  repeats_ = run_ > 0 && value == last_ ? repeats_ + 1 : 1;
  last_ = value;
  distances_[run_++ % kSettled] = distance;
  if (run_ < kSettled) return kMissing;

  const auto [least, most] = std::ranges::minmax(distances_);
  if (most - least > range_.width()) return believed(far, run_) ? accept(value - shift_) : kMissing;
  stuck_ = repeats_ >= kSettled;
  shift_ += std::reduce(distances_.begin(), distances_.end()) / kSettled;
  run_ = 0;
  return stuck_ ? kMissing : accept(value - shift_);
}

void OutlierScreen::Sightings::serialize(const Archive& archive) {
  finite_numbers(archive, "distance", {&distance, 1});
  archive.value("count", count, 0, kMostSteps);
}

void OutlierScreen::serialize(const Archive& archive) {
  std::array ranges{range_.low, range_.high, epoch_.low, epoch_.high};
  archive.fixed("ranges", ranges);
  range_ = {ranges[0], ranges[1]};
  epoch_ = {ranges[2], ranges[3]};
  archive.value("seen", seen_, 0, kMostSteps);
  for (const Index side : {0, 1}) sightings_[side].serialize(archive.scope("side", side));
  archive.value("run", run_, 0, kMostSteps);
  finite_numbers(archive, "distances", distances_);
  finite_numbers(archive, "last", {&last_, 1});
  archive.value("repeats", repeats_, 0, kMostSteps);
  finite_numbers(archive, "shift", {&shift_, 1});
  archive.value("stuck", stuck_);
}

}  // namespace analogon
