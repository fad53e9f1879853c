// Forecasts of a series of numbers, with side information, for one or several rows ahead.
//
//   rows --> calendar --> history --> precedents --> prior --+
//                            |                               +--> mixture --> calibration
//                            +------> online experts --------+
//
// It owns the record, the rows and their times as they came. All else is learnt from those. Without
// a prior among the experts, the online experts serve every step and give the quantiles too.
#pragma once

#include <memory>

#include "analogon/forecast/backtest.hpp"
#include "analogon/forecast/prior_stage.hpp"

namespace analogon {

class Forecaster {
 public:
  static constexpr Index kAlgorithm = 3;  // the version of its cache; see archive.hpp

  explicit Forecaster(ForecastSettings settings) : Forecaster(std::move(settings), 0) {}

  const ForecastSettings& settings() const { return settings_; }
  Index inputs() const { return std::ssize(settings_.past_only); }
  Index rows() const { return given_.end(); }
  KeptRows kept() const { return {schedule_.oldest(rows()), rows()}; }
  const History& given() const { return given_; }  // as they came: the outcome, then the inputs
  const std::vector<Index>& seasons() const { return online_.seasons(); }

  // Plan the times of rows here before learning them. Each is committed as its row is learnt.
  Timeline& timeline() { return timeline_; }

  // None of these changes what the model will do.
  double predict(Values inputs = {});
  // One mean, and one row of quantiles, for each row of `inputs`: up to the horizon.
  // With a prior, it returns their whole distributions too.
  std::vector<prior::Distribution> forecast(Table inputs, std::span<double> means,
                                            TableView<double> quantiles);
  // Of the last of the rows of `inputs`. Past the first, it needs a prior.
  ForecastExplanation explain(Table inputs);
  double surprise(double outcome, Values inputs = {});  // see surprise_of; it needs a prior
  std::vector<Index> outliers() const;                  // among the kept rows, as judged now

  // The core knows no time zone, so it must be told when the local clock changes, up to a horizon
  // past the rows to come.
  void expect(std::vector<ClockChange> changes);

  void check(double outcome, Values inputs) const;  // throws if update would
  void update(double outcome, Values inputs = {});
  void fit(Values outcomes, Table inputs, const Watcher& watcher = {});  // an update for each row

  // With a prior: learns the rows, and returns what can work out their forecasts.
  Backtest run(Values outcomes, Table inputs, const Watcher& watcher = {});
  // Without one: learns the rows, and writes their forecasts as Backtest::forecasts does from
  // step 1.
  void run(Values outcomes, Table inputs, TableView<double> means, TableView<double> quantiles,
           const Watcher& watcher = {});

  // Forgets what it has learnt, and learns the kept rows again at their times. If no row has been
  // dropped, the result is that of an unbroken run.
  void relearn(const Watcher& watcher = {});

  // A model that has relearnt with `records` in place of given(), `times` in place of the times
  // kept, and `categories` in place of those of the settings.
  Forecaster revised(Table records, std::span<const DatedRow> times, std::vector<Index> categories,
                     const Watcher& watcher = {}) const;

  // Loading relearns if the state has no cache.
  void serialize(const Archive& archive);

 private:
  template <class Before, class After>
  void learn_each(Values outcomes, Table inputs, const Watcher& watcher, const Before& before,
                  const After& after);

  Forecaster(ForecastSettings settings, Index first_row);

  void check_inputs(Values inputs) const;
  void learn(double outcome, Values inputs);
  Index first_needed() const;
  Sources sources() const { return {settings_, given_, floor_, prior_->knowledge()}; }
  Coming coming(Table inputs);
  void write(const Ensemble& issuer, Index row, Index ahead, double forecast, double& mean,
             std::span<double> quantiles) const;
  double bounded(double forecast, Index origin) const;

  ForecastSettings settings_;
  Schedule schedule_;
  History given_;
  Timeline timeline_{/*gaps=*/true};
  Floor floor_;
  OnlineExperts online_;
  std::optional<PriorStage> prior_;
  bool has_experts_;  // besides the prior
  std::vector<double> row_;
  std::vector<double> near_;
};

}  // namespace analogon
