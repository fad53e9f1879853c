// How much of the targets each column explains alone.
//
// A column is cut into about n^(1/3) bins of equal count. Its relevance is the share of the
// targets' variance (for labels, of their Gini impurity) that lies between the bins, less what
// chance gives: the mean and two standard deviations of that share for a column of noise.
#pragma once

#include <vector>

#include "analogon/support/job.hpp"

namespace analogon::local {

// From 0 to 1. `labels` is 0 for a regression.
std::vector<double> relevances(Table rows, Values targets, Index labels, Job& job);

}  // namespace analogon::local
