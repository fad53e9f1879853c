// A forecast's distribution, held as its mean and its quantiles at fixed levels, the knots.
//
// Between knots a quantile is linear in the log odds of its level, and so it goes on beyond them:
// the far tails are exponential. The outermost knots allow for rare glitches, so the way to them
// is warped: it starts at the slope of the piece before.
#pragma once

#include <array>

#include "analogon/learn/outliers.hpp"

namespace analogon::prior {

inline constexpr std::array kLevels{0.001, 0.01, 0.025, 0.05, 0.1,  0.2,   0.3,  0.4,  0.5,
                                    0.6,   0.7,  0.8,   0.9,  0.95, 0.975, 0.99, 0.999};
inline constexpr Index kKnots = std::ssize(kLevels);
inline constexpr Index kMedian = kKnots / 2;

using Knots = std::array<double, kKnots>;

// The probability that each knot stands for, by the trapezoid rule.
inline constexpr Knots kMasses = [] {
  Knots masses{};
  for (Index k = 0; k < kKnots; ++k) {
    masses[k] = (k + 1 < kKnots ? (kLevels[k] + kLevels[k + 1]) / 2 : 1) -
                (k > 0 ? (kLevels[k - 1] + kLevels[k]) / 2 : 0);
  }
  return masses;
}();

// How one step's error goes with the others', as a Gaussian copula. Between steps i < j the normal
// scores have the correlation loading_i loading_j (i / j)^fading. A random walk has the loading 1
// and the fading 1/2, an unknown level the fading 0, and white noise the loading 0.
struct Dependence {
  double loading = 0;
  double fading = 0;
};

struct Distribution {
  double mean = 0;
  Knots knots{};  // ascending
  Dependence dependence = {};
  Bounds bounds = {};  // which the far tails keep to as well
  bool never_zero = false;

  double median() const { return knots[kMedian]; }
  double spread() const;                 // the mean distance from the median
  double pinball(double outcome) const;  // twice its mean over the levels
  double quantile(double level) const;
  void quantiles(Values levels, std::span<double> out) const {
    std::ranges::transform(levels, out.begin(), [&](double level) { return quantile(level); });
  }
  // The probability below `value`; where knots tie with it, `inclusive` says whether they count.
  double probability(double value, bool inclusive) const;

  // Moves what lies outside to the bounds, and the mean with it.
  void bound(const Bounds& given);
  // Whether a knot lies on a bound that outcomes can reach, and so stands for a tie there.
  bool pinned(double knot) const {
    return knot >= bounds.high || (knot <= bounds.low && !(never_zero && bounds.low == 0));
  }
  // Adds moves[k] to knot k, unless it is pinned.
  void move(const Knots& moves);
  // Widens one tail to allow for a level shift that may be undone; see Doubt in learn/outliers.hpp.
  void allow_for(const Doubt& doubt);
  // Widens one side until the mean lies within the central 95%, unless a bound holds most of the
  // probability, as in intermittent demand.
  void reach_mean();
};

}  // namespace analogon::prior
