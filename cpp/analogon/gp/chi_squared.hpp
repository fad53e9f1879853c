// The exact range of the chi-squared statistic for the difference of two imprecise curves.
//
// For the members (u_1, u_2) the difference is Gaussian, with mean d + R B(u) and covariance
// C + R diag(w(u)) R', where B and w are affine in u. So chi2(u) = mean' covariance^-1 mean is
// jointly convex: its maximum is at a corner, and its minimum solves a 2 x 2 linear system.
#pragma once

#include <array>

#include "analogon/gp/matrix.hpp"
#include "analogon/gp/posterior.hpp"

namespace analogon::gp {

// One group's unknown level B, under h = +1 and h = -1. Both segments start at the same point.
using LevelSegments = std::array<Segment, 2>;

// `rows` holds d' and then the two rows of R'. Both matrices are overwritten.
Range chi_squared_range(Block rows, Block covariance, const std::array<LevelSegments, 2>& levels);

// The probability that a chi-squared variable with `dof` degrees of freedom exceeds the statistic.
double chi_squared_tail(double statistic, Index dof);
double chi_squared_critical(double alpha, Index dof);

}  // namespace analogon::gp
