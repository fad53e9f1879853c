// Autoregressions: the change from the last value, on recent changes and on seasonal lags.
//
// Changes and one level span the same models as plain lags, and shrinking them leads to a random
// walk rather than to zero. Beyond `lags`, ever longer stretches enter as their means.
#pragma once

#include "analogon/forecast/experts/regression_experts.hpp"

namespace analogon {

class Linear final : public RegressionExperts {
 public:
  Linear(const Past& past, Index lags, double forgetting) : lags_(lags) {
    lay_out(past, forgetting);
  }

  std::string name(Index expert) const override {
    return "linear, " + RegressionExperts::name(expert);
  }
  Index reach(const Past& past) const override {
    return 8 * lags_ + past.horizon + (past.seasons.empty() ? 0 : 2 * past.seasons.back()) + 4;
  }

 private:
  void prepare(const Past& past) override;
  double describe(const Past& past, const StepContext& step, Index ahead,
                  FeatureWriter& features) const override;

  Index lags_;
  std::vector<double> changes_;  // the latest first
  std::vector<double> means_;    // less the last value
  std::vector<double> padded_;
};

}  // namespace analogon
