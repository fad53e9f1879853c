// Scaling the columns and choosing k or h by leave-one-out validation.
//
// Each column that varies is scaled to a standard deviation of at most 1, and at least kLeastWeight
// if it says little of the targets. With n rows and d such columns, the choice is from
//   k:  max(1, floor(ln(n) / 3))     to  n^0.8
//   h:  0.05 r (ln(n) / n)^(1 / d)   to  3 r sqrt(d) n^(-1 / (d + 4)),
// where r is 1 for the Gaussian kernel and 2.5 otherwise. So whatever the data, k grows while k / n
// shrinks to 0, and h shrinks to 0 while n h^d grows: the conditions for universal consistency.
//
// Skewed columns are first transformed (asinh_transform.hpp), if that lowers the error. Copies of
// rows (copies.hpp) are left out of all this, so n counts the originals, and k is then multiplied
// by their repeats.
#pragma once

#include "analogon/local/settings.hpp"

namespace analogon::local {

inline constexpr double kLeastWeight = 1.0 / 16;
inline constexpr Index kTuningSteps = 32;  // the job advances by at most this

// `labels` is 0 for a regression.
Settings tune(Method method, Table rows, Values targets, Index labels, Job& job);

}  // namespace analogon::local
