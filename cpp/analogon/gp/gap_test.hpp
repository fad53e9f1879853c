// Tests that the gap between two curves is zero, at several resolutions at once.
//
// The shapes are made orthonormal in turn, under their information. The level, the slopes, both,
// and ever longer runs of the shapes each get a p-value, and Cauchy's combination (Liu and Xie,
// 2020) joins them. Most of the weight is on the plain shapes, which costs a straight gap little.
//
// With subjects a p-value is that of Hotelling's test on the subjects' scores, so a wrong model of
// their deviations costs power and not level. Without, it is that of an F test, which the same
// test on the rows' scores must confirm.
#pragma once

#include "analogon/gp/comparison.hpp"
#include "analogon/gp/gap.hpp"

namespace analogon::gp {

struct GapTestOptions {
  Values groups;       // 0 or 1 for each row of the sample
  Index lines;         // the shapes of degree 0 and 1
  bool on_link;        // the level is a ratio of rates or of odds
  double freedom;      // of the noise, where there are no subjects
  bool confirm;        // whether the noise is in doubt
  double imprecision;  // of the gap's level
  double alpha;
};

// It leaves the fields on the grid unset.
Test test_gap(const Gap& gap, const GapTestOptions& options, Job& job);

// Two p-values where the model of the errors is in doubt. There is a gap and a prior weight for
// each model. Each resolution has its own posterior of the models, with the shapes so far left
// free. One p-value averages the F tests over it, and the other takes the likeliest model's.
Range p_values_in_doubt(std::span<const Gap> gaps, Values priors, const GapTestOptions& options,
                        Job& job);

// Widens the test's p-value and statistic to hold another p-value.
void include_p_value(Test& test, double p);

// By how much the subjects' scores for the level or a slope vary more than the model says; at least
// 1. In a crossover they do if subjects differ in their response, which the model leaves out.
double design_effect(const Gap& gap, Values groups, Index lines, Job& job);

}  // namespace analogon::gp
