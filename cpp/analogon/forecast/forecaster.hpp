// Forecasts of a series of numbers, with side information, for one or several rows ahead.
//
// From time to time it searches its past for seasons. New seasons, or an early value that proved
// wild, need experts that have learnt the past anew. A second ensemble then replays the history,
// a few rows a step beside the live one, and takes over when it has caught up. The old one stays
// until the forecasts that it issued have met their targets. So no step stalls, and no forecast
// gains from a choice made after its origin.
//
// Several wild values in a row may be a new level or a broken sensor. A fresh ensemble follows
// them, while the old one lies dormant and takes them for a gap. It wakes if the old level returns.
#pragma once

#include <memory>

#include "analogon/forecast/ensemble.hpp"
#include "analogon/support/driver.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon {

class Forecaster {
 public:
  static constexpr Index kAlgorithm = 1;  // the version of its cache; see archive.hpp

  explicit Forecaster(ForecastSettings settings) : Forecaster(std::move(settings), 0) {}

  const ForecastSettings& settings() const { return settings_; }
  Index inputs() const { return std::ssize(settings_.past_only); }
  Index rows() const { return given_.end(); }
  KeptRows kept() const { return {given_.first(), rows()}; }
  const History& given() const { return given_; }  // as they came: the outcome, then the inputs
  const std::vector<Index>& seasons() const { return live_->past().seasons; }

  // Plan the times of rows here before learning them. Each is committed as its row is learnt.
  Timeline& timeline() { return timeline_; }

  // None of these changes what the model will do.
  double predict(Values inputs = {});
  // One mean, and one row of quantiles, for each row of `inputs`: up to the horizon.
  void forecast(Table inputs, std::span<double> means, TableView<double> quantiles);
  ForecastExplanation explain(Values inputs = {});

  void check(double outcome, Values inputs) const;  // throws if update would
  void update(double outcome, Values inputs = {});

  // Row t of `means` gets the forecasts of outcome t made 1, 2, ... rows before it, as many as it
  // has columns, and NaN where that was before the first row; row t of `quantiles` gets theirs,
  // horizon by horizon.
  void run(Values outcomes, Table inputs, TableView<double> means, TableView<double> quantiles,
           const Watcher& watcher = {});

  // Forgets what it has learnt, and learns the kept rows again at their times. If no row has been
  // dropped, the result is that of an unbroken run.
  void relearn();

  // Loading relearns if the state has no cache.
  void serialize(const Archive& archive);

 private:
  struct Batch;

  Forecaster(ForecastSettings settings, Index first_row);

  void serialize_cache(const Archive& archive);
  void check_inputs(Values inputs) const;
  void learn(double outcome, Values inputs);
  void consult_calendar(Index dated_before);
  Ensemble& issuer(Index ahead);
  std::vector<Index> reviewed_seasons() const;
  void review();
  void replay();
  void restart(double outcome, Values inputs);
  void take_over();

  ForecastSettings settings_;
  Schedule schedule_;
  History given_;
  Timeline timeline_{/*gaps=*/true};
  std::vector<Index> suggested_;
  std::unique_ptr<Ensemble> live_;
  std::unique_ptr<Ensemble> other_;  // catching up, retiring or dormant
  bool dormant_ = false;
  Index swapped_ = -1;     // the row count when other_ retired; -1 while it catches up
  Index served_from_ = 0;  // and when it had gone live, if it stood in for a dormant one
  static constexpr Index kFirstReview = 12;
  Index next_review_;
  std::vector<double> row_;
};

}  // namespace analogon
