#include "analogon/time/diary.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace analogon {
namespace {

constexpr Index kDaysForHours = 15;

using Days = std::vector<Diary::Day>;  // the latest first

// A bit for each day of the week, from Monday.
struct Week {
  unsigned held = 0;
  unsigned absent = 0;  // not those before the first day or after the latest
};

// The latest first. A week without any time says nothing about which days are open.
std::vector<Week> weeks_of(const Days& days) {
  std::vector<Week> weeks;
  weeks.reserve(days.size());
  Index present = 0;
  for (const auto& [first, last] : days) {
    const Index day = day_of(first);
    if (weeks.empty() || week_of(day) != present) weeks.push_back({0, kEveryDay});
    present = week_of(day);
    weeks.back().held |= 1U << weekday_of(day);
    weeks.back().absent &= ~weeks.back().held;
  }
  weeks.front().absent &= std::bit_floor(weeks.front().held) - 1;
  weeks.back().absent &= kEveryDay << std::countr_zero(weeks.back().held);
  return weeks;
}

// The run of absences that is too long to be chance.
Index weeks_to_close(const std::vector<Week>& weeks) {
  constexpr double kUnlikely = 5e-4;
  double lapsed = 0;
  double followed = 1;
  for (std::size_t i = 1; i < weeks.size(); ++i) {
    lapsed += std::popcount(weeks[i].held & weeks[i - 1].absent);
    followed += std::popcount(weeks[i].held);
  }
  const double rate = lapsed / followed;
  Index run = 3;
  double chance = rate * rate * rate;
  for (; chance > kUnlikely && run <= std::ssize(weeks); ++run) chance *= rate;
  return run;
}

// Friday and Saturday are the weekend in some countries, and in UTC for midnights east of it.
unsigned likely_weekend(const std::vector<Week>& weeks) {
  for (const unsigned weekend : {0b110'0000U, 0b011'0000U}) {
    int lead = 0;
    unsigned absent = 0;
    for (const Week& week : weeks) {
      lead += std::popcount(week.absent & weekend) - std::popcount(week.held & weekend);
      absent |= week.absent & weekend;
    }
    if (lead > 0 && absent == weekend) return weekend;
  }
  return 0;
}

unsigned open_days(const Days& days) {
  constexpr Index kWeeksToOpen = 2;
  const std::vector<Week> weeks = weeks_of(days);
  const Index to_close = weeks_to_close(weeks);
  unsigned open = kEveryDay & ~likely_weekend(weeks);
  for (unsigned day = 1; day < kEveryDay; day <<= 1U) {
    Index held = 0;
    Index absent = 0;
    for (const Week& week : weeks) {
      held = (week.held & day) != 0 ? held + 1 : 0;
      absent = (week.absent & day) != 0 ? absent + 1 : 0;
      if (held == kWeeksToOpen) open |= day;
      if (absent == to_close) open &= ~day;
      if (held == kWeeksToOpen || absent == to_close) break;
    }
  }
  return open == 0 ? kEveryDay : open;
}

// The time of day at which the days open or close, from theirs, the latest first.
template <class Further>
Index usual_bound(std::vector<Index> times, Further further) {
  constexpr Index kNewHabit = 3;  // days
  constexpr Index kOldHabit = 4;
  if (std::ssize(times) < kOldHabit) return std::ranges::min(times, further);
  const Index usual =
      std::clamp(times[2], std::min(times[0], times[1]), std::max(times[0], times[1]));
  Index kept = 0;
  Index others = 0;
  for (Index i = 0; i < std::ssize(times); ++i) {
    kept += times[i] == usual ? 1 : 0;
    others = times[i] == usual ? 0 : others + 1;
    if (kept >= kNewHabit && others == kOldHabit) times.resize(i + 1 - others);
  }
  times.resize(std::min(std::ssize(times), kDaysForHours));
  std::ranges::nth_element(times, times.begin() + 1, further);
  return times[1];
}

}  // namespace

void Diary::observe(Index local_time) {
  if (count_ == 0 || day_of(local_time) > day_of(recent(0).first))
    ring_[count_++ % kDays] = {local_time, local_time};
  Day& day = ring_[(count_ - 1) % kDays];
  day.last = std::max(day.last, local_time);
}

// Snapping can move a time across midnight, so the days are gathered anew.
Days Diary::days_on(const Frequency& frequency) const {
  Days days;
  days.reserve(size() + 1);
  const auto add = [&](Index local_time) {
    if (days.empty() || day_of(local_time) < day_of(days.back().last))
      days.push_back({local_time, local_time});
    if (day_of(local_time) == day_of(days.back().last)) days.back().first = local_time;
  };
  for (Index back = 0; back < size(); ++back) {
    const Day day = recent(back);
    // The days before a long pause say nothing of the present week.
    if (back > 0 && recent(back - 1).first - day.last > kDays * kDay) break;
    const Index last = frequency.lattice.snapped(day.last);
    add(last);
    if (day.first == day.last) continue;
    const Index first = frequency.lattice.snapped(day.first);
    if (day_of(first) < day_of(last)) add(std::max(first, last - frequency.step));
    add(first);
  }
  return days;
}

void Diary::fill_in(Frequency& frequency) const {
  const Days days = days_on(frequency);
  if (days.size() < 2) return;
  frequency.week = open_days(days);
  if (frequency.step == kDay) return;
  std::vector<Index> firsts, lasts;
  for (Index back = 0; back < std::min(std::ssize(days), 2 * kDaysForHours); ++back) {
    firsts.push_back(time_of_day(days[back].first));
    // The latest day may not be over, so it counts only while there are few.
    if (back > 0 || days.size() < 4) lasts.push_back(time_of_day(days[back].last));
  }
  const Index opening = usual_bound(std::move(firsts), std::less{});
  const Index length = usual_bound(std::move(lasts), std::greater{}) - opening + frequency.step;
  if (length > 0 && length % frequency.step == 0 &&
      kDay - length >= std::max(4 * kHour, 3 * frequency.step)) {
    frequency.opening = opening;
    frequency.length = length;
  }
}

void Diary::serialize(const Archive& archive) {
  std::vector<Index> local_times;
  for (Index back = size() - 1; back >= 0; --back) {
    local_times.insert(local_times.end(), {recent(back).first, recent(back).last});
  }
  archive.growing("days", local_times);
  if (!archive.loading()) return;
  *this = {};
  for (const Index local_time : local_times) {
    archive.check(-kLatestDate - kDay <= local_time && local_time <= kLatestDate + kDay, "days");
    observe(local_time);
  }
}

}  // namespace analogon
