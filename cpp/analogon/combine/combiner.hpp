// Mixes forecasts that were made elsewhere. A forecast is NaN where its expert is absent.
//
// A run with a delay holds back its latest outcomes, so that the next run goes on as if the two
// were one. Every call without a delay uses all the outcomes that have been given.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "analogon/combine/aggregator.hpp"
#include "analogon/combine/forecast_log.hpp"
#include "analogon/support/driver.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon {

class Combiner {
 public:
  static constexpr Index kAlgorithm = 1;  // it has no cache; see archive.hpp

  struct Batch {
    Values outcomes;
    Table forecasts;
    Index delay = 0;     // row t is predicted from the outcomes before row t - delay
    bool dated = false;  // whether the rows have times, and so are worth logging
  };

  Combiner(const MixSettings& settings, Values prior, Index max_history = 0,
           const CombinedParts& parts = {});

  const Aggregator& aggregator() const { return aggregator_; }
  Index rows() const { return log_.end(); }
  KeptRows kept() const { return {log_.first(), rows()}; }
  Timeline& timeline() { return timeline_; }

  // A number for each part, NaN if every expert is absent. weights() then holds the weights used.
  Values predict(Values forecasts);
  Values weights() const { return weights_; }

  // `absent` empty rows come before it.
  void update(double outcome, Values forecasts, Index absent = 0, bool dated = false);

  // `predictions` is rows by parts. Either table may have no rows.
  void run(const Batch& batch, TableView<double> predictions, TableView<double> weights,
           const Watcher& watcher = {});

  // The outcome and forecasts of a logged period, named as in ForecastLog::find. Empty if none.
  Values recall(Index row, Index instant);

  // Takes the outcome of an earlier period, to score the prediction that was issued for it. A
  // period that is not in the log is logged with `forecasts` and scored as if predicted now.
  void settle(Index row, Index instant, double outcome, Values forecasts, Index delay = 0);

  // A combiner that would predict the same, without the log and the times.
  Combiner without_log() const;

  void serialize(const Archive& archive);

 private:
  class Run;

  struct Held {
    Index row;
    std::vector<double> record;  // as in the log
  };

  Combiner(Aggregator aggregator, Index max_history);

  void take(Index row, Values mixed, double outcome, Values forecasts, Index delay);
  void release(Index delay);
  void serialize_held(const Archive& archive);

  Aggregator aggregator_;
  ForecastLog log_;
  Timeline timeline_{/*gaps=*/true};
  std::deque<Held> held_;                // by row
  std::optional<Aggregator> caught_up_;  // a copy that has learnt those too, made when asked for
  std::vector<double> mixed_;
  std::vector<double> weights_;
};

}  // namespace analogon
