// The times of a series' rows. Most series of a panel have the same ones, and share one copy.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "analogon/time/almanac.hpp"

namespace analogon::panel {

struct Dates {
  Timeline timeline{/*gaps=*/true};
  Almanac almanac;
  Frequency frequency;

  Index size() const { return timeline.size(); }
  Index rows() const { return timeline.end(); }  // absent periods included
  Timestamp last() const { return timeline.timestamp(size() - 1); }
  bool regular() const { return frequency.unit != Frequency::Unit::none; }
};

// Rising times.
struct Times {
  std::vector<Index> instants, local_times;

  Index size() const { return std::ssize(instants); }
  void add(Timestamp timestamp) {
    instants.push_back(timestamp.instant);
    local_times.push_back(timestamp.local_time);
  }
  void clear() {
    instants.clear();
    local_times.clear();
  }
};

// Works out the calendar of each distinct list of times once. Threads may share it.
class DateBook {
 public:
  explicit DateBook(bool dates) : dates_(dates) {}

  struct Found {
    std::shared_ptr<const Dates> dates;
    Index too_far = -1;  // in place of them: the first time that follows an absurd gap
  };
  Found find(std::span<const Index> instants, std::span<const Index> local_times);

 private:
  bool dates_;
  std::mutex mutex_;
  std::unordered_multimap<std::uint64_t, std::shared_ptr<const Dates>> known_;
};

// Every period from the first of some distinct, rising times to the last: the coarsest steps that
// meet them all. A few last times after a long silence are taken for slips, and left out.
struct Periods {
  std::vector<Index> times;
  bool on_local_clock = false;  // whether they are readings of the local clock, and not instants
};
Periods periods_through(const Times& times, bool dates);

}  // namespace analogon::panel
