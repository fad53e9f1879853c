#include "analogon/time/calendar.hpp"

#include <algorithm>
#include <bit>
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

bool Calendar::admits(Stamp stamp) const {
  const Index limit = dates_ ? kLatestDate : kLargestTime;
  const Index shift = dates_ ? kDay : 0;
  return -limit <= stamp.instant && stamp.instant <= limit && stamp.instant - shift <= stamp.wall &&
         stamp.wall <= stamp.instant + shift;
}

void Calendar::observe(Stamp stamp) {
  if (!empty()) shortest_ = std::min(shortest_, stamp.instant - last().instant);
  if (dates_) {
    const Index day = day_of(stamp.wall);
    if (empty() || day != day_of(last().wall)) {
      ++days_[weekday_of(day)];
      weekend_passed_ |= !empty() && week_of(day) != week_of(day_of(last().wall));
    }
    earliest_ = std::min(earliest_, time_of_day(stamp.wall));
    latest_ = std::max(latest_, time_of_day(stamp.wall));
  }
  if (count_ == std::ssize(ring_)) {
    std::copy(ring_.begin() + kRing, ring_.end(), ring_.begin());
    count_ = kRing;
  }
  ring_[count_++] = stamp;
}

Index Calendar::last_interval() const {
  if (count_ < 2 || recent(0).instant - recent(1).instant == shortest_) return 1;
  if (!dates_ && carries(recent(1).instant, recent(0).instant)) return 1;
  return std::max<Index>(established().periods(recent(1), recent(0)), 1);
}

// Whole numbers that spell dates, such as 202412, cannot be counted on.
Cadence Calendar::likely() const {
  for (Index back = 0; !dates_ && back < intervals(); ++back) {
    const Index from = recent(back + 1).instant;
    if (interval(back) > 1 && carries(from, recent(back).instant)) return {};
  }
  return infer(1);
}

bool Calendar::fits(const Cadence& cadence, Index evidence) const {
  Index single = 0;
  for (Index back = 0; back < intervals(); ++back) {
    const bool plain = cadence.unit == Cadence::Unit::ticks && interval(back) == cadence.step;
    single += plain || cadence.periods(recent(back + 1), recent(back)) == 1 ? 1 : 0;
    if (single >= evidence && 2 * single > intervals()) return true;
  }
  return false;
}

// Three quarters of the stamps must fall on the same day of their months.
Cadence Calendar::monthly() const {
  const Index stamps = intervals() + 1;
  std::array<Index, kRing> days{}, months{};
  Index highest = 1;
  for (Index back = 0; back < stamps; ++back) {
    days[back] = day_of(recent(back).wall);
    months[back] = month_of(days[back]);
    highest = std::max(highest, day_of_month(days[back]));
  }
  Cadence best;
  Index most = 0;
  const Index usual = majority(stamps, [&](Index back) { return day_of_month(days[back]); });
  for (const Index anchor : {Index{31}, highest, usual, kFirstBusinessDay, kLastBusinessDay}) {
    Index hits = 0;
    for (Index i = 0; i < stamps; ++i) hits += anchored_day(months[i], anchor) == days[i] ? 1 : 0;
    if (hits > most) best.anchor = anchor;
    most = std::max(most, hits);
    if (most == stamps) break;
  }
  best.step = majority(intervals(), [&](Index back) { return months[back] - months[back + 1]; });
  if (best.step > 0 && 4 * most >= 3 * stamps) best.unit = Cadence::Unit::months;
  return best;
}

unsigned Calendar::open_days() const {
  const Index most = std::ranges::max(days_);
  if (most < 3) return weekend_passed_ && days_[5] + days_[6] == 0 ? kWeekdays : kEveryDay;
  unsigned open = 0;
  for (std::size_t day = 0; day < days_.size(); ++day)
    open |= (8 * days_[day] > most ? 1U : 0U) << day;
  return open;
}

Cadence Calendar::fixed(Index step) const {
  Cadence cadence{.unit = Cadence::Unit::ticks, .step = step};
  if (!dates_ || kDay % step != 0) return cadence;
  cadence.week = open_days();
  const Index length = latest_ - earliest_ + step;
  if (std::reduce(days_.begin(), days_.end()) > 1 && length % step == 0 &&
      kDay - length >= std::max(4 * kHour, 3 * step)) {
    cadence.opening = earliest_;
    cadence.length = length;
  }
  return cadence;
}

// The 1st and 15th of each month are mostly two weeks apart, and third Fridays four, but such steps
// would soon lead to other dates. One stray time spoils two intervals.
bool Calendar::drifts(Index step) const {
  if (!dates_ || step < 7 * kDay) return false;
  const Cadence cadence = fixed(step);
  Index uneven = 0;
  for (Index back = 0; back < intervals(); ++back) {
    uneven += cadence.periods(recent(back + 1), recent(back)) == 0 ? 1 : 0;
  }
  return uneven > 2 && 4 * uneven > intervals();
}

Cadence Calendar::infer(Index evidence) const {
  if (intervals() < evidence) return {};
  const Index usual = majority(intervals(), [&](Index back) { return interval(back); });
  if (dates_ && usual >= 25 * kDay) {
    const Cadence cadence = monthly();
    if (cadence.unit != Cadence::Unit::none && fits(cadence, evidence)) return cadence;
  }
  // Mondays, Wednesdays and Fridays are mostly two days apart.
  const int open = std::popcount(open_days());
  if (usual > kDay && usual % kDay == 0 && usual < 7 * kDay && 1 < open && open < 5 &&
      fits(fixed(kDay), evidence))
    return fixed(kDay);
  // Closed nights and weekends can leave the step short of a majority; it is then the least.
  Index least = usual;
  for (Index back = 0; back < intervals(); ++back) least = std::min(least, interval(back));
  for (const Index step : {usual, least}) {
    Index exact = 0;
    for (Index back = 0; back < intervals(); ++back) exact += interval(back) == step ? 1 : 0;
    if (step > 0 && !drifts(step) && 3 * exact >= intervals() && fits(fixed(step), evidence))
      return fixed(step);
  }
  return {};
}

void Calendar::serialize(const Archive& archive) {
  std::vector<Index> instants, walls;
  for (Index back = intervals(); back >= 0; --back) {
    instants.push_back(recent(back).instant);
    walls.push_back(recent(back).wall);
  }
  archive.growing("instants", instants);
  walls.resize(instants.size());
  archive.fixed("walls", walls);
  for (Index i = 0; archive.loading() && i < std::ssize(instants); ++i) {
    const Stamp stamp{instants[i], walls[i]};
    archive.check(admits(stamp) && (empty() || stamp.instant > last().instant), "instants");
    observe(stamp);
  }
  archive.value("shortest", shortest_, 1, 2 * kLargestTime);
  archive.fixed("days", days_);
  archive.check(std::ranges::min(days_) >= 0 && std::ranges::max(days_) < Index{1} << 53, "days");
  archive.value("weekend_passed", weekend_passed_);
  archive.value("earliest", earliest_, 0, earliest_);
  archive.value("latest", latest_, latest_, kDay - 1);
}

}  // namespace analogon
