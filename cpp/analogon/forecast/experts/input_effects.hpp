// What the side information (covariates, or exogenous variables) adds to the forecast from the
// series alone.
//
// A sparse regression corrects that forecast. For each input it may use the value and its square,
// and how each differs from the origin's, the last cycle's and its own average, since the series'
// own lags already reflect those. It may also use the series' lags, to undo what they got wrong
// when the inputs explain most of the outcome.
#pragma once

#include "analogon/forecast/experts/experts.hpp"
#include "analogon/learn/sparse_regression.hpp"

namespace analogon {

class InputEffects final : public Experts {
 public:
  static constexpr Index kOwnFeatures = 7;
  static constexpr Index kFeaturesPerInput = 8;

  // -1 for a feature of the series itself.
  static Index input_of(Index feature) {
    return feature < kOwnFeatures ? -1 : (feature - kOwnFeatures) / kFeaturesPerInput;
  }

  InputEffects(const Past& past, Index ahead);

  Index size() const override { return regression_.models(); }
  std::string name(Index expert) const override;
  Index reach(const Past& past) const override;
  void learn(const Past& past, const StepContext& step) override;
  void forecast(const Past& past, StepContext& step) override;
  void serialize(const Archive& archive, const Past& /*past*/, Index /*known*/) override {
    regression_.serialize(archive);
  }

  // Up to `most` of the inputs that the strictest model uses, the most telling first.
  std::vector<Index> leading_inputs(Index most) const;

 private:
  void describe(const Past& past, const Target& target);
  bool can_forecast(const Past& past, const Target& target, Index model) const;

  std::vector<double> features_;
  SparseRegression regression_;
};

}  // namespace analogon
