// The online experts for one fixed set of seasons: outlier screen, history, both stages and
// quantiles.
//
// The prior is the better guide to a short series. So in a model that has one, these experts
// forecast only one row ahead and search for no precedents until the series has kOpening rows. The
// prior also gives the quantiles.
#pragma once

#include <optional>

#include "analogon/forecast/effects.hpp"
#include "analogon/forecast/input_column.hpp"
#include "analogon/forecast/origin_stage.hpp"
#include "analogon/forecast/quantile_tracker.hpp"
#include "analogon/forecast/target_stage.hpp"

namespace analogon {

class Ensemble {
 public:
  static constexpr Index kOpening = 128;

  // Its first row will be `first_row`. Beside a prior, it searches for precedents only from the row
  // `searches_from` on.
  Ensemble(const ForecastSettings& settings, std::vector<Index> seasons, Index first_row,
           Index searches_from = 0);

  bool effects_changed() const { return effects_ && effects_->solved() == past_.now(); }
  EffectModel effects() const { return effects_ ? effects_->model() : EffectModel{}; }

  const Past& past() const { return past_; }

  // The forecast of the next row made `ahead` rows before it, given that row's inputs. It is NaN if
  // none was made. The work is kept for learn.
  double issued(Values inputs, Index ahead) {
    return at_level(past_.now() - ahead + 1, screened_forecast(inputs, ahead));
  }

  // Forecasts of the coming rows, one for each row of `inputs`.
  void forecast(Table inputs, std::span<double> means);

  // Writes the quantiles around `mean`, the forecast of `row` made `ahead` rows before it.
  void quantiles(Index row, Index ahead, double mean, std::span<double> out) const;

  void learn(double outcome, Values inputs);
  ForecastExplanation explain(Values inputs);
  void serialize(const Archive& archive);

 private:
  double screened_forecast(Values inputs, Index ahead) {
    if (ahead > past_.steps) return kMissing;
    return targets_.empty() ? base(past_.now(), ahead) : scored(inputs, ahead);
  }
  // A forecast of the screened series, brought to the level that the series had at its origin.
  double at_level(Index origin, double forecast) const {
    const Values level = levels_[origin];
    return level.empty() || std::isnan(forecast) ? forecast
           : std::isnan(level[1])                ? forecast + level[0]
                                                 : level[1];
  }
  double scored(Values inputs, Index ahead);
  double base(Index row, Index ahead) const {
    return origin_ ? origin_->forecast(row, ahead) : kMissing;
  }
  double admitted(double outcome, double expected, Values inputs);
  void fill_ahead(Table inputs);
  void append(double outcome, double expected, Values inputs);
  void smooth_columns();
  void issue_quantiles();
  Index first_needed() const;
  void wake();

  bool guarded_;
  bool beside_prior_;
  Index searches_from_;
  Past past_;
  std::vector<Index> numeric_;  // the inputs that are no categories, and so are in `past_`
  OutlierScreen screen_;
  Ring levels_;  // the screen's shift and stuck reading, by origin
  std::vector<InputColumn> columns_;
  std::vector<EventWatch> events_;
  Index observed_ = 0;
  std::optional<OriginStage> origin_;
  std::vector<TargetStage> targets_;  // by horizon; none if no expert needs them
  std::vector<QuantileTracker> trackers_;
  std::optional<Effects> effects_;
  Index reach_ = 0;

  std::vector<double> ahead_;  // rows not yet in the history
  std::vector<double> scored_inputs_;
  std::vector<double> screened_inputs_;
  std::vector<double> scored_;  // the forecasts for those inputs, as far as asked for
};

}  // namespace analogon
