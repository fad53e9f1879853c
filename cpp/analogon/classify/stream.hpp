// What the experts of a classifier may know: the rows so far and the present row's inputs.
//
// A label is a class number, 0, 1, ... in order of first appearance, or NaN if it is missing.
#pragma once

#include <cmath>
#include <vector>

#include "analogon/match/context.hpp"
#include "analogon/match/schedule.hpp"
#include "analogon/time/almanac.hpp"

namespace analogon::classify {

class Stream {
 public:
  static constexpr Index kLabel = 0;  // the history's columns: the label, then the inputs
  static constexpr Index input(Index j) { return 1 + j; }
  static constexpr double kLargestInput = 1e100;  // so that squared differences stay finite

  // `reach` is the longest lag that a scan will use. The rows before `first_row` are absent.
  Stream(Index inputs, Index reach, Index max_history, Index first_row = 0);

  const History& history() const { return history_; }
  const Schedule& schedule() const { return schedule_; }
  Index max_history() const { return max_history_; }
  Index inputs() const { return history_.columns() - 1; }
  Index classes() const { return std::ssize(counts_); }
  Index now() const { return history_.end(); }
  bool labelled(Index row) const { return !std::isnan(history_.at(kLabel, row)); }
  Index label(Index row) const { return static_cast<Index>(*history_.from(kLabel, row)); }

  Present present() const { return {now(), {present_.data(), 1, history_.columns()}}; }
  Values present_inputs() const { return Values(present_).subspan(input(0)); }
  bool inputs_missing() const;  // there are inputs, and every one is NaN

  // A row's place on the calendar, which keeps its phase in a season when the clocks change.
  Index position(Index row) const { return almanac_.position(row) + lead_; }
  const Almanac& almanac() const { return almanac_; }
  // Whether the row just appended showed another calendar, so that phases mean something else.
  bool calendar_changed() const { return changed_at_ == now(); }

  // The labels at lag 1 on, and the inputs, if wanted, at lag 0 on; see Context.
  std::vector<Index> first_lags(bool labels, bool with_inputs) const;

  // A class's share of the rows kept, after adding half a row to each class.
  double frequency(Index label) const { return (counts_[label] + 0.5) * per_row_; }
  void frequencies(double* out) const;

  // Whether the row just appended had this label, or if it had none, the chance that it did.
  double last_share(Index of) const;

  void add_class();
  void show(Values inputs);  // sets the present inputs
  // With the present inputs. `guess` has the chances of a missing label; empty for the frequencies.
  void append(double label, Values guess = {});
  void follow(const Timeline& timeline);  // after each row that has a date
  void forget();                          // drops the rows that the schedule no longer needs

  // When loading, the classes must have been added.
  void serialize(const Archive& archive);
  void serialize_calendar(const Archive& archive);  // which can be learnt again

 private:
  void count(Index row, double change);

  History history_;
  Index max_history_;
  Schedule schedule_;
  std::vector<double> present_;
  std::vector<double> guess_;
  std::vector<double> counts_;
  double total_ = 0;  // of counts_ and their added halves
  double per_row_ = 0;
  Almanac almanac_;
  Index lead_ = 0;  // of positions over the almanac's, which counts afresh whenever it is made
  Index changed_at_ = -1;
};

}  // namespace analogon::classify
