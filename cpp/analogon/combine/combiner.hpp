// Mixes forecasts that were made elsewhere. A forecast is NaN where its expert is absent.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analogon/combine/forecast_log.hpp"
#include "analogon/mix/mixer.hpp"
#include "analogon/support/driver.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon {

class Combiner {
 public:
  static constexpr Index kAlgorithm = 1;  // it has no cache; see archive.hpp

  // A value that cannot be learnt from.
  struct Fault {
    Index expert;  // -1 for the outcome
    std::string advice;
  };

  struct Batch {
    Values outcomes;
    Table forecasts;
    Index delay = 0;     // row t is predicted from the outcomes before row t - delay
    bool dated = false;  // whether the rows have times, and so are worth logging
  };

  Combiner(const MixSettings& settings, Values prior, Index max_history = 0);

  Index experts() const { return mixer_.size(); }
  Index rows() const { return log_.end(); }
  KeptRows kept() const { return {log_.first(), rows()}; }
  Timeline& timeline() { return timeline_; }

  std::optional<Fault> fault(double outcome, Values forecasts) const;

  // NaN if every expert is absent. weights() then holds the weights that it used.
  double predict(Values forecasts) const;
  Values weights() const { return weights_; }

  // `absent` empty rows come before it.
  void update(double outcome, Values forecasts, Index absent = 0, bool dated = false);

  // However it ends, the outcomes of all the rows done have been learnt, whatever the delay.
  // `weights` has a row for each row, or none.
  void run(const Batch& batch, std::span<double> predictions, TableView<double> weights,
           const Watcher& watcher = {});

  // The outcome and forecasts of a logged period, named as in ForecastLog::find. Empty if none.
  Values recall(Index row, Index instant);

  // Learns the outcome of an earlier period, scoring the prediction that was issued for it. A
  // period that is not in the log is logged with `forecasts` and scored as if predicted now.
  void settle(Index row, Index instant, double outcome, Values forecasts);

  // A combiner that would predict the same, without the log and the times.
  Combiner without_log() const { return {mixer_, 0}; }

  void serialize(const Archive& archive);

 private:
  class Run;

  Combiner(Mixer mixer, Index max_history);

  void check(double outcome, Values forecasts) const;
  void learn(Values forecasts, double prediction, double outcome);

  Mixer mixer_;
  ForecastLog log_;
  Timeline timeline_{/*gaps=*/true};
  mutable std::vector<double> weights_;
};

}  // namespace analogon
