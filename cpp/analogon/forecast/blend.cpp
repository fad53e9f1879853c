#include "analogon/forecast/blend.hpp"

#include <numeric>

namespace analogon {

namespace {

constexpr double kDiscount = 0.9999;
constexpr double kCorrectionForgetting = 0.999;
constexpr double kPenaltyPerExpert = 10;  // in rows
constexpr double kRowsBeforeCorrection = 300;

}  // namespace

Blend::Blend(const std::optional<MixSettings>& rule, Values prior, Index ahead, bool corrected)
    : standardised_(!rule),
      mixer_(rule.value_or(MixSettings{.discount = kDiscount, .guard = false}), prior),
      ahead_(ahead),
      weights_(prior.size()),
      scratch_(prior.size()) {
  constexpr Index kMostCorrected = 128;  // experts; the cost is their square
  if (!standardised_ || !corrected || size() > kMostCorrected) return;
  const double penalty = kPenaltyPerExpert * static_cast<double>(size() * ahead);
  correction_.emplace(std::vector(size(), penalty), std::vector{size()}, kCorrectionForgetting,
                      0.1);
}

bool Blend::correcting() const {
  return correction_ && errors_.seen() >= kRowsBeforeCorrection * std::sqrt(ahead_);
}

void Blend::disagreements(Values forecasts, double mixed) {
  std::ranges::transform(forecasts, scratch_.begin(), [mixed](double forecast) {
    return std::isnan(forecast) ? 0 : forecast - mixed;
  });
}

Blend::Result Blend::predict(Values forecasts) {
  const double mixed = mixer_.predict(forecasts, weights_);
  if (!correcting()) return {mixed, mixed};
  disagreements(forecasts, mixed);
  return {mixed, mixed + correction_->predict(0, scratch_)};
}

// mixed + sum c_j (f_j - mixed) = sum (w_j (1 - sum c) + c_j) f_j
std::vector<double> Blend::weights(Values forecasts) const {
  std::vector<double> shifts(size());
  for (Index j = 0; correcting() && j < size(); ++j) {
    shifts[j] = std::isnan(forecasts[j]) ? 0 : correction_->coefficients(0)[j];
  }
  const double kept = 1 - std::reduce(shifts.begin(), shifts.end());
  for (Index j = 0; j < size(); ++j) shifts[j] += kept * weights_[j];
  return shifts;
}

ObservationWeight Blend::learn(Values forecasts, Result issued, double outcome) {
  const double error = outcome - issued.forecast;
  const ObservationWeight observation =
      std::isfinite(error) ? errors_.learn(error, outcome) : ObservationWeight{};
  if (!standardised_) {
    mixer_.learn(forecasts, issued.mixed, outcome);
    return observation;
  }
  if (observation.importance == 0) return observation;

  // An expert's error is clipped at this size.
  constexpr double kMostDeviations = 4;
  const double scale = std::sqrt(observation.weight());
  std::ranges::transform(forecasts, scratch_.begin(), [&](double forecast) {
    return std::min(std::max((forecast - issued.mixed) * scale, -kMostDeviations), kMostDeviations);
  });
  mixer_.learn(scratch_, 0, (outcome - issued.mixed) * scale);
  if (correcting()) {
    disagreements(forecasts, issued.mixed);
    correction_->learn(scratch_, outcome - issued.mixed, observation);
  }
  return observation;
}

void Blend::serialize(const Archive& archive) {
  mixer_.serialize(archive.scope("mixer"));
  errors_.serialize(archive.scope("errors"));
  if (correction_) correction_->serialize(archive.scope("correction"));
}

}  // namespace analogon
