// The forecast of one horizon once its side information is known: the target experts, mixed with
// the forecast from the series alone.
//
// That forecast is made, and scored, only when its target row arrives, yet it may use outcomes only
// up to its origin. So there are two copies of the experts. The live one has learnt every row and
// serves forecasts of the future. The lagging one learns each row ahead - 1 rows late, so when a
// target arrives it stands exactly where the live one stood at that target's origin.
#pragma once

#include "analogon/forecast/blend.hpp"
#include "analogon/forecast/explanation.hpp"
#include "analogon/forecast/settings.hpp"

namespace analogon {

class TargetStage {
 public:
  TargetStage(const ForecastSettings& settings, const Past& past, Index ahead);

  Index reach(const Past& past) const;

  // Of the row `ahead` rows after the newest outcome. `base` is the origin stage's forecast of it.
  double forecast(const Past& past, const Present& present, double base);

  // Of the row about to arrive, from what was known `ahead` rows before it. Call it before learn.
  double score(const Past& past, const Present& present, double base);

  // Learns the newest row of `past`.
  void learn(const Past& past);

  // For one step ahead, after score. Returns the weight of the origin stage.
  double explain(const Past& past, const Present& present, ForecastExplanation& explanation);
  void serialize(const Archive& archive, const Past& past);

 private:
  struct Copy {
    Groups groups;
    Blend blend;
    double mean = 0;  // of all the outcomes learnt
    Bounds seen = {0, 0};
    Index outcomes = 0;
  };

  static Copy make_copy(const ForecastSettings& settings, const Past& past, Index ahead);
  Copy& lagging() { return lagging_ ? *lagging_ : live_; }
  double predict(Copy& experts, const Past& past, const Target& target, std::span<double> record);
  void learn_row(Copy& experts, const Past& past, Index row);

  Index ahead_;
  bool published_;
  bool has_base_;
  Copy live_;
  std::optional<Copy> lagging_;  // one step ahead there is no lag
  // A record holds the base, each expert's forecast, and their mixture.
  std::vector<double> scored_;
  std::vector<double> scratch_;
  Ring records_;
  Ring bases_;
  StepContext step_{1};
};

}  // namespace analogon
