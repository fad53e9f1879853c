#include "analogon/forecast/prior/distribution.hpp"

#include <algorithm>
#include <cmath>

namespace analogon::prior {
namespace {

double log_odds(double level) { return std::log(level / (1 - level)); }

const Knots& knot_log_odds() {
  static const Knots kLogOdds = [] {
    Knots values{};
    std::ranges::transform(kLevels, values.begin(), log_odds);
    return values;
  }();
  return kLogOdds;
}

// The slope of the piece below knot `above` over its slope at its inner end; 1 if it is straight.
double warp(const Knots& knots, Index above) {
  if (above != 1 && above != kKnots - 1) return 1;
  const Knots& odds = knot_log_odds();
  const auto slope = [&](Index k) { return (knots[k] - knots[k - 1]) / (odds[k] - odds[k - 1]); };
  const double inner = slope(above == 1 ? 2 : above - 1);
  const double ratio = inner > 0 ? std::clamp(slope(above) / inner, 1.0, 100.0) : 1;
  return above == 1 ? 1 / ratio : ratio;
}

// A map of [0, 1] onto itself with the slope 1 / warp at 0. Its inverse has the inverse warp.
double warped(double share, double warp) {
  return 0 < share && share < 1 ? share / (share + warp * (1 - share)) : share;
}

}  // namespace

double Distribution::spread() const {
  double sum = 0;
  for (Index k = 0; k < kKnots; ++k) sum += kMasses[k] * std::abs(knots[k] - median());
  return sum;
}

double Distribution::pinball(double outcome) const {
  double sum = 0;
  for (Index k = 0; k < kKnots; ++k)
    sum += 2 * kMasses[k] * ((outcome < knots[k] ? 1 : 0) - kLevels[k]) * (knots[k] - outcome);
  return sum;
}

double Distribution::quantile(double level) const {
  const Knots& odds = knot_log_odds();
  const Index above =
      std::upper_bound(kLevels.begin() + 1, kLevels.end() - 1, level) - kLevels.begin();
  if (level == kLevels[above - 1]) return knots[above - 1];
  const double share = (log_odds(level) - odds[above - 1]) / (odds[above] - odds[above - 1]);
  return bounds.clip(std::lerp(knots[above - 1], knots[above], warped(share, warp(knots, above))));
}

double Distribution::probability(double value, bool inclusive) const {
  const Knots& odds = knot_log_odds();
  const Index passed = (inclusive ? std::ranges::upper_bound(knots, value)
                                  : std::ranges::lower_bound(knots, value)) -
                       knots.begin();
  const Index above = std::clamp<Index>(passed, 1, kKnots - 1);
  const double gap = knots[above] - knots[above - 1];
  if (!(gap > 0)) return passed == 0 ? 0 : 1;
  const double share = std::clamp((value - knots[above - 1]) / gap, -200.0, 200.0);
  return 1 / (1 + std::exp(-std::lerp(odds[above - 1], odds[above],
                                      warped(share, 1 / warp(knots, above)))));
}

void Distribution::bound(const Bounds& given) {
  bounds = given;
  for (Index k = 0; k < kKnots; ++k) {
    const double held = bounds.clip(knots[k]);
    mean += kMasses[k] * (held - knots[k]);
    knots[k] = held;
  }
  mean = bounds.clip(mean);
}

void Distribution::move(const Knots& moves) {
  for (Index k = 0; k < kKnots; ++k) {
    if (!pinned(knots[k])) knots[k] = bounds.clip(knots[k] + moves[k]);
  }
  std::ranges::sort(knots);
}

void Distribution::allow_for(const Doubt& doubt) {
  for (Index k = 0; k < kKnots; ++k) {
    if ((doubt.offset < 0 ? kLevels[k] : 1 - kLevels[k]) < doubt.probability)
      knots[k] = bounds.clip(knots[k] + doubt.offset);
  }
}

void Distribution::reach_mean() {
  constexpr Index kTail = 2;  // the knot at 2.5%
  if (median() == bounds.low || median() == bounds.high) return;
  const double low = knots[kTail], high = knots[kKnots - 1 - kTail];
  for (Index k = 0; k <= kTail; ++k) {
    if (mean < low) knots[k] = bounds.clip(mean - (low - knots[k]));
    if (mean > high) knots[kKnots - 1 - k] = bounds.clip(mean + (knots[kKnots - 1 - k] - high));
  }
}

}  // namespace analogon::prior
