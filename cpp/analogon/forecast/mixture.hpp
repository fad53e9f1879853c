// Mixes the prior's distribution with the online experts' forecast, and calibrates its spread.
//
// The forecast moves a share w of the way from the prior's mean to the experts'. The mean's share
// minimises the past squared error, and the quantiles' share the absolute error of the median, so
// an intermittent series keeps its median of 0. Each is a regression on the disagreement, pooled
// over nearby steps and shrunk toward a starting share. The median is then shifted, and the
// shoulder and the tail on each side stretched, by amounts that follow the gradient of the pinball
// loss, pooled over horizons within a factor of two. Further stretches follow the target's
// circumstances, and the rare outcomes in the far tails. Where most outcomes are 0, the mean is
// scaled by the ratio of past outcomes to past means.
#pragma once

#include <array>

#include "analogon/forecast/prior/distribution.hpp"
#include "analogon/forecast/settings.hpp"

namespace analogon {

class Mixture {
 public:
  struct Shares {
    double mean = 0;
    double quantiles = 0;
  };

  // Two harmonics of the phase of the shortest season, and how strongly the inputs act.
  using Circumstances = std::array<double, 5>;

  // `start` is the share with no evidence.
  Shares shares(Index step, double start) const;

  // `disagreement` is the experts' forecast less the prior's mean.
  void learn_shares(Index step, double start, const prior::Distribution& prior, double disagreement,
                    double outcome);

  void calibrate(Index step, const Circumstances& circumstances,
                 prior::Distribution& forecast) const;
  void learn_spread(Index step, const Circumstances& circumstances,
                    const prior::Distribution& calibrated, double outcome);
  void learn_rate(const prior::Distribution& prior, double outcome);

  // Keeps that share of the stretches, and none of the median's shift.
  void temper(double share);

  void serialize(const Archive& archive);

 private:
  static constexpr Index kSteps = ForecastSettings::kNearSteps;
  static constexpr Index kBands = 11;  // at 1, 2, 4, ..., 1024 steps

  static constexpr Index kParts = 5;  // lower tail and shoulder, median, upper shoulder and tail

  // The places of the arrays in numbers_. A share is products / squares.
  static constexpr Index kProducts = 0;              // by loss and step
  static constexpr Index kSquares = 2 * kSteps;      // the same
  static constexpr Index kCorrections = 4 * kSteps;  // by part and band; a stretch is a logarithm
  static constexpr Index kCounts = kCorrections + kParts * kBands;

  static constexpr Index kCircumstances = std::tuple_size_v<Circumstances>;
  static constexpr Index kSlopes = kCounts + kBands;  // of the log stretch, near and then far
  static constexpr Index kExposures = kSlopes + 2 * kCircumstances;  // their counts

  static constexpr Index kFarTails = kExposures + 2 * kCircumstances;  // log stretches, and a count
  static constexpr Index kSales = kFarTails + 3;  // sums of means, outcomes and squared outcomes

  static Index circumstances_at(Index step) { return step > kSteps ? kCircumstances : 0; }

  std::array<double, kSales + 3> numbers_{};
};

}  // namespace analogon
