// Finds the regular calendar, if any, that the times seen so far follow. It never looks ahead.
//
// A cadence fits when more than half of the last 64 intervals are one period of it. Absent periods
// are believed only once three such intervals have been seen, so irregular times are left alone.
// Weekends are closed if a weekend has passed and no time has fallen on one. After three weeks, so
// is any day of the week that has next to none. Nights are closed if at least four hours of the day
// have never held a time.
#pragma once

#include <array>

#include "analogon/support/archive.hpp"
#include "analogon/time/cadence.hpp"

namespace analogon {

class Calendar {
 public:
  // Without `dates`, times are plain integers and only a fixed step is looked for.
  explicit Calendar(bool dates) : dates_(dates) {}

  // Whether the stamp is in range. Only such stamps, in rising order, may be observed.
  bool admits(Stamp stamp) const;
  void observe(Stamp stamp);

  // The periods between the last two stamps: 1 unless some are absent.
  Index last_interval() const;

  Cadence likely() const;
  Cadence established() const { return infer(3); }

  bool dates() const { return dates_; }
  bool empty() const { return count_ == 0; }
  Stamp last() const { return recent(0); }

  void serialize(const Archive& archive);

 private:
  static constexpr Index kWindow = 64;  // intervals
  static constexpr Index kRing = kWindow + 1;

  Stamp recent(Index back) const { return ring_[count_ - 1 - back]; }
  Index intervals() const { return std::min(count_ - 1, kWindow); }
  Index interval(Index back) const { return recent(back).wall - recent(back + 1).wall; }

  Cadence infer(Index evidence) const;
  bool fits(const Cadence& cadence, Index evidence) const;
  bool drifts(Index step) const;
  unsigned open_days() const;
  Cadence monthly() const;
  Cadence fixed(Index step) const;

  bool dates_;
  std::array<Stamp, 2 * kRing> ring_{};  // the older half is dropped when it is full
  Index count_ = 0;
  Index shortest_ = 2 * kLargestTime;  // interval ever
  std::array<Index, 7> days_{};        // that held a stamp, by day of the week
  bool weekend_passed_ = false;
  Index earliest_ = kDay;  // time of day
  Index latest_ = 0;
};

}  // namespace analogon
