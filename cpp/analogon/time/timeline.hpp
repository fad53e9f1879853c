// Which row of a model each time belongs to.
//
// A model counts rows; some have a time. Times are first planned, which changes nothing lasting,
// and then committed as far as the model got, so the two agree even after an interrupted run.
// Each sequential model owns one as `timeline()`. It is empty until a time arrives.
#pragma once

#include <span>
#include <vector>

#include "analogon/support/buffer.hpp"
#include "analogon/time/calendar.hpp"

namespace analogon {

// The rows that a model still holds. `end` is the number that it has ever learnt.
struct KeptRows {
  Index first = 0;
  Index end = 0;
};

struct DatedRow {
  Timestamp timestamp;
  Index row = 0;
};

class Timeline {
 public:
  // What plan gives in place of a row.
  static constexpr Index kTooOld = -1;   // older than the rows kept
  static constexpr Index kBetween = -2;  // among the rows kept, but not the time of one
  static constexpr Index kTooFar = -3;   // after an absurd gap; later times are not planned
  static constexpr Index kNoTime = std::numeric_limits<Index>::min();

  // Without `gaps`, an absent period is nothing, and new times always take consecutive rows.
  explicit Timeline(bool gaps) : gaps_(gaps) {}

  // Says whether the times are dates or plain integers. That is fixed once one has been committed.
  void expect(bool dates);

  // Gives each of the strictly rising times its row. A row below kept.end was seen before; rows
  // skipped above it are absent periods. One gap may be 20,000 rows or ten times the times seen.
  // No date may come later than five years, ten mean intervals and the span seen all allow.
  void plan(std::span<const Index> instants, std::span<const Index> local_times, KeptRows kept,
            std::span<Index> rows);

  // Keeps the planned times whose rows the model has learnt, and forgets those that it has dropped.
  void commit(KeptRows kept);
  void abandon_plan();
  bool has_plan() const { return committed_ < rows_.size(); }

  // A timeline that has seen nothing, and whose plan is the times that this one has kept.
  Timeline rewound() const;

  // A timeline with these times, of rows before `end_row`, in place of those kept. They may be
  // more, but must end with the same one.
  Timeline revised(std::span<const DatedRow> times, Index end_row) const;

  // The row without a time that the calendar gives a time between two kept ones, or else kBetween.
  Index row_between(Timestamp time) const;

  // The instant of a kept row, or kNoTime.
  Index instant_of(Index row) const;

  // The times kept, the oldest first, and their rows.
  Index size() const { return committed_ - forgotten_; }
  Timestamp timestamp(Index i) const { return timestamp_at(forgotten_ + i); }
  Index row(Index i) const { return rows_[forgotten_ + i]; }

  // The times of the `count` rows from `end` on, as Frequency::after gives them. None if irregular.
  std::vector<Index> upcoming(Index end, Index count) const;

  // The local times of the `count` rows from `end` on, if each of the last three months had the
  // same few days, as pay does. Otherwise none.
  std::vector<Index> upcoming_days_of_month(Index end, Index count) const;

  // The seasons that the calendar suggests, shortest first. None for plain integers.
  std::vector<Index> seasons() const;

  const Calendar& calendar() const { return calendar_; }
  bool empty() const { return committed_ == 0; }
  Index end() const { return empty() ? 0 : rows_[committed_ - 1] + 1; }
  Index seen() const { return seen_; }

  // Writing commits first, since a model may be saved during a run. An empty one has no entries.
  void serialize(const Archive& archive, KeptRows kept);

 private:
  Index recall(Index instant, Index first_row) const;
  Timestamp timestamp_at(Index place) const { return {instants_[place], local_times_[place]}; }
  void drop_forgotten();

  Calendar calendar_{false};
  bool gaps_;
  Buffer<Index> instants_;  // the committed, then the planned
  Buffer<Index> local_times_;
  Buffer<Index> rows_;
  Index committed_ = 0;
  Index forgotten_ = 0;  // committed times of rows no longer kept; never the last
  Index seen_ = 0;       // times ever committed
};

// Gives a row to each time that a plan has between two known rows, if as many rows lie between
// those two. They are gaps, or were learnt without a time.
void place_undated(std::span<Index> rows);

}  // namespace analogon
