// Saved numbers that must be finite, since one NaN would spread to every weight, and within a range
// where a sum or product of them could overflow.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "analogon/support/archive.hpp"

namespace analogon {

inline constexpr Index kMostSteps = Index{1} << 53;

inline void finite_numbers(const Archive& archive, std::string_view name, std::span<double> numbers,
                           double least = -1e300, double most = 1e300) {
  archive.fixed(name, numbers);
  archive.check(std::ranges::all_of(numbers, [&](double x) { return x >= least && x <= most; }),
                name);
}

inline void finite_size(const Archive& archive, std::string_view name, double& size) {
  finite_numbers(archive, name, {&size, 1}, 0);
}

}  // namespace analogon
