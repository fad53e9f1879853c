// Saved numbers that must lie in a range, so that no sum or product of them can overflow.
#pragma once

#include "analogon/mix/saved.hpp"

namespace analogon::classify {

inline void numbers_within(const Archive& archive, std::string_view name, std::span<double> numbers,
                           double least, double most) {
  finite_numbers(archive, name, numbers, least);
  archive.check(std::ranges::all_of(numbers, [&](double x) { return x <= most; }), name);
}

}  // namespace analogon::classify
