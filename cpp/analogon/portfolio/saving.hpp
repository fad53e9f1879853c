// The two patterns of a portfolio's saved state: bounded arrays, and queues that wait out a delay.
#pragma once

#include <deque>

#include "analogon/support/archive.hpp"

namespace analogon {

inline constexpr Index kLongestDelay = 64;

// Saves or loads `size` entries, oldest first. Each is shaped as `blank`, and has a `serialize`.
template <class Entry>
void serialize_waiting(const Archive& archive, std::deque<Entry>& entries, Index size,
                       const Entry& blank) {
  entries.resize(size, blank);
  for (Index i = 0; i < size; ++i) entries[i].serialize(archive.scope("waiting", i));
}

// Saves or loads an array whose values all lie from `least` to `most`.
template <class Array>
void serialize_within(const Archive& archive, std::string_view name, Array& values, double least,
                      double most) {
  archive.fixed(name, values);
  archive.check(std::ranges::all_of(values, [&](auto v) { return least <= v && v <= most; }), name);
}

}  // namespace analogon
