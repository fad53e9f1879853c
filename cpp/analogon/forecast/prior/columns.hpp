// The columns of numbers that the prior's network reads, and their sizes.
//
// The weights fit these columns in this order. After any change to them, train the prior again and
// raise the Forecaster's algorithm version.
#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <span>

#include "analogon/support/numbers.hpp"

namespace analogon::prior {

inline constexpr Index kSummary = 161;     // numbers that describe an origin
inline constexpr Index kCandidates = 171;  // partial forecasts of one target
inline constexpr Index kEvidence = 82;     // further numbers that describe that target
inline constexpr Index kFeatures = kCandidates + kEvidence;

// Like x for small x, and like the fourth root for large, with no logarithm to pay for.
inline float compressed(float x) {
  const float root = std::sqrt(1 + std::abs(x));
  return x / (root * std::sqrt(root));
}

// Fills a column, each number in a form that suits a network. What is left over stays 0.
class Column {
 public:
  explicit Column(std::span<float> room) : next_(room.data()), end_(next_ + room.size()) {
    std::ranges::fill(room, 0.0F);
  }

  void plain(double value) {
    assert(next_ < end_);
    *next_++ = static_cast<float>(value);
  }
  void amount(double value) { plain(compressed(static_cast<float>(std::clamp(value, -1e3, 1e3)))); }
  void ratio(double value) {
    plain(0.5F * std::log(static_cast<float>(std::clamp(value, 0.0, 1e4) + 0.003)));
  }

 private:
  float* next_;
  [[maybe_unused]] float* end_;
};

}  // namespace analogon::prior
