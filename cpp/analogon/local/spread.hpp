// Where a column lies and how wide it is, in a way that a few outliers cannot spoil.
#pragma once

#include <vector>

#include "analogon/local/asinh_transform.hpp"
#include "analogon/support/job.hpp"

namespace analogon::local {

struct Spread {
  double centre;  // the median
  double scale;   // 1 / the standard deviation of the values clipped to [low, high]; 0 if constant
  // The range without its ceil(sqrt(n) / 8) outermost values on each side, made three times as
  // wide. Nothing is left out under 10 rows, or if only one value would remain.
  double low, high;
};

// Of the columns after their transforms, if there are any.
std::vector<Spread> spreads(Table rows, Job& job, std::span<const AsinhTransform> transforms = {});

}  // namespace analogon::local
