// Keeps the knowledge behind the prior's forecasts up to date, at a cost that no horizon raises.
//
// Every few rows it reviews one forecast whose outcomes have all come: in turn one of the near
// steps, and one of a sample of all steps. That teaches the mixture its shares, the calibration its
// spread, and the network's last layer one step of its gradient. Which forecast is reviewed depends
// on the row count alone, so a batch, a live loop and a resumed model agree to the bit.
#pragma once

#include "analogon/forecast/online_experts.hpp"
#include "analogon/forecast/outlook.hpp"

namespace analogon {

class PriorStage {
 public:
  PriorStage(const ForecastSettings& settings, Index first_row)
      : knowledge_(settings.near_steps(), first_row) {}

  const Knowledge& knowledge() const { return knowledge_; }

  // The oldest origin that a review or a backtest may still need, after that many rows.
  static Index oldest_origin(const ForecastSettings& settings, Index rows) {
    return std::max<Index>(rows - std::max(settings.horizon, kSurpriseReach) - kLongestStride, 0);
  }

  // For the newest row of the sources, which the others have learnt. `near` holds their forecasts
  // of it.
  void learn(const Sources& sources, const Timeline& timeline, const OnlineExperts& online,
             Values near);

  void serialize(const Archive& archive, const ForecastSettings& settings, Index rows);

 private:
  static constexpr Index kLongestStride = 32;  // rows between reviews

  void follow_seasons(const ForecastSettings& settings, const OnlineExperts& online, Index rows);
  void review(const Sources& sources, Index stride);

  Knowledge knowledge_;
  prior::Learner learner_;
  Index next_release_ = 0;  // of the learner's layers to the forecasts
};

}  // namespace analogon
