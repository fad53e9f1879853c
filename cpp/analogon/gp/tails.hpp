// Tail probabilities and critical values for estimated variances. Degrees of freedom need not be
// whole, and infinite ones stand for a variance that is known.
#pragma once

#include "analogon/gp/matrix.hpp"

namespace analogon::gp {

// P(F > statistic), on `dof` and `freedom` degrees of freedom.
double f_tail(double statistic, Index dof, double freedom);

// The z at which mean -/+ z sd covers a Student's t process with probability 1 - alpha, at one
// point or at all of them at once. It is Hunter's (1976) bound along a spanning tree whose edges
// have these angles, the arc cosines of the correlations; on a fine line, Hotelling's tube formula.
double band_multiplier(double alpha, double freedom, Values angles = {});

// For each point but the first, the least angle to an earlier one.
std::vector<double> spanning_angles(Block covariance);

}  // namespace analogon::gp
