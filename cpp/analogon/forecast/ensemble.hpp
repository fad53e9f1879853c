// A whole forecaster for one fixed set of seasons: guards, history, both stages and quantiles.
#pragma once

#include <optional>

#include "analogon/forecast/floor.hpp"
#include "analogon/forecast/input_column.hpp"
#include "analogon/forecast/origin_stage.hpp"
#include "analogon/forecast/quantile_tracker.hpp"
#include "analogon/forecast/target_stage.hpp"
#include "analogon/forecast/wild_guard.hpp"

namespace analogon {

class Ensemble {
 public:
  // Its first row will be `first_row`. It takes what `earlier`, if any, has learnt of wild values.
  Ensemble(const ForecastSettings& settings, std::vector<Index> seasons, Index first_row,
           const Ensemble* earlier);

  const Past& past() const { return past_; }
  bool misled() const;  // it has learnt an early value that proved wild

  Index wild_run() const { return guard_.run(); }  // outcomes held back since the last one learnt

  // The forecast of the next row made `ahead` rows before it, given that row's inputs. It is 0 if
  // nothing had been observed by then. The work is kept for learn.
  double issued(Values inputs, Index ahead) {
    const double forecast = targets_.empty() ? base(past_.now(), ahead) : scored(inputs, ahead);
    return std::isnan(forecast) ? 0 : floor_.hold(forecast, past_.now() - ahead + 1);
  }

  // Forecasts of the coming rows, one for each row of `inputs`.
  void forecast(Table inputs, std::span<double> means);

  // Writes the quantiles around `mean`, the forecast of `row` made `ahead` rows before it.
  void quantiles(Index row, Index ahead, double mean, std::span<double> out) const;

  void learn(double outcome, Values inputs);
  ForecastExplanation explain(Values inputs);
  void serialize(const Archive& archive);

 private:
  double scored(Values inputs, Index ahead);
  double base(Index row, Index ahead) const {
    return origin_ ? origin_->forecast(row, ahead) : kMissing;
  }
  double admitted(double outcome, Values inputs);
  void fill_ahead(Table inputs);
  void append(double outcome, double expected, Values inputs);
  void smooth_columns();
  void issue_quantiles();
  Index first_needed() const;

  bool guarded_;
  Past past_;
  WildGuard guard_{true};
  Floor floor_;
  std::vector<InputColumn> columns_;
  Index observed_ = 0;
  std::optional<OriginStage> origin_;
  std::vector<TargetStage> targets_;  // by horizon; none if no expert needs them
  std::vector<QuantileTracker> trackers_;
  Index reach_ = 0;

  std::vector<double> ahead_;  // rows not yet in the history
  std::vector<double> scored_inputs_;
  std::vector<double> scored_;  // the forecasts for those inputs, as far as asked for
};

}  // namespace analogon
