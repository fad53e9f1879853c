// A regular calendar: how many periods lie between two times, and which time comes next.
#pragma once

#include <cstdint>
#include <vector>

#include "analogon/support/archive.hpp"
#include "analogon/time/lattice.hpp"

namespace analogon {

// Microseconds since 1970, or the user's own integers. The two differ only in a time zone.
struct Timestamp {
  Index instant = 0;
  Index local_time = 0;  // the reading of the local clock

  Index offset() const { return local_time - instant; }
};

inline constexpr Index kLatestDate = 9'000'000 * kDay;  // either side of 1970
inline constexpr Index kLargestTime = 4'000'000'000'000'000'000;

constexpr Index day_of(Index local_time) { return floor_divide(local_time, kDay); }
constexpr Index time_of_day(Index local_time) { return local_time - day_of(local_time) * kDay; }

// Days are counted from 1970-01-01, a Thursday.
constexpr Index week_of(Index day) { return floor_divide(day + 3, 7); }
constexpr Index weekday_of(Index day) { return day + 3 - 7 * week_of(day); }  // Monday is 0
constexpr bool is_weekend(Index day) { return weekday_of(day) >= 5; }

Index month_of(Index day);
Index day_of_month(Index day);

// The day of a month that `anchor` picks: 1 to 31, cut to the month's length, or one of these.
inline constexpr Index kFirstBusinessDay = -1;
inline constexpr Index kLastBusinessDay = -2;
Index anchored_day(Index month, Index anchor);

inline constexpr unsigned kEveryDay = 0b111'1111;
inline constexpr unsigned kWeekdays = 0b001'1111;

struct Frequency {
  enum class Unit : std::uint8_t { none, ticks, months };

  Unit unit = Unit::none;
  Index step = 1;
  Index anchor = 1;           // of months
  unsigned week = kEveryDay;  // the days that have periods: a bit each, from Monday
  Index opening = 0;          // each day has periods from this time of day,
  Index length = kDay;        // for this long
  bool absolute = false;      // whether steps ignore a change of daylight saving
  Lattice lattice = {};

  // 0 if either time is off the calendar.
  Index periods(Timestamp from, Timestamp to) const;

  bool on_local_clock() const { return !absolute; }
  bool whole_days() const { return unit == Unit::months || step % kDay == 0; }
  bool closes() const { return week != kEveryDay || length < kDay; }

  // Whether a day, a week and a year have the same periods under both.
  bool counts_like(const Frequency& other) const;
  double mean_period() const;  // closed time included

  // The time `count` periods later: a local time if on_local_clock(), and otherwise an instant.
  Index after(Timestamp from, Index count) const;

  // The periods from `from` to `to` on the local clock, to the nearest; negative if `to` is
  // earlier.
  Index nearest_periods(Index from_local, Index to_local) const;
  // The local time `count` periods later, or earlier.
  Index local_time_after(Index local_time, Index count) const;

  // Periods in a day, a week and a year, however many the year has, whole or not.
  std::vector<double> cycles() const;
  Index week_periods() const;  // 0 unless a day is a whole number of periods

  bool operator==(const Frequency&) const = default;
  void serialize(const Archive& archive);  // of dates

  // Periods in a day, a week and a year, where those are useful seasons.
  std::vector<Index> seasons() const;

 private:
  Index open_time(Index local_time) const;
};

}  // namespace analogon
