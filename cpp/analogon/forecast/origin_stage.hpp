// The forecasts from the series alone: after each row, every origin expert for every horizon, and
// their mixture. Each waits, by horizon, until its target row arrives, and is scored then.
#pragma once

#include "analogon/forecast/bias.hpp"
#include "analogon/forecast/blend.hpp"
#include "analogon/forecast/explanation.hpp"
#include "analogon/forecast/settings.hpp"

namespace analogon {

class OriginStage {
 public:
  OriginStage(const ForecastSettings& settings, const Past& past);

  Index reach(const Past& past) const;

  // Learns the newest row of `past`, and forecasts the rows after it.
  void step(const Past& past);

  // The forecast of `row` made `ahead` rows before it; NaN if it is not waiting.
  double forecast(Index row, Index ahead) const {
    return horizons_[ahead - 1].issued.at(row, size_ + 2);
  }
  double scatter(Index ahead) const { return step_.scatter[ahead - 1]; }  // of the last step

  // `share` is this stage's weight in the final forecast.
  void explain(const Past& past, double share, ForecastExplanation& explanation);
  void serialize(const Archive& archive, const Past& past);

 private:
  struct HorizonState {
    // By target row: the experts' forecasts, the two of Blend::Result, and that with its bias.
    Ring issued;
    Blend blend;
    Bias bias = {};  // unused under a rule that the user chose
  };

  void learn(const Past& past);

  Groups groups_;
  Index size_ = 0;
  bool published_;
  std::vector<HorizonState> horizons_;
  bool unbiased_;
  StepContext step_;
};

}  // namespace analogon
