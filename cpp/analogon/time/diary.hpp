// The first and last local time of each recent day that had any, which show the present working
// week and opening hours.
//
// A day of the week opens once it has had times in two weeks running. It closes after three weeks
// without, or after more where days are often absent. Until then a weekend is closed if most of its
// days have passed without a time. The hours are those reached on two of the last fifteen days,
// unless three days have since kept to others.
#pragma once

#include <array>
#include <vector>

#include "analogon/support/archive.hpp"
#include "analogon/time/frequency.hpp"

namespace analogon {

class Diary {
 public:
  void observe(Index local_time);

  // Sets the open days and hours of a frequency whose step divides a day.
  void fill_in(Frequency& frequency) const;

  void serialize(const Archive& archive);

  struct Day {
    Index first;
    Index last;
  };

 private:
  static constexpr Index kDays = 96;

  Day recent(Index back) const { return ring_[(count_ - 1 - back) % kDays]; }
  Index size() const { return std::min(count_, kDays); }
  std::vector<Day> days_on(const Frequency& frequency) const;

  std::array<Day, kDays> ring_{};
  Index count_ = 0;
};

}  // namespace analogon
