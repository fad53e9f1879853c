#include "analogon/time/cadence.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

std::chrono::year_month_day civil(Index day) {
  return std::chrono::sys_days(std::chrono::days(day));
}

Index first_day(Index month) {
  const Index year = floor_divide(month, 12);
  const auto date =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month - 12 * year + 1) / 1;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

Index whole_steps(Index span, Index step) { return span > 0 && span % step == 0 ? span / step : 0; }

}  // namespace

Index month_of(Index day) {
  const auto date = civil(day);
  return Index{12} * static_cast<int>(date.year()) + static_cast<unsigned>(date.month()) - 1;
}

Index day_of_month(Index day) { return static_cast<unsigned>(civil(day).day()); }

Index anchored_day(Index month, Index anchor) {
  const Index first = first_day(month);
  const Index last = first_day(month + 1) - 1;
  if (anchor == kFirstBusinessDay) return is_weekend(first) ? first + 7 - weekday_of(first) : first;
  if (anchor == kLastBusinessDay) return is_weekend(last) ? last + 4 - weekday_of(last) : last;
  return std::min(first + anchor - 1, last);
}

// The time for which the calendar has been open. A closed day counts as the open one before it.
Index Cadence::open_time(Index wall) const {
  const Index day = day_of(wall);
  const Index days =
      std::popcount(week) * week_of(day) + std::popcount(week & ((2U << weekday_of(day)) - 1)) - 1;
  return days * length + time_of_day(wall) - opening;
}

Index Cadence::periods(Stamp from, Stamp to) const {
  if (unit == Unit::none) return 0;
  if (unit == Unit::months) {
    return whole_steps(month_of(day_of(to.wall)) - month_of(day_of(from.wall)), step);
  }
  if (closes()) return whole_steps(open_time(to.wall) - open_time(from.wall), step);
  const Index elapsed = whole_steps(to.instant - from.instant, step);
  return elapsed > 0 ? elapsed : whole_steps(to.wall - from.wall, step);
}

Index Cadence::after(Stamp from, Index count) const {
  const double reach = static_cast<double>(count) * step;
  require(unit == Unit::months ? reach < 60'000 : reach < (closes() ? 7e5 * length : 4e18),
          "the time ", count, " periods ahead is past the end of the calendar; ask for fewer");
  if (unit == Unit::months) {
    const Index month = month_of(day_of(from.wall)) + count * step;
    return anchored_day(month, anchor) * kDay + time_of_day(from.wall);
  }
  if (!closes()) return (on_wall() ? from.wall : from.instant) + count * step;
  const Index time = open_time(from.wall) + count * step;
  const Index days = floor_divide(time, length);
  const Index weeks = floor_divide(days, std::popcount(week));
  unsigned later = week;
  for (Index passed = weeks * std::popcount(week); passed < days; ++passed) later &= later - 1;
  const Index day = 7 * weeks - 3 + std::countr_zero(later);
  return day * kDay + opening + time - days * length;
}

std::vector<Index> Cadence::seasons() const {
  std::vector<Index> found;
  const auto add = [&](Index span) {
    if (const Index count = whole_steps(span, step); count > 1) found.push_back(count);
  };
  if (unit == Unit::months) add(12);
  if (unit != Unit::ticks) return found;
  add(length);
  add(std::popcount(week) * length);
  if (step == kDay) found.push_back((365 * std::popcount(week) + 3) / 7);
  if (step % (7 * kDay) == 0) add(364 * kDay);
  return found;
}

}  // namespace analogon
