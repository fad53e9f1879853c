// The evenly spaced readings of a clock that times with jitter stay close to.
#pragma once

#include <algorithm>
#include <span>

#include "analogon/support/numbers.hpp"

namespace analogon {

inline constexpr Index kSecond = 1'000'000;
inline constexpr Index kMinute = 60 * kSecond;
inline constexpr Index kHour = 60 * kMinute;
inline constexpr Index kDay = 24 * kHour;

constexpr Index floor_divide(Index a, Index b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr Index floor_modulo(Index a, Index b) { return a - floor_divide(a, b) * b; }

// How far `value` is past the nearest multiple of `unit`; negative if it is short of it.
constexpr Index past_nearest(Index value, Index unit) {
  return floor_modulo(value + unit / 2, unit) - unit / 2;
}

struct Lattice {
  static constexpr Index kMostJitter = 5 * kMinute;

  Index grain = 1;  // with 1, every time is exact
  Index phase = 0;

  // The coarsest that seven in eight of these local times are close to. The latest comes first.
  static Lattice through(std::span<const Index> local_times);

  // Days that were counted in another time zone move by an hour when either changes its clocks.
  Index slack() const {
    return grain == kDay ? kHour + kMostJitter : std::min(grain / 6, kMostJitter);
  }

  // The nearest point if that is close, and otherwise the time itself.
  Index snapped(Index local_time) const {
    if (grain == 1) return local_time;
    const Index past = past_nearest(local_time - phase, grain);
    return -slack() <= past && past <= slack() ? local_time - past : local_time;
  }

  bool operator==(const Lattice&) const = default;
};

}  // namespace analogon
