// A bank of exponential smoothers, one to a lane. See forecast/experts/smoothing.hpp for the
// recursions.
#pragma once

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

inline constexpr Index kSmootherAlign = 8;  // the number of smoothers is a multiple of this

// Every array has one entry per smoother.
struct Smoothers {
  Index count;
  const double* alpha;
  const double* beta;
  const double* damping;
  const double* is_ratio;  // 1 where the season multiplies, 0 where it adds
  double* level;
  double* trend;
  double* error;          // the last one
  double* error_squares;  // discounted sums, whose ratio is the errors' autocorrelation
  double* error_products;
};

// One season's indexes at the phase of one row.
struct SeasonPhase {
  double* indexes;
  const double* gamma;
  double least_gain;  // so that the first cycles are averaged equally
};

struct SmoothingStep {
  double outcome;
  double weight;  // of this row in the errors' autocorrelation
  double least_alpha;
  double least_beta;
  const SeasonPhase* seasons;
  Index season_count;
};

struct SmoothingLoops {
  void (*observe)(const Smoothers& bank, const SmoothingStep& step);
  // Writes the forecasts one row further ahead than the last call did, or one step ahead if
  // `first`. `path` is room for 4 numbers a smoother; `trust` in [0, 1] scales the autocorrelation.
  void (*project)(const Smoothers& bank, bool first, double trust, const SeasonPhase* seasons,
                  Index season_count, double* path, double* forecasts);
  // losses = keep * losses + weight * (forecasts - outcome)^2
  void (*score)(double* losses, const double* forecasts, Index n, double outcome, double keep,
                double weight);
  // The mean of the forecasts under weights (1 + x / 8)^-8, close to exp(-x), where
  // x = sharpness * (loss / least loss - 1).
  double (*blend)(const double* losses, const double* forecasts, Index n, double sharpness);
};

}  // namespace analogon::simd
