// Tells outliers and changes of level from values that are merely large.
//
// An excursion is a run of rows far outside the range of all the others. The further out it lies,
// the more often it must have been seen to be believed: once within 8 ranges, twice within 8 x 32,
// and once more for each further factor of 32. So a December peak is data from its second
// appearance, and a value a million times too large is not. An excursion that is still going on
// counts once for each of its rows, and once more because it may go on. If it is the only one, and
// has settled, it is a change of level.
#pragma once

#include <algorithm>
#include <span>

#include "analogon/support/numbers.hpp"

namespace analogon {

// The range of some values.
struct Extent {
  double low = kInfinity;
  double high = -kInfinity;

  static Extent of(Values values);

  void add(double value) {  // NaN changes nothing
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  double width() const { return high - low; }
  double outside(double value) const { return std::max(value - high, low - value); }

  // Whether it can judge a value. Equal values cannot, nor zeros that rounding has blurred.
  bool measures(double value) const {
    constexpr double kRounding = 1e-9;
    return width() > 0 && std::max(high, -low) > kRounding * std::min(std::abs(value), 1.0);
  }
};

// Whether an excursion seen `sightings` times is data and no outlier. `excess` is its distance over
// the largest that is accepted at first sight.
bool believed(double excess, Index sightings);

inline constexpr Index kSettled = 3;  // rows that make a level

// What the last rows leave open: with this probability, coming values lie `offset` from where the
// screened series would put them.
struct Doubt {
  double offset = 0;
  double probability = 0;
};

// Replaces outliers by NaN, and moves the rows before a change of level to the new level.
Doubt screen_outliers(std::span<double> series);

}  // namespace analogon
