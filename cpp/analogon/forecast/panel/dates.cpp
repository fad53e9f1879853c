#include "analogon/forecast/panel/dates.hpp"

#include <numeric>

#include "analogon/forecast/prior/situation.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/support/random.hpp"

namespace analogon::panel {
namespace {

bool has_times(const Dates& dates, std::span<const Index> instants,
               std::span<const Index> local_times) {
  if (dates.size() != std::ssize(instants)) return false;
  for (Index i = 0; i < dates.size(); ++i) {
    const Timestamp timestamp = dates.timeline.timestamp(i);
    if (timestamp.instant != instants[i] || timestamp.local_time != local_times[i]) return false;
  }
  return true;
}

// How many of the times come before a silence ten times as long as any earlier one.
Index before_slips(const std::vector<Index>& instants) {
  constexpr Index kLeastTimes = 30;
  constexpr Index kMostSlips = 3;
  const Index count = std::ssize(instants);
  Index longest = 0;
  for (Index i = 1; i < count; ++i) {
    const Index pause = instants[i] - instants[i - 1];
    if (i >= std::max(kLeastTimes, count - kMostSlips) && pause / 10 > longest &&
        pause / kLeastTimes > (instants[i - 1] - instants[0]) / i)
      return i;
    longest = std::max(longest, pause);
  }
  return count;
}

template <class Value>
Index common_step(std::span<const Index> times, const Value& value) {
  Index step = 0;
  for (const Index time : times) step = std::gcd(step, value(time) - value(times[0]));
  return step;
}

}  // namespace

DateBook::Found DateBook::find(std::span<const Index> instants,
                               std::span<const Index> local_times) {
  std::uint64_t hash = 0;
  for (const Index instant : instants)
    hash += Random::scramble(static_cast<std::uint64_t>(instant));
  const auto look_up = [&]() -> std::shared_ptr<const Dates> {
    for (auto [entry, end] = known_.equal_range(hash); entry != end; ++entry) {
      if (has_times(*entry->second, instants, local_times)) return entry->second;
    }
    return nullptr;
  };
  {
    const std::scoped_lock lock(mutex_);
    if (auto found = look_up()) return {std::move(found)};
  }
  auto made = std::make_shared<Dates>();
  std::vector<Index> rows(instants.size());
  made->timeline.expect(dates_);
  made->timeline.plan(instants, local_times, {}, rows);
  if (rows.back() == Timeline::kTooFar)
    return {nullptr, std::ranges::find(rows, Timeline::kTooFar) - rows.begin()};
  made->timeline.commit({0, rows.back() + 1});
  made->almanac = Almanac(made->timeline, made->rows() - prior::kLongestContext);
  made->frequency = made->timeline.calendar().likely();
  const std::scoped_lock lock(mutex_);
  if (auto found = look_up()) return {std::move(found)};
  known_.emplace(hash, made);
  return {std::move(made)};
}

Periods periods_through(const Times& times, bool dates) {
  constexpr Index kMostPerTime = 400;
  const Calendar range(dates);
  for (Index i = 0; i < times.size(); ++i) {
    require(range.admits({times.instants[i], times.local_times[i]}), About{"time"},
            "holds a value out of range; give dates within 24,000 years of 1970");
  }
  const Index count = before_slips(times.instants);
  const auto local_times = std::span(times.local_times).first(count);
  const auto instants = std::span(times.instants).first(count);
  if (count < 2) return {{instants.begin(), instants.end()}};
  const auto plain = [](Index time) { return time; };
  const bool whole_days = dates && common_step(local_times, plain) % kDay == 0;
  const std::span<const Index> given = whole_days ? local_times : instants;
  Frequency frequency{.unit = Frequency::Unit::ticks,
                      .step = std::max<Index>(common_step(given, plain), 1)};
  for (const Index anchor : {Index{31}, whole_days ? day_of_month(day_of(local_times[0])) : 1}) {
    const auto anchored = [&](Index local_time) {
      return anchored_day(month_of(day_of(local_time)), anchor) == day_of(local_time);
    };
    if (!whole_days || !std::ranges::all_of(local_times, anchored)) continue;
    const Index months =
        common_step(local_times, [](Index local_time) { return month_of(day_of(local_time)); });
    frequency = {
        .unit = Frequency::Unit::months, .step = std::max<Index>(months, 1), .anchor = anchor};
    break;
  }
  const Index periods = frequency.nearest_periods(given.front(), given.back());
  require(
      periods / kMostPerTime <= count, About{"absent"}, "is 'zero', which would fill ", periods,
      " periods among ", count,
      " distinct times; round the times to a period, such as the day, and sum the rows of each");
  Periods found{std::vector<Index>(periods + 1), whole_days};
  for (Index i = 0; i <= periods; ++i) found.times[i] = frequency.local_time_after(given[0], i);
  return found;
}

}  // namespace analogon::panel
