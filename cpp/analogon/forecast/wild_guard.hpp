// Holds back a value that lies absurdly far from a column's past, as if it were missing.
//
// A value is wild when it is more than 30 ranges outside the range of the recent values. The third
// wild value of about one size is believed if they came often or at even intervals, so a spike that
// recurs costs two rows; where the past was constant it costs one. So is the third in a row, a
// change of level, unless the guard is steadfast. The first 8 values have too little before them,
// so they are judged together once all have come.
//
// A steadfast guard also cuts a value that is far but not wild back to one range outside, unless
// another came lately on the same side.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "analogon/support/archive.hpp"

namespace analogon {

class WildGuard {
 public:
  static constexpr Index kShift = 3;  // wild values in a row that make a change of level

  WildGuard() = default;
  explicit WildGuard(bool steadfast) : steadfast_(steadfast) {}

  // The value, or NaN if it is wild or missing.
  double admit(double value) {
    const bool usual = seen_ >= kOpening && range_.low <= value && value <= range_.high;
    return usual ? accept(value) : judge(value);
  }

  // Admits it unjudged.
  double accept(double value) {
    run_ = 0;
    range_.add(value);
    epoch_.add(value);
    if (++seen_ % kEpoch == 0) range_ = std::exchange(epoch_, {});
    return value;
  }

  // Whether it is wild, or more than a range outside the recent values.
  bool far(double value) const {
    return seen_ >= kOpening && (range_.excess(value) != 0 || held(value) != value);
  }

  // Whether it let through an early value that proved wild. Learn the rows again with forewarned().
  bool misled() const { return misled_; }
  WildGuard forewarned() const;

  Index run() const { return run_; }  // wild values since the last one admitted

  // The value, brought to within one range of the recent values once there are enough of them.
  double held(double value) const {
    const double width = range_.high - range_.low;
    if (seen_ < 2 * kOpening || !(width > 0)) return value;
    return std::min(std::max(value, range_.low - width), range_.high + width);
  }

  // Of the values admitted lately; low is above high before the first.
  double low() const { return range_.low; }
  double high() const { return range_.high; }

  void serialize(const Archive& archive);

 private:
  static constexpr Index kOpening = 8;
  static constexpr Index kRecall = 1000;  // values for which a far one is remembered
  static constexpr Index kEpoch = 4096;   // the range covers between one and two of these

  struct Range {
    double low = kInfinity;
    double high = -kInfinity;

    void add(double value) {
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    double excess(double value) const;  // signed distance outside it, if that is wild; else 0
  };

  double judge(double value);
  double doubted(double value);
  void judge_opening();

  bool steadfast_ = false;
  Index run_ = 0;
  Range range_;
  Range epoch_;
  Range trusted_;  // the opening without its wild value, if it had one
  std::array<double, kOpening> opening_{};
  Index seen_ = 0;
  bool misled_ = false;
  double suspect_ = 0;  // the excess of the last wild value
  Index suspect_seen_ = 0;
  Index suspect_gap_ = 0;  // values between it and the one before
  Index repeats_ = 0;
  Index cut_seen_ = 0;  // when a far value last came, and on which side
  bool cut_above_ = false;
};

}  // namespace analogon
