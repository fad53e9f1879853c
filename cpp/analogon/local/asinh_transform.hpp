// A strictly rising map that draws in the long tail of a column.
#pragma once

#include <cmath>
#include <vector>

#include "analogon/support/job.hpp"

namespace analogon::local {

inline constexpr double kLeastKnee = 1e-200;  // so that no input overflows when divided by it

// Nearly straight within `knee` of `origin`, and a logarithm beyond. A knee of 0 changes nothing.
struct AsinhTransform {
  double origin = 0, knee = 0;

  double operator()(double x) const {
    return knee > 0 ? knee * std::asinh((x - origin) / knee) : x;
  }
};

// For each column that is far from evenly spread, the transform that makes it most like its ranks.
std::vector<AsinhTransform> asinh_transforms(Table rows, Job& job);

}  // namespace analogon::local
