// Finds the regular calendar, if any, that the latest times follow. It never looks ahead.
//
// A frequency fits when more than half of the last 64 intervals are one period of it. If it has
// stopped foreseeing the times, one that fits nearly all of the last five or more takes over.
// Absent periods are believed only once three single periods have been seen, so irregular times are
// left alone. A Lattice removes jitter first, and a Diary knows which days and hours are open.
#pragma once

#include <array>
#include <span>

#include "analogon/support/archive.hpp"
#include "analogon/time/diary.hpp"
#include "analogon/time/frequency.hpp"

namespace analogon {

class Calendar {
 public:
  // Without `dates`, times are plain integers and only a fixed step is looked for.
  explicit Calendar(bool dates) : dates_(dates) {}

  // Whether the timestamp is in range. Only such timestamps, in rising order, may be observed.
  bool admits(Timestamp timestamp) const;
  void observe(Timestamp timestamp);

  // The periods between the last two timestamps: 1 unless some are absent.
  Index last_interval() const;

  Frequency likely() const;
  Frequency established() const { return infer(3); }

  // The period that the latest timestamp falls in, without its jitter. Coming times count from it.
  Timestamp present(const Frequency& frequency) const;

  bool dates() const { return dates_; }
  bool empty() const { return count_ == 0; }
  Timestamp last() const { return recent(0); }
  Index span() const { return last().instant - first_; }  // of all the times ever seen

  // Older files lack some entries, which are then learnt again from the times `kept`.
  void serialize(const Archive& archive, std::span<const Timestamp> kept);

 private:
  class Window;

  static constexpr Index kWindow = 64;  // intervals
  static constexpr Index kFewest = 5;   // intervals that can show a new frequency
  static constexpr Index kRing = kWindow + 1;

  Timestamp recent(Index back) const { return ring_[count_ - 1 - back]; }
  Index intervals() const { return std::min(count_ - 1, kWindow); }

  void note_change_of_clocks(Timestamp timestamp);
  Frequency infer(Index evidence) const;
  bool settling() const;
  Frequency recent_frequency(Index evidence) const;
  bool follows_instants(const Frequency& frequency) const;

  bool dates_;
  std::array<Timestamp, 2 * kRing> ring_{};  // the older half is dropped when it is full
  Index count_ = 0;
  Index first_ = 0;                    // the first instant ever seen
  Index shortest_ = 2 * kLargestTime;  // the shortest interval ever seen
  Index followed_ = 0;  // when the clocks last changed: 1 the local one, -1 UTC, or 0 if unknown
  Diary diary_;
};

}  // namespace analogon
