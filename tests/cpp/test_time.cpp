#include <doctest.h>

#include <random>

#include "analogon/time/almanac.hpp"

namespace analogon::time_tests {
namespace {

constexpr Index kMonday = 18'631 * kDay;  // 2021-01-04

using Times = std::vector<Index>;

template <class Open>
Times every(Index step, Index first_day, Index end_day, Open open) {
  Times times;
  for (Index local_time = kMonday + first_day * kDay; local_time < kMonday + end_day * kDay;
       local_time += step) {
    if (open(local_time)) times.push_back(local_time);
  }
  return times;
}

bool always(Index /*local_time*/) { return true; }
bool weekday(Index local_time) { return !is_weekend(day_of(local_time)); }
bool office(Index local_time) {
  return weekday(local_time) && time_of_day(local_time) >= 9 * kHour &&
         time_of_day(local_time) < 17 * kHour;
}
bool month_start(Index local_time) { return day_of_month(day_of(local_time)) == 1; }
bool quarter_start(Index local_time) {
  return month_start(local_time) && month_of(day_of(local_time)) % 3 == 0;
}
Index summer(Index time) { return day_of(time - kMonday - 2 * kHour) / 83 % 2 * kHour; }

Times operator+(Times first, const Times& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// It keeps an almanac as a model does.
struct Follower {
  Timeline timeline{true};
  Almanac almanac;
  Index remade = 0;

  Follower(const Times& times, Timestamp (*timestamp_of)(Index)) {
    timeline.expect(true);
    for (const Index time : times) {
      const Timestamp timestamp = timestamp_of(time);
      Index row = 0;
      timeline.plan({&timestamp.instant, 1}, {&timestamp.local_time, 1}, {0, timeline.end()},
                    {&row, 1});
      timeline.commit({0, row + 1});
      if (almanac.foresaw(timeline)) continue;
      almanac = Almanac(timeline, 0);
      ++remade;
    }
  }

  // The plain twin lists the present calendar, and looks up the period that each time falls in.
  void check_against(const Times& local_times, const Times& calendar) const {
    const auto place = [&](Index local_time) {
      return std::ranges::upper_bound(calendar, local_time) - calendar.begin() - 1;
    };
    const Index lead = almanac.position(timeline.end() - 1) - place(local_times.back());
    Times found, expected, starts, expected_starts;
    for (Index i = 0; i < timeline.size(); ++i) {
      found.push_back(almanac.position(timeline.row(i)));
      expected.push_back(place(local_times[i]) + lead);
    }
    CHECK(found == expected);
    almanac.month_starts(expected.front(), expected.back(), starts);
    const auto month = [](Index local_time) { return month_of(day_of(local_time)); };
    for (Index m = month(local_times.front()); m <= month(local_times.back()) + 1; ++m) {
      expected_starts.push_back(place(anchored_day(m, 1) * kDay - 1) + 1 + lead);
    }
    CHECK(starts == expected_starts);
  }
};

Timestamp naive(Index time) { return {time, time}; }
Timestamp from_utc(Index time) { return {time, time + summer(time)}; }

}  // namespace

TEST_CASE("time: an almanac lays old rows on the present calendar") {
  const auto check = [](const Times& old, Index step, Index from, Index to, bool (*open)(Index)) {
    const Times times = old + every(step, from, to, open);
    Follower(times, naive).check_against(times, every(step, -40, to + 40, open));
  };
  check(every(kDay, 0, 700, weekday), kDay, 700, 803, always);
  check(every(kDay, 0, 700, always), kDay, 700, 803, weekday);
  check(every(kDay, 0, 5400, quarter_start), kDay, 5400, 6300, month_start);
  check(every(kHour, 0, 70, always), kHour, 70, 105, office);
  check(every(kHour, 0, 70, office), kHour, 70, 105, always);
  check(every(kDay, 0, 68, weekday) + Times{kMonday + 68 * kDay}, kDay, 70, 75, weekday);
}

TEST_CASE("time: jitter neither remakes an almanac nor breaks it") {
  const auto shaken = [](Index time) {
    return naive(time + static_cast<Index>(std::mt19937_64(time)() % (8 * kSecond)) - 4 * kSecond);
  };
  for (const auto& [step, open] : {std::pair{kHour, &always}, {kHour, &office}, {kDay, &weekday}}) {
    const Times times = every(step, 0, 100, open);
    const Follower follower(times, shaken);
    CHECK(follower.remade < 12);
    CHECK(follower.almanac.breaks().size() == 1);
    follower.check_against(times, every(step, -40, 140, open));
  }
}

TEST_CASE("time: a change of clocks breaks hours, and not longer steps") {
  const Times hours = every(kHour, 0, 200, always);
  Times local_times;
  for (const Index time : hours) local_times.push_back(from_utc(time).local_time);
  const Follower hourly(hours, from_utc);
  CHECK(hourly.almanac.breaks().size() == 3);
  hourly.check_against(local_times, every(kHour, -40, 240, always));

  const auto across_midnight = [](Index time) { return Timestamp{time, time - summer(time)}; };
  const auto as_utc = [](Index time) { return naive(time - summer(time)); };
  for (const auto open : {always, weekday, month_start}) {
    for (Timestamp (*const timestamp_of)(Index) : {&from_utc, +across_midnight, +as_utc}) {
      const Follower follower(every(kDay, -60, 900, open), timestamp_of);
      CHECK(follower.almanac.regular());
      CHECK(follower.almanac.breaks().size() == 1);
    }
  }
}

TEST_CASE("time: a damaged almanac is refused, or stays within the calendar") {
  for (const auto open : {always, weekday, month_start}) {
    Follower follower(every(kDay, 0, 300, quarter_start) + every(kDay, 300, 900, open), naive);
    State saved;
    follower.almanac.serialize(Archive::writing(saved));
    for (auto& [name, array] : saved) {
      for (auto& number : std::get<std::vector<std::int64_t>>(array)) {
        const auto kept = number;
        for (const Index value : {Index{0}, Index{1}, Index{2}, Index{600'000}, kDay, kLatestDate,
                                  Index{1} << 53, kLargestTime, -kLargestTime}) {
          number = value;
          Almanac almanac;
          try {
            almanac.serialize(Archive::reading(saved));
          } catch (const std::exception&) {
            continue;
          }
          Times starts;
          for (const Index row : {Index{0}, follower.timeline.end(), Index{1} << 53}) {
            const Index position = almanac.position(row);
            CHECK(std::abs(almanac.local_time(position)) <= kLatestDate + kDay);
            almanac.month_starts(position - 1, position + 1, starts);
            CHECK(starts.size() < 700'000);
          }
        }
        number = kept;
      }
    }
  }
}

}  // namespace analogon::time_tests
