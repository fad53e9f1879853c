// Tunes a kernel, the noise and the correlation within subjects together, by restricted likelihood.
#pragma once

#include "analogon/gp/tuning.hpp"

namespace analogon::gp {

enum class Correlation : std::uint8_t {
  deviations,   // each subject has its own level, slopes and smooth deviation
  persistence,  // each subject's errors are an autoregression along its rows
};

// Starts from `tuned`, and replaces it and the sample's errors. Persistence keeps their profiles.
// Returns the restricted log likelihood.
double tune_errors(Sample& sample, Tuned& tuned, Correlation kind, const Method& method,
                   const Tuning& tuning, bool uneven_noise, Job& job);

}  // namespace analogon::gp
