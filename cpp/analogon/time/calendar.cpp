#include "analogon/time/calendar.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace analogon {
namespace {

// Boyer and Moore's vote: the value that fills more than half of the places, if one does.
template <class ValueAt>
Index majority(Index places, ValueAt value_at) {
  Index candidate = 0;
  Index lead = 0;
  for (Index i = 0; i < places; ++i) {
    const Index value = value_at(i);
    candidate = lead == 0 ? value : candidate;
    lead += value == candidate ? 1 : -1;
  }
  return candidate;
}

// Whether the step is like 202412 to 202501, or 20240131 to 20240201: from the last quarter, month,
// day or week of one year or month to the first of the next.
bool carries(Index from, Index to) {
  constexpr std::array<Index, 8> kLast = {4, 12, 28, 29, 30, 31, 52, 53};
  return from >= 100'000 && from < 100'000'000 && to % 100 == 1 &&
         std::ranges::count(kLast, from % 100) > 0;
}

}  // namespace

// The latest few timestamps without their jitter, and the frequency that they show.
class Calendar::Window {
 public:
  Window(const Calendar& calendar, Index intervals) : calendar_(calendar), intervals_(intervals) {
    for (Index back = 0; back <= intervals; ++back)
      local_times_[back] = calendar.recent(back).local_time;
    const auto local_times = std::span(local_times_).first(intervals + 1);
    if (calendar.dates_) lattice_ = Lattice::through(local_times);
    for (Index& local_time : local_times) local_time = lattice_.snapped(local_time);
  }

  // One under which at least `needed` of the intervals are single periods.
  Frequency frequency(Index needed) const;

  // How many of the latest `count` times came just when the frequency had them due.
  Index foreseen(const Frequency& frequency, Index count) const;

 private:
  Index interval(Index back) const { return local_times_[back] - local_times_[back + 1]; }
  Index periods(const Frequency& frequency, Index back) const {
    return frequency.periods(calendar_.recent(back + 1), calendar_.recent(back));
  }
  bool fits(const Frequency& frequency, Index needed) const;
  bool drifts(const Frequency& frequency) const;
  Frequency monthly() const;
  Frequency fixed(Index step) const;

  const Calendar& calendar_;
  Index intervals_;
  std::array<Index, kRing> local_times_{};  // the latest first
  Lattice lattice_;
};

bool Calendar::admits(Timestamp timestamp) const {
  const Index limit = dates_ ? kLatestDate : kLargestTime;
  const Index shift = dates_ ? kDay : 0;
  return -limit <= timestamp.instant && timestamp.instant <= limit &&
         timestamp.instant - shift <= timestamp.local_time &&
         timestamp.local_time <= timestamp.instant + shift;
}

void Calendar::observe(Timestamp timestamp) {
  if (empty()) {
    first_ = timestamp.instant;
  } else {
    shortest_ = std::min(shortest_, timestamp.instant - last().instant);
    if (timestamp.offset() != last().offset()) note_change_of_clocks(timestamp);
  }
  if (dates_) diary_.observe(timestamp.local_time);
  if (count_ == std::ssize(ring_)) {
    std::copy(ring_.begin() + kRing, ring_.end(), ring_.begin());
    count_ = kRing;
  }
  ring_[count_++] = timestamp;
}

// Steps of an hour or less fit both local time and UTC, so they cannot tell which is followed.
void Calendar::note_change_of_clocks(Timestamp timestamp) {
  const Frequency frequency = likely();
  if (frequency.unit == Frequency::Unit::none) return;
  const Index unit = frequency.whole_days() ? kDay : std::gcd(frequency.step, kDay);
  const Index lead = std::abs(past_nearest(timestamp.instant - last().instant, unit)) -
                     std::abs(past_nearest(timestamp.local_time - last().local_time, unit));
  if (std::abs(lead) > 2 * Lattice::kMostJitter) followed_ = lead > 0 ? 1 : -1;
}

bool Calendar::follows_instants(const Frequency& frequency) const {
  if (frequency.whole_days()) return followed_ < 0;
  return !frequency.closes() && (followed_ <= 0 || frequency.step <= kHour);
}

// A time between two periods is a stray, unless the next one keeps step with it.
Timestamp Calendar::present(const Frequency& frequency) const {
  Index local_time = frequency.lattice.snapped(last().local_time);
  if (dates_ && intervals() > 2 && frequency.unit == Frequency::Unit::ticks &&
      frequency.step <= kDay && frequency.periods(recent(1), last()) == 0 &&
      frequency.periods(recent(2), recent(1)) > 0) {
    const Index before = frequency.lattice.snapped(recent(1).local_time);
    const Index periods = frequency.nearest_periods(before, local_time);
    local_time = frequency.local_time_after(
        before, periods - (frequency.local_time_after(before, periods) > local_time ? 1 : 0));
  }
  return {local_time - last().offset(), local_time};
}

Index Calendar::last_interval() const {
  // Two periods take about twice the shortest interval at least, so most rows need no inference.
  if (count_ < 2 || recent(0).instant - recent(1).instant - shortest_ <= shortest_ / 4) return 1;
  if (!dates_ && carries(recent(1).instant, recent(0).instant)) return 1;
  return std::max<Index>(established().periods(recent(1), recent(0)), 1);
}

// Whole numbers that spell dates, such as 202412, cannot be counted on.
Frequency Calendar::likely() const {
  for (Index back = 0; !dates_ && back < intervals(); ++back) {
    const Index from = recent(back + 1).instant;
    const Index to = recent(back).instant;
    if (to - from > 1 && carries(from, to)) return {};
  }
  return infer(1);
}

bool Calendar::Window::fits(const Frequency& frequency, Index needed) const {
  Index single = 0;
  for (Index back = 0; single < needed && single + intervals_ - back >= needed; ++back) {
    const bool plain = frequency.unit == Frequency::Unit::ticks && interval(back) == frequency.step;
    single += plain || periods(frequency, back) == 1 ? 1 : 0;
  }
  return single >= needed;
}

Index Calendar::Window::foreseen(const Frequency& frequency, Index count) const {
  Index hits = 0;
  for (Index back = 0; back < count; ++back) {
    const bool single = periods(frequency, back) == 1;
    hits += single && frequency.local_time_after(local_times_[back + 1], 1) == local_times_[back]
                ? 1
                : 0;
  }
  return hits;
}

// Three quarters of the timestamps must fall on the same day of their months.
Frequency Calendar::Window::monthly() const {
  const Index timestamps = intervals_ + 1;
  std::array<Index, kRing> days{}, months{};
  Index highest = 1;
  for (Index back = 0; back < timestamps; ++back) {
    days[back] = day_of(local_times_[back]);
    months[back] = month_of(days[back]);
    highest = std::max(highest, day_of_month(days[back]));
  }
  Frequency best{.lattice = lattice_};
  Index most = 0;
  const Index usual = majority(timestamps, [&](Index back) { return day_of_month(days[back]); });
  for (const Index anchor : {Index{31}, highest, usual, kFirstBusinessDay, kLastBusinessDay}) {
    Index hits = 0;
    for (Index i = 0; i < timestamps; ++i)
      hits += anchored_day(months[i], anchor) == days[i] ? 1 : 0;
    if (hits > most) best.anchor = anchor;
    most = std::max(most, hits);
    if (most == timestamps) break;
  }
  best.step = majority(intervals_, [&](Index back) { return months[back] - months[back + 1]; });
  if (best.step > 0 && 4 * most >= 3 * timestamps) best.unit = Frequency::Unit::months;
  return best;
}

Frequency Calendar::Window::fixed(Index step) const {
  Frequency frequency{.unit = Frequency::Unit::ticks, .step = step, .lattice = lattice_};
  if (calendar_.dates_ && kDay % step == 0) calendar_.diary_.fill_in(frequency);
  return frequency;
}

// The 1st and 15th of each month are mostly two weeks apart, and third Fridays four, but such steps
// would soon lead to other dates. One stray time spoils two intervals.
bool Calendar::Window::drifts(const Frequency& frequency) const {
  if (!calendar_.dates_ || frequency.step < 7 * kDay) return false;
  Index uneven = 0;
  for (Index back = 0; back < intervals_; ++back) uneven += periods(frequency, back) == 0 ? 1 : 0;
  return uneven > 2 && 4 * uneven > intervals_;
}

Frequency Calendar::Window::frequency(Index needed) const {
  const Index usual = majority(intervals_, [&](Index back) { return interval(back); });
  if (calendar_.dates_ && usual >= 25 * kDay) {
    const Frequency months = monthly();
    if (months.unit != Frequency::Unit::none && fits(months, needed)) return months;
  }
  // Mondays, Wednesdays and Fridays are mostly two days apart.
  if (calendar_.dates_ && usual > kDay && usual % kDay == 0 && usual < 7 * kDay) {
    const Frequency days = fixed(kDay);
    const int open = std::popcount(days.week);
    if (1 < open && open < 5 && fits(days, needed)) return days;
  }
  // Closed nights and weekends can leave the step short of a majority; it is then the least.
  Index least = usual;
  for (Index back = 0; back < intervals_; ++back) least = std::min(least, interval(back));
  for (const Index step : {usual, least}) {
    Index exact = 0;
    for (Index back = 0; back < intervals_; ++back) exact += interval(back) == step ? 1 : 0;
    if (step <= 0 || 3 * exact < intervals_) continue;
    const Frequency steps = fixed(step);
    if (drifts(steps) || !fits(steps, needed)) continue;
    return step == kDay && std::has_single_bit(steps.week) ? fixed(7 * kDay) : steps;
  }
  return {};
}

// Whether most of the latest intervals are alike. It spares irregular times a vain search.
bool Calendar::settling() const {
  std::array<Index, kFewest> spans{};
  for (Index back = 0; back < kFewest; ++back)
    spans[back] = recent(back).local_time - recent(back + 1).local_time;
  std::ranges::sort(spans);
  const Index middle = spans[kFewest / 2];
  const auto alike = [&](Index span) { return std::abs(span - middle) <= middle / 8; };
  return 2 * std::ranges::count_if(spans, alike) > kFewest;
}

Frequency Calendar::recent_frequency(Index evidence) const {
  constexpr Index kWatched = 6;  // times, of which a frequency in force foresees at least two
  const Window all(*this, intervals());
  const Frequency usual = all.frequency(std::max(evidence, intervals() / 2 + 1));
  if (intervals() < kWatched) return usual;
  if (usual.unit != Frequency::Unit::none && all.foreseen(usual, kWatched) >= 2) return usual;
  if (!settling()) return usual;
  for (const Index latest : {Index{32}, Index{16}, Index{8}, kFewest}) {
    if (latest >= intervals()) continue;
    const Window window(*this, latest);
    const Frequency newer = window.frequency(latest - latest / 8);
    if (newer.unit != Frequency::Unit::none && 2 * window.foreseen(newer, kFewest) > kFewest)
      return newer;
  }
  return usual;
}

Frequency Calendar::infer(Index evidence) const {
  if (intervals() < evidence) return {};
  Frequency frequency = recent_frequency(evidence);
  if (frequency.unit != Frequency::Unit::none) frequency.absolute = follows_instants(frequency);
  return frequency;
}

void Calendar::serialize(const Archive& archive, std::span<const Timestamp> kept) {
  std::vector<Index> instants, local_times;
  for (Index back = intervals(); back >= 0; --back) {
    instants.push_back(recent(back).instant);
    local_times.push_back(recent(back).local_time);
  }
  archive.growing("instants", instants);
  local_times.resize(instants.size());
  archive.fixed("walls", local_times);
  const Archive habits = archive.scope("habits");
  if (habits.vacant() && !instants.empty()) {
    for (const Timestamp timestamp : kept) {
      if (timestamp.instant < instants[0]) observe(timestamp);
    }
  }
  for (Index i = 0; archive.loading() && i < std::ssize(instants); ++i) {
    const Timestamp timestamp{instants[i], local_times[i]};
    archive.check(admits(timestamp) && (empty() || timestamp.instant > last().instant), "instants");
    observe(timestamp);
  }
  archive.value("shortest", shortest_, 1, 2 * kLargestTime);
  if (habits.vacant()) return;
  habits.value("first", first_, -kLargestTime, first_);
  habits.value("followed", followed_, -1, 1);
  diary_.serialize(habits);
}

}  // namespace analogon
