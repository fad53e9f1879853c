#include "analogon/time/frequency.hpp"

#include <algorithm>
#include <array>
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

// The time for which the calendar has been open. A closed time counts as the last period before it.
Index Frequency::open_time(Index local_time) const {
  const Index day = day_of(local_time);
  const Index days =
      std::popcount(week) * week_of(day) + std::popcount(week & ((2U << weekday_of(day)) - 1)) - 1;
  const Index time = time_of_day(local_time) - opening;
  const bool closed_day = (week >> weekday_of(day) & 1U) == 0;
  if (closes() && (closed_day || time >= length)) {
    return (days + 1) * length - step + (length < kDay ? 0 : time % step);
  }
  return days * length + (time < 0 ? -step : time);
}

Index Frequency::periods(Timestamp from, Timestamp to) const {
  if (unit == Unit::none) return 0;
  const Index start = lattice.snapped(from.local_time);
  const Index end = lattice.snapped(to.local_time);
  if (unit == Unit::months)
    return whole_steps(month_of(day_of(end)) - month_of(day_of(start)), step);
  if (closes()) return whole_steps(open_time(end) - open_time(start), step);
  const Index elapsed = whole_steps(end - start - (to.offset() - from.offset()), step);
  return elapsed > 0 ? elapsed : whole_steps(end - start, step);
}

bool Frequency::counts_like(const Frequency& other) const {
  return unit == other.unit && step == other.step && length == other.length &&
         std::popcount(week) == std::popcount(other.week);
}

double Frequency::mean_period() const {
  constexpr double kMonth = 365.2425 / 12 * kDay;
  const double stretch = 7.0 * kDay / static_cast<double>(std::popcount(week) * length);
  return static_cast<double>(step) * (unit == Unit::months ? kMonth : stretch);
}

Index Frequency::after(Timestamp from, Index count) const {
  const double reach = static_cast<double>(count) * step;
  require(unit == Unit::months ? reach < 60'000 : reach < (closes() ? 7e5 * length : 4e18),
          "the time ", count, " periods ahead is past the end of the calendar; ask for fewer");
  return local_time_after(from.local_time, count) - (absolute ? from.offset() : 0);
}

Index Frequency::nearest_periods(Index from_local, Index to_local) const {
  const Index span = unit == Unit::months
                         ? month_of(day_of(to_local)) - month_of(day_of(from_local))
                         : open_time(to_local) - open_time(from_local);
  return floor_divide(span + step / 2, step);
}

Index Frequency::local_time_after(Index local_time, Index count) const {
  if (unit == Unit::months) {
    constexpr Index kLatestMonth = 12 * Index{32'000};  // civil dates end soon after
    const Index month =
        std::clamp(month_of(day_of(local_time)) + count * step, -kLatestMonth, kLatestMonth);
    return anchored_day(month, anchor) * kDay + time_of_day(local_time);
  }
  if (!closes()) return local_time + count * step;
  const Index time = open_time(local_time) + count * step;
  const Index days = floor_divide(time, length);
  const Index weeks = floor_divide(days, std::popcount(week));
  unsigned later = week;
  for (Index passed = weeks * std::popcount(week); passed < days; ++passed) later &= later - 1;
  const Index day = 7 * weeks - 3 + std::countr_zero(later);
  return day * kDay + opening + time - days * length;
}

std::vector<Index> Frequency::seasons() const {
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

Index Frequency::week_periods() const {
  return unit == Unit::ticks ? std::popcount(week) * whole_steps(length, step) : 0;
}

std::vector<double> Frequency::cycles() const {
  constexpr double kWeeksInYear = 365.2425 / 7;
  const std::vector<Index> whole = seasons();
  std::vector<double> found(whole.begin(), whole.end());
  if (unit != Unit::ticks) return found;
  const double year =
      kWeeksInYear * static_cast<double>(std::popcount(week) * length) / static_cast<double>(step);
  std::erase_if(found, [&](double season) { return season > 0.9 * year; });
  if (year >= 2) found.push_back(year);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

void Frequency::serialize(const Archive& archive) {
  std::array<Index, 9> numbers{
      static_cast<Index>(unit), step,          anchor,       week, opening, length,
      absolute ? 1 : 0,         lattice.grain, lattice.phase};
  archive.fixed("cadence", numbers);
  const auto within = [&](std::size_t i, Index least, Index most) {
    return least <= numbers[i] && numbers[i] <= most;
  };
  archive.check(within(0, 0, 2) && within(1, 1, numbers[0] == 2 ? 600'000 : 2 * kLatestDate) &&
                    within(2, kLastBusinessDay, 31) && within(3, 1, kEveryDay) &&
                    within(4, 0, kDay - 1) && within(5, 1, kDay) && within(6, 0, 1) &&
                    within(7, 1, kDay) && within(8, 0, numbers[7] - 1),
                "cadence");
  *this = {static_cast<Unit>(numbers[0]),
           numbers[1],
           numbers[2],
           static_cast<unsigned>(numbers[3]),
           numbers[4],
           numbers[5],
           numbers[6] == 1,
           {numbers[7], numbers[8]}};
  archive.check(closes() ? unit == Unit::ticks && length % step == 0 : opening == 0, "cadence");
}

}  // namespace analogon
