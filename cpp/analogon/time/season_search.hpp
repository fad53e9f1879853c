// Finds the seasons of a series in its past.
//
// The series is whitened by its lag-1 autocorrelation and folded at each candidate period. A period
// scores the sum of squares that its phase means explain, in variances, less a penalty per phase.
// The best is taken out, and the search goes on in what is left.
#pragma once

#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

inline constexpr Index kSeasonSearchRows = 8192;  // pass at most this many, the latest

// Up to `most` periods that `known` does not explain, the strongest first. NaN is a gap.
std::vector<Index> find_seasons(Values series, const std::vector<Index>& known, Index most);

// The period, whole or not, near `period` or near a fraction of it, that fits the series clearly
// best. In weekly data a year of 52.18 rows is found as 52, or as 313 for six of them.
double exact_period(Values series, Index period);

// Whether the series still gives some reason to keep a period that was once found.
bool shows_season(Values series, const std::vector<Index>& known, Index period);

}  // namespace analogon
