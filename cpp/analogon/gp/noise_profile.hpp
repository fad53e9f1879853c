// Learns how the noise variance changes along an input, from squared residuals.
//
// It is a gamma regression on the logs of a VarianceProfile, under a Gaussian prior: a line plus a
// random walk. Laplace's approximation to the evidence picks the prior's size, or even noise.
#pragma once

#include <optional>

#include "analogon/gp/error_model.hpp"

namespace analogon::gp {

struct Scatter {
  std::vector<double> squares;   // each with the expectation of its row's variance
  std::vector<double> freedoms;  // the degrees of freedom of each: 1 less the row's leverage
};

// The profile, if its log evidence over even noise is above `least_gain`. Each factor is the
// posterior mean, against the mean of the squares.
std::optional<VarianceProfile> learn_profile(Table x, Index input, const Scatter& scatter,
                                             double least_gain);

}  // namespace analogon::gp
