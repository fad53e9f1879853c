// Mixes one horizon's experts, and gives each row its observation weight.
//
// A rule that the user chose is applied as it is. The default is ML-Poly on errors measured in the
// recent error size, so that neither a rough stretch nor an outlier settles the weights. Once there
// are many rows, a strongly shrunk regression on the experts' disagreements then corrects it, which
// can undo a bias that all of them share.
#pragma once

#include <optional>
#include <vector>

#include "analogon/learn/nested_regression.hpp"
#include "analogon/mix/mixer.hpp"

namespace analogon {

class Blend {
 public:
  struct Result {
    double mixed;     // by the rule
    double forecast;  // after the correction
  };

  Blend(const std::optional<MixSettings>& rule, Values prior, Index ahead, bool corrected);

  Index size() const { return mixer_.size(); }
  const ErrorScale& errors() const { return errors_; }

  // NaN if all sleep.
  Result predict(Values forecasts);

  // Of the last predict. They sum to 1 and give its forecast; a corrected one may be negative.
  std::vector<double> weights(Values forecasts) const;

  ObservationWeight learn(Values forecasts, Result issued, double outcome);
  void serialize(const Archive& archive);

 private:
  bool correcting() const;
  void disagreements(Values forecasts, double mixed);

  bool standardised_;
  Mixer mixer_;
  ErrorScale errors_;
  Index ahead_;
  std::optional<NestedRegression> correction_;
  std::vector<double> weights_;
  std::vector<double> scratch_;
};

}  // namespace analogon
