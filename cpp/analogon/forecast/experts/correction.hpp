// Regressions that correct the baseline from its own recent and seasonal errors.
//
// They are shrunk toward no correction, so they cost a short series little. After smoothing they
// play the part of a seasonal ARIMA model's moving-average terms. The largest model that is awake
// becomes the baseline.
#pragma once

#include "analogon/forecast/experts/baseline_errors.hpp"
#include "analogon/forecast/experts/regression_experts.hpp"

namespace analogon {

class Correction final : public RegressionExperts {
 public:
  Correction(const Past& past, double forgetting);

  std::string name(Index expert) const override {
    return "correction, " + RegressionExperts::name(expert);
  }
  double prior(Index /*expert*/) const override { return 3; }
  Index reach(const Past& past) const override;
  void forecast(const Past& past, StepContext& step) override;
  void serialize(const Archive& archive, const Past& past, Index known) override;

 private:
  void prepare(const Past& past) override;
  double describe(const Past& past, const StepContext& step, Index ahead,
                  FeatureWriter& features) const override;
  void describe_season(const Past& past, const StepContext& step, Index ahead, Index season,
                       FeatureWriter& features) const;

  // The baseline knows no season until it has seen one cycle.
  bool settled(const Past& past, Index origin) const override {
    return past.seasons.empty() || origin - past.start > past.seasons[0];
  }

  BaselineErrors errors_;
  std::array<double, 2> latest_{};   // the last one-step error and the last change
  std::array<double, 6> earlier_{};  // those of two more rows, and the distances from two means
};

}  // namespace analogon
