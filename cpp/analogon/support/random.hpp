// Random numbers that are the same on every platform: SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cmath>
#include <numbers>
#include <utility>

#include "analogon/support/numbers.hpp"

namespace analogon {

class Random {
 public:
  static constexpr std::uint64_t kStride = 0x9e3779b97f4a7c15U;

  explicit Random(std::uint64_t seed) : state_(seed) {}

  static std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }
  std::uint64_t bits() { return scramble(state_ += kStride); }
  Index below(Index count) {
    return static_cast<Index>(bits() % static_cast<std::uint64_t>(count));
  }
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }  // from 0 to below 1

  // Two independent ones, by Box and Muller's method.
  std::pair<double, double> normals() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    const double angle = 2 * std::numbers::pi * uniform();
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }

 private:
  std::uint64_t state_;
};

}  // namespace analogon
