// The forecasts that a Forecaster with a prior made in a run, worked out when they are asked for.
//
// It keeps the rows and the knowledge of that time, so its memory does not grow with the horizon,
// and a run that nobody scores costs no more than a fit.
#pragma once

#include "analogon/forecast/outlook.hpp"
#include "analogon/support/driver.hpp"

namespace analogon {

class Backtest {
 public:
  // Of the rows that come after those of the sources.
  explicit Backtest(const Sources& sources);

  void follow(const Sources& sources);  // after each row

  Index rows() const { return given_.end() - first_row_; }
  const ForecastSettings& settings() const { return settings_; }

  // Row t of `means` gets the forecasts of the run's row t made first_step, first_step + 1, ...
  // rows before it, as many as it has columns, and NaN where that was before the first row. Row t
  // of `quantiles` gets theirs, step by step, unless it has no columns.
  void forecasts(Index first_step, TableView<double> means, TableView<double> quantiles,
                 const Watcher& watcher = {}) const;

  void surprises(std::span<double> out, const Watcher& watcher = {}) const;  // by row

 private:
  Sources sources() const { return {settings_, given_, floor_, knowledge_}; }

  ForecastSettings settings_;
  History given_;
  Floor floor_;
  Knowledge knowledge_;
  Index first_row_;
};

}  // namespace analogon
