// Finds dependence among rows that come with no subjects, from their order and their residuals.
//
// A design that repeats suggests subjects: a new one starts wherever an input turns back, or the
// k-th row at each x is the k-th subject's. Or each group's errors may persist from row to row.
#pragma once

#include "analogon/gp/fit.hpp"

namespace analogon::gp {

enum class Dependence : std::uint8_t { none, subjects, repeats, persistence };

// `fit` is of both groups' rows, as if independent. It takes on the dependence that is found.
Dependence learn_dependence(Fit& fit, Values groups, Job& job);

}  // namespace analogon::gp
