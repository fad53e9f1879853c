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

// The latest few stamps without their jitter, and the cadence that they show.
class Calendar::Window {
 public:
  Window(const Calendar& calendar, Index intervals) : calendar_(calendar), intervals_(intervals) {
    for (Index back = 0; back <= intervals; ++back) walls_[back] = calendar.recent(back).wall;
    const auto walls = std::span(walls_).first(intervals + 1);
    if (calendar.dates_) lattice_ = Lattice::through(walls);
    for (Index& wall : walls) wall = lattice_.snapped(wall);
  }

  // One under which at least `needed` of the intervals are single periods.
  Cadence cadence(Index needed) const;

  // How many of the latest `count` times came just when the cadence had them due.
  Index foreseen(const Cadence& cadence, Index count) const;

 private:
  Index interval(Index back) const { return walls_[back] - walls_[back + 1]; }
  Index periods(const Cadence& cadence, Index back) const {
    return cadence.periods(calendar_.recent(back + 1), calendar_.recent(back));
  }
  bool fits(const Cadence& cadence, Index needed) const;
  bool drifts(const Cadence& cadence) const;
  Cadence monthly() const;
  Cadence fixed(Index step) const;

  const Calendar& calendar_;
  Index intervals_;
  std::array<Index, kRing> walls_{};  // the latest first
  Lattice lattice_;
};

bool Calendar::admits(Stamp stamp) const {
  const Index limit = dates_ ? kLatestDate : kLargestTime;
  const Index shift = dates_ ? kDay : 0;
  return -limit <= stamp.instant && stamp.instant <= limit && stamp.instant - shift <= stamp.wall &&
         stamp.wall <= stamp.instant + shift;
}

void Calendar::observe(Stamp stamp) {
  if (empty()) {
    first_ = stamp.instant;
  } else {
    shortest_ = std::min(shortest_, stamp.instant - last().instant);
    if (stamp.offset() != last().offset()) note_change_of_clocks(stamp);
  }
  if (dates_) diary_.observe(stamp.wall);
  if (count_ == std::ssize(ring_)) {
    std::copy(ring_.begin() + kRing, ring_.end(), ring_.begin());
    count_ = kRing;
  }
  ring_[count_++] = stamp;
}

// Steps of an hour or less suit both clocks, and so tell nothing.
void Calendar::note_change_of_clocks(Stamp stamp) {
  const Cadence cadence = likely();
  if (cadence.unit == Cadence::Unit::none) return;
  const Index unit = cadence.whole_days() ? kDay : std::gcd(cadence.step, kDay);
  const Index lead = std::abs(past_nearest(stamp.instant - last().instant, unit)) -
                     std::abs(past_nearest(stamp.wall - last().wall, unit));
  if (std::abs(lead) > 2 * Lattice::kMostJitter) followed_ = lead > 0 ? 1 : -1;
}

bool Calendar::follows_instants(const Cadence& cadence) const {
  if (cadence.whole_days()) return followed_ < 0;
  return !cadence.closes() && (followed_ <= 0 || cadence.step <= kHour);
}

// A time between two periods is a stray, unless the next one keeps step with it.
Stamp Calendar::present(const Cadence& cadence) const {
  Index wall = cadence.lattice.snapped(last().wall);
  if (dates_ && intervals() > 2 && cadence.unit == Cadence::Unit::ticks && cadence.step <= kDay &&
      cadence.periods(recent(1), last()) == 0 && cadence.periods(recent(2), recent(1)) > 0) {
    const Index before = cadence.lattice.snapped(recent(1).wall);
    const Index periods = cadence.nearest_periods(before, wall);
    wall =
        cadence.wall_after(before, periods - (cadence.wall_after(before, periods) > wall ? 1 : 0));
  }
  return {wall - last().offset(), wall};
}

Index Calendar::last_interval() const {
  // Two periods take about twice the shortest interval at least, so most rows need no inference.
  if (count_ < 2 || recent(0).instant - recent(1).instant - shortest_ <= shortest_ / 4) return 1;
  if (!dates_ && carries(recent(1).instant, recent(0).instant)) return 1;
  return std::max<Index>(established().periods(recent(1), recent(0)), 1);
}

// Whole numbers that spell dates, such as 202412, cannot be counted on.
Cadence Calendar::likely() const {
  for (Index back = 0; !dates_ && back < intervals(); ++back) {
    const Index from = recent(back + 1).instant;
    const Index to = recent(back).instant;
    if (to - from > 1 && carries(from, to)) return {};
  }
  return infer(1);
}

bool Calendar::Window::fits(const Cadence& cadence, Index needed) const {
  Index single = 0;
  for (Index back = 0; single < needed && single + intervals_ - back >= needed; ++back) {
    const bool plain = cadence.unit == Cadence::Unit::ticks && interval(back) == cadence.step;
    single += plain || periods(cadence, back) == 1 ? 1 : 0;
  }
  return single >= needed;
}

Index Calendar::Window::foreseen(const Cadence& cadence, Index count) const {
  Index hits = 0;
  for (Index back = 0; back < count; ++back) {
    const bool single = periods(cadence, back) == 1;
    hits += single && cadence.wall_after(walls_[back + 1], 1) == walls_[back] ? 1 : 0;
  }
  return hits;
}

// Three quarters of the stamps must fall on the same day of their months.
Cadence Calendar::Window::monthly() const {
  const Index stamps = intervals_ + 1;
  std::array<Index, kRing> days{}, months{};
  Index highest = 1;
  for (Index back = 0; back < stamps; ++back) {
    days[back] = day_of(walls_[back]);
    months[back] = month_of(days[back]);
    highest = std::max(highest, day_of_month(days[back]));
  }
  Cadence best{.lattice = lattice_};
  Index most = 0;
  const Index usual = majority(stamps, [&](Index back) { return day_of_month(days[back]); });
  for (const Index anchor : {Index{31}, highest, usual, kFirstBusinessDay, kLastBusinessDay}) {
    Index hits = 0;
    for (Index i = 0; i < stamps; ++i) hits += anchored_day(months[i], anchor) == days[i] ? 1 : 0;
    if (hits > most) best.anchor = anchor;
    most = std::max(most, hits);
    if (most == stamps) break;
  }
  best.step = majority(intervals_, [&](Index back) { return months[back] - months[back + 1]; });
  if (best.step > 0 && 4 * most >= 3 * stamps) best.unit = Cadence::Unit::months;
  return best;
}

Cadence Calendar::Window::fixed(Index step) const {
  Cadence cadence{.unit = Cadence::Unit::ticks, .step = step, .lattice = lattice_};
  if (calendar_.dates_ && kDay % step == 0) calendar_.diary_.fill_in(cadence);
  return cadence;
}

// The 1st and 15th of each month are mostly two weeks apart, and third Fridays four, but such steps
// would soon lead to other dates. One stray time spoils two intervals.
bool Calendar::Window::drifts(const Cadence& cadence) const {
  if (!calendar_.dates_ || cadence.step < 7 * kDay) return false;
  Index uneven = 0;
  for (Index back = 0; back < intervals_; ++back) uneven += periods(cadence, back) == 0 ? 1 : 0;
  return uneven > 2 && 4 * uneven > intervals_;
}

Cadence Calendar::Window::cadence(Index needed) const {
  const Index usual = majority(intervals_, [&](Index back) { return interval(back); });
  if (calendar_.dates_ && usual >= 25 * kDay) {
    const Cadence months = monthly();
    if (months.unit != Cadence::Unit::none && fits(months, needed)) return months;
  }
  // Mondays, Wednesdays and Fridays are mostly two days apart.
  if (calendar_.dates_ && usual > kDay && usual % kDay == 0 && usual < 7 * kDay) {
    const Cadence days = fixed(kDay);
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
    const Cadence steps = fixed(step);
    if (drifts(steps) || !fits(steps, needed)) continue;
    return step == kDay && std::has_single_bit(steps.week) ? fixed(7 * kDay) : steps;
  }
  return {};
}

// Whether most of the latest intervals are alike. It spares irregular times a vain search.
bool Calendar::settling() const {
  std::array<Index, kFewest> spans{};
  for (Index back = 0; back < kFewest; ++back)
    spans[back] = recent(back).wall - recent(back + 1).wall;
  std::ranges::sort(spans);
  const Index middle = spans[kFewest / 2];
  const auto alike = [&](Index span) { return std::abs(span - middle) <= middle / 8; };
  return 2 * std::ranges::count_if(spans, alike) > kFewest;
}

Cadence Calendar::recent_cadence(Index evidence) const {
  constexpr Index kWatched = 6;  // times, of which a cadence in force foresees at least two
  const Window all(*this, intervals());
  const Cadence usual = all.cadence(std::max(evidence, intervals() / 2 + 1));
  if (intervals() < kWatched) return usual;
  if (usual.unit != Cadence::Unit::none && all.foreseen(usual, kWatched) >= 2) return usual;
  if (!settling()) return usual;
  for (const Index latest : {Index{32}, Index{16}, Index{8}, kFewest}) {
    if (latest >= intervals()) continue;
    const Window window(*this, latest);
    const Cadence newer = window.cadence(latest - latest / 8);
    if (newer.unit != Cadence::Unit::none && 2 * window.foreseen(newer, kFewest) > kFewest)
      return newer;
  }
  return usual;
}

Cadence Calendar::infer(Index evidence) const {
  if (intervals() < evidence) return {};
  Cadence cadence = recent_cadence(evidence);
  if (cadence.unit != Cadence::Unit::none) cadence.absolute = follows_instants(cadence);
  return cadence;
}

void Calendar::serialize(const Archive& archive, std::span<const Stamp> kept) {
  std::vector<Index> instants, walls;
  for (Index back = intervals(); back >= 0; --back) {
    instants.push_back(recent(back).instant);
    walls.push_back(recent(back).wall);
  }
  archive.growing("instants", instants);
  walls.resize(instants.size());
  archive.fixed("walls", walls);
  const Archive habits = archive.scope("habits");
  if (habits.vacant() && !instants.empty()) {
    for (const Stamp stamp : kept) {
      if (stamp.instant < instants[0]) observe(stamp);
    }
  }
  for (Index i = 0; archive.loading() && i < std::ssize(instants); ++i) {
    const Stamp stamp{instants[i], walls[i]};
    archive.check(admits(stamp) && (empty() || stamp.instant > last().instant), "instants");
    observe(stamp);
  }
  archive.value("shortest", shortest_, 1, 2 * kLargestTime);
  if (habits.vacant()) return;
  habits.value("first", first_, -kLargestTime, first_);
  habits.value("followed", followed_, -1, 1);
  diary_.serialize(habits);
}

}  // namespace analogon
