// Forecasts of many series that learn from each other.
//
// Each series keeps its rows, its seasons and its inputs' effects. All share one adapted prior, its
// weight beside the trained one, and one calibration (adaptation.hpp), and a young series borrows
// its season from older ones (lending.hpp).
//
// New rows make a new Panel, which shares what has not changed with the old. So a call that fails
// or is interrupted leaves the old one as it was. No result depends on the number of threads.
#pragma once

#include "analogon/forecast/explanation.hpp"
#include "analogon/forecast/panel/member.hpp"
#include "analogon/support/job.hpp"

namespace analogon::panel {

// Rows in any order, and all else that may change with them.
struct Delivery {
  std::span<const Index> series;  // of each row; a negative one is passed over
  std::span<const Index> instants, local_times;
  Table values;  // the outcome, and the user's inputs
  // A row for every series, old and new: the number of its label in each trait, or -1.
  TableView<const Index> traits;
  std::span<const Index> ended;     // series that get no more rows or forecasts, unless they return
  std::span<const Index> withheld;  // series whose rows were refused, and so are not absent
  Times periods = {};               // if there are any, a series without a row at one has 0 there
  Holidays holidays = {};
  std::vector<ClockChange> clock_changes = {};
  bool revise = false;  // whether rows may change the past
};

// Why a series has taken none of its rows.
struct Fault {
  std::string_view kind;  // "twice", "changed", "filled", "too far" or "no outcome"
  Index series;
  Index row = 0;      // of the delivery
  Index other = 0;    // the row with the same time, or the column that has changed
  double before = 0;  // what that column was
};

class Panel {
 public:
  static constexpr Index kAlgorithm = 1;  // the version of its cache; see archive.hpp

  // The inputs of `settings` end with the holidays' columns, if there are any.
  Panel(ForecastSettings settings, bool dates, bool holidays, Index traits);

  const ForecastSettings& settings() const { return settings_; }
  Index size() const { return std::ssize(series_); }
  Index columns() const { return 1 + std::ssize(settings_.past_only) - hidden_; }  // of values
  // Null for a series that has taken no rows.
  const Member* member(Index series) const { return series_.at(series).member.get(); }
  bool ended(Index series) const { return series_.at(series).ended; }
  const Study& study(Index series) const { return series_.at(series).study; }
  const Loan& loan(Index series) const { return series_.at(series).loan; }
  TableView<const Index> traits() const { return {traits_.data(), size(), trait_count_}; }
  const Times& periods() const { return periods_; }

  // The dates that its coming times follow. A few rows may not show a calendar, such as that
  // weekends are closed. So a young series takes the longest one's, if it has kept to its times.
  const Dates* calendar(Index series) const { return series_.at(series).calendar.get(); }

  // The panel with these rows too. It must learn before it forecasts.
  Panel with(const Delivery& delivery, std::vector<Fault>& faults, Job& job) const;
  // Studies the series that have grown, lends seasons, and adapts the prior if the rows have grown
  // by a quarter. The job's progress runs up to kLearning.
  static constexpr Index kLearning = 1000;
  void learn(Job& job);

  // `inputs` has a row for each step. `local_times` are the steps' local times, for the holidays.
  void forecast(Index series, Table inputs, std::span<const Index> local_times,
                std::span<prior::Distribution> steps) const;
  ForecastExplanation explain(Index series, Table inputs, std::span<const Index> local_times) const;

  Panel subset(std::span<const Index> chosen) const;  // which forecasts them as this does

  // After loading a state that has no cache, it must learn.
  void serialize(const Archive& archive, Job& job);

 private:
  struct Series {
    std::shared_ptr<const Member> member;
    std::shared_ptr<const Dates> calendar;
    Index added = 0;  // rows ever
    bool ended = false;
    Study study;
    Loan loan;
  };

  std::vector<double> with_holidays(Index series, Table inputs,
                                    std::span<const Index> local_times) const;
  void date_newcomers(DateBook& book);
  void serialize_rows(const Archive& record, Job& job);

  ForecastSettings settings_;
  Index max_history_;
  bool dates_;
  Index hidden_;  // the holidays' columns
  Index trait_count_;
  std::vector<Series> series_;
  std::vector<Index> traits_;
  Times periods_;
  Holidays holidays_;
  std::shared_ptr<const Pooled> pooled_ = std::make_shared<const Pooled>();
  Index adapted_at_ = 0;  // rows ever added
};

}  // namespace analogon::panel
