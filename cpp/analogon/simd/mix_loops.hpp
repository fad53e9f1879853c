// The passes that a mixing rule makes over its n experts. NaN in `values`, `awake` or `regrets`
// marks an expert that sleeps: it gets no weight, and its regret counts as 0.
#pragma once

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

struct MixLoops {
  // Regrets are cut off here, so that sums of their squares stay finite.
  static constexpr double kLargestRegret = 1e140;

  // Whether no value is below `least` or above `most`.
  bool (*all_within)(const double* values, double least, double most, Index n);

  // regrets = slope (origin - values). Returns the largest absolute regret.
  double (*regrets)(const double* values, double origin, double slope, double* regrets, Index n);

  // sum_j weights[j] values[j], held within the range of the values. NaN if all sleep.
  double (*blend)(const double* weights, const double* values, Index n);

  // sums = keep sums + factor regrets
  void (*accumulate)(double* sums, double keep, double factor, const double* regrets, Index n);

  // sums = keep sums + regrets, and squares = keep^2 squares + regrets^2
  void (*accumulate_both)(double* sums, double* squares, double keep, const double* regrets,
                          Index n);

  // Weights proportional to exp(logs + rate scores). Returns the logarithm of the sum that they
  // were divided by, or NaN if all sleep. `weights` may alias an input.
  double (*softmax)(const double* logs, double rate, const double* scores, const double* awake,
                    double* weights, Index n);

  // Weights proportional to prior max(sums, 0) / (floor + squares), or to the prior where those are
  // all 0. False if all sleep.
  bool (*polynomial)(const double* prior, const double* sums, const double* squares, double floor,
                     const double* awake, double* weights, Index n);

  // logs = log(keep weights + (1 - keep) prior)
  void (*share)(const double* weights, double keep, const double* prior, double* logs, Index n);

  // With rates = min(cap, sqrt(complexity / squares)): sums -= rates regrets^2, and then
  // logs = log(prior rates / cap) + rates sums.
  void (*bernstein)(double* sums, const double* squares, const double* regrets, const double* prior,
                    const double* complexity, double cap, double* logs, Index n);

  // (a, b) = (cosine a + sine b, cosine b - sine a)
  void (*rotate)(double* a, double* b, double cosine, double sine, Index n);

  // With errors = |values - outcome|: each mean moves by `rate` towards its error, which counts as
  // at most `ratio` means, and levels = max(errors, means), or NaN for one that sleeps. Returns
  // whether the largest error is over `ratio` times the lower median of the levels.
  bool (*error_levels)(const double* values, double outcome, double rate, double ratio,
                       double* means, double* levels, Index n);
};

}  // namespace analogon::simd
