// What the experts of a classifier may know: the rows so far and the present row's inputs.
//
// A label is a class number, 0, 1, ... in order of first appearance, or NaN if it is missing.
//
// A label may come late. So a row has two: its own, and the one last seen before the next row was
// predicted, of which contexts are made. Indexes take only the rows before settled(), which waits
// for an unlabelled row about as long as late labels have been taking. A label later than that is
// learnt by the other experts, but never enters the history.
#pragma once

#include <cmath>
#include <vector>

#include "analogon/classify/features.hpp"
#include "analogon/learn/bags.hpp"
#include "analogon/match/context.hpp"
#include "analogon/match/schedule.hpp"
#include "analogon/time/almanac.hpp"

namespace analogon::classify {

class Stream {
 public:
  static constexpr Index kSeen = 0;  // the history's columns: those two labels, then the inputs
  static constexpr Index kLabel = 1;
  static constexpr Index input(Index j) { return 2 + j; }
  static constexpr double kLargestInput = 1e100;  // so that squared differences stay finite

  // `reach` is the longest lag that a scan will use. The rows before `first_row` are absent.
  Stream(Index inputs, Index reach, Index max_history, Index first_row = 0, bool sparse = false);

  const History& history() const { return history_; }
  const Schedule& schedule() const { return schedule_; }
  Index max_history() const { return max_history_; }
  Index inputs() const { return history_.columns() - input(0); }
  bool sparse() const { return sparse_; }
  Index classes() const { return std::ssize(counts_); }
  Index now() const { return history_.end(); }
  bool labelled(Index row) const { return !std::isnan(history_.at(kLabel, row)); }
  Index label(Index row) const { return static_cast<Index>(*history_.from(kLabel, row)); }
  Index seen(Index row) const { return static_cast<Index>(*history_.from(kSeen, row)); }
  Bag bag(Index row) const { return bags_[row]; }

  Index settled() const { return settled_; }
  Index labelled_end() const { return std::max(settled_, latest_ + 1); }
  Index longest_wait() const { return max_history_ > 0 ? max_history_ / 2 : Index{1} << 20; }
  Index oldest_awaited() const;  // no label is expected for an earlier row
  bool labels_come_late() const { return patience_ >= 1; }

  // The present row is the next one, or an earlier one whose label is being learnt.
  Present present() const { return {present_row_, {present_.data(), 1, history_.columns()}}; }
  Values present_inputs() const { return Values(present_).subspan(input(0)); }
  Bag present_bag() const { return present_bag_; }
  const Features& features() const { return features_; }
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

  // Whether the row just appended had this label, or if it had none, the probability that it did.
  double last_share(Index of) const;

  void add_class();
  void show(Values inputs, Bag bag = {});  // makes the next row the present one
  // The same for an earlier row, with the features that it had, or else as they would be now.
  void revisit(Index row, Values features);
  bool enter(Index row, Index label);  // a late label; false if it is too late for the history
  // With the present inputs. `guess` has the probabilities of a missing label; empty for the
  // frequencies.
  void append(double label, Values guess = {});
  void follow(const Timeline& timeline);  // after each row that has a date
  void forget();                          // drops the rows that the schedule no longer needs

  // When loading, the classes must have been added.
  void serialize(const Archive& archive);
  void serialize_learnt(const Archive& archive);  // which can be learnt again

 private:
  void count(Index row, double change);
  void settle(double wait);
  void serialize_rows(const Archive& archive);

  History history_;
  Index max_history_;
  Schedule schedule_;
  bool sparse_;
  Bags bags_;
  Index settled_;
  Index latest_ = -1;    // the newest row with a label
  double patience_ = 0;  // the longest that a label has lately taken, in rows
  Features features_;
  Index present_row_;
  std::vector<double> present_;
  std::vector<Token> present_bag_;
  std::vector<double> guess_;
  std::vector<double> counts_;
  double total_ = 0;  // of counts_ and their added halves
  double per_row_ = 0;
  Almanac almanac_;
  Index lead_ = 0;  // of positions over the almanac's, which counts afresh whenever it is made
  Index changed_at_ = -1;
};

}  // namespace analogon::classify
