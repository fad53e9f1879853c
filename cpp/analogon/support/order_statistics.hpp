// Medians, quantiles and the robust scale that follows from them. Each takes O(n) time, and
// reorders the values, of which there must be at least one.
#pragma once

#include <algorithm>
#include <ranges>

#include "analogon/support/numbers.hpp"

namespace analogon {

// The value with `rank` smaller ones.
template <std::ranges::random_access_range Range>
auto ranked(Range&& values, Index rank) {
  std::ranges::nth_element(values, values.begin() + rank);
  return values[rank];
}

// Of an even number of values, the upper of the middle two.
template <std::ranges::random_access_range Range>
auto median(Range&& values) {
  return ranked(values, std::ssize(values) / 2);
}

// The range without its `trimmed` outermost values on each side. Its width is the scale of a
// sample wherever outliers must not count.
inline Bounds trimmed_range(std::span<double> values, Index trimmed) {
  const double low = ranked(values, trimmed);
  const std::span<double> upper = values.subspan(trimmed);
  return {low, ranked(upper, std::ssize(upper) - 1 - trimmed)};
}

}  // namespace analogon
