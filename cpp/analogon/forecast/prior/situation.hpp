// What the prior is told: a stretch of one series, its calendar, and the rows to forecast.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "analogon/support/numbers.hpp"

namespace analogon::prior {

// The outcome, had the inputs no effect. One that multiplies is given as its logarithm.
inline double without_effect(double outcome, double effect, bool multiplies) {
  return multiplies ? outcome * std::exp(-effect) : outcome - effect;
}

inline constexpr Index kLongestContext = 40'000;  // rows

// How many of the `available` rows are worth reading: nine cycles of each season that they reach.
inline Index context_rows(Values seasons, Index available) {
  double rows = 2304;
  for (const double season : seasons) {
    if (season < static_cast<double>(std::min(available, kLongestContext)))
      rows = std::max(rows, 9 * season);
  }
  return std::min({static_cast<Index>(rows), available, kLongestContext});
}

struct Situation {
  Values outcomes;  // the oldest first, with NaN for a gap; at least one is known
  // What the inputs did to each outcome; empty if nothing. Where they multiply, it is a logarithm.
  Values effects = {};
  bool multiplies = false;
  Values seasons = {};  // in rows, ascending; they need not be whole
  // The first row of each month, counted like `outcomes`, from the month of the first outcome to
  // the month after the furthest target. Empty without dates, or if a row is longer than a day.
  std::span<const Index> month_starts = {};
  Index week = 0;             // rows, where there are month starts
  bool may_cross = false;     // whether it may cross zero, even if it never has
  bool season_given = false;  // whether the user vouches for the shortest season
};

// What a forecast may draw on. One that only trains the network needs no parametric fit (law.hpp).
struct Aids {
  bool windows = true;
  bool law = false;
};

struct Target {
  Index ahead = 1;  // rows after the last of the outcomes
  double effect = 0;
};

}  // namespace analogon::prior
