// Finds dependence among rows that come with no subjects, from their order and their residuals.
//
// A design that repeats suggests subjects: a new one starts wherever an input turns back, or the
// k-th row at each x is the k-th subject's. Or each group's errors may persist from row to row.
#pragma once

#include "analogon/gp/fit.hpp"

namespace analogon::gp {

constexpr Index kLeastRowsToPersist = 24;  // of both groups; fewer are taken as independent

enum class Dependence : std::uint8_t { none, subjects, repeats, persistence };

// Whether neighbouring rows of a group are mostly neighbours on the curve.
bool is_ordered(Table x, Values groups);

// `fit` is of both groups' rows, as if independent. It takes on the dependence that is found.
Dependence learn_dependence(Fit& fit, Values groups, Job& job);

}  // namespace analogon::gp
