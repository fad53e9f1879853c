// The rule of outliers.hpp for learners that must judge each value as it comes.
//
// A value far outside the recent range, and as far from what was expected, is withheld unless such
// values have been seen often enough to be believed. The third in a row that settles is a new
// level: from then on the change is taken off each value, so learners keep their seasons and
// trends, until the old level returns. A new level that never varies is a stuck reading, and
// teaches nothing.
#pragma once

#include <array>
#include <utility>

#include "analogon/learn/outliers.hpp"
#include "analogon/support/archive.hpp"

namespace analogon {

class OutlierScreen {
 public:
  // How many excursions of similar size have come in succession, on one side or at one kind of
  // event.
  struct Sightings {
    double distance = 0;  // from what was expected
    Index count = 0;

    void add(double seen);
    void serialize(const Archive& archive);
  };

  // The value less shift(), or NaN if it is withheld. `expected` is in those terms, or NaN. An
  // excursion at an event in the inputs is believed the second time, if `event` has its sightings.
  double admit(double value, double expected = kMissing, Sightings* event = nullptr) {
    const double level = value - shift_;
    return range_.low <= level && level <= range_.high && !stuck_ ? accept(level)
                                                                  : judge(value, expected, event);
  }

  double shift() const { return shift_; }
  double stuck() const { return stuck_ ? last_ : kMissing; }  // the reading, while it is
  const Extent& range() const { return range_; }              // of the values admitted lately

  void serialize(const Archive& archive);

 private:
  double accept(double level) {
    constexpr Index kEpoch = 4096;  // the range covers between one and two of these
    run_ = 0;
    range_.add(level);
    epoch_.add(level);
    if (++seen_ % kEpoch == 0) range_ = std::exchange(epoch_, {});
    return level;
  }
  double excess(double level, double expected) const;
  double judge(double value, double expected, Sightings* event);

  Extent range_;
  Extent epoch_;
  Index seen_ = 0;
  std::array<Sightings, 2> sightings_{};      // below and above
  Index run_ = 0;                             // values withheld in a row
  std::array<double, kSettled> distances_{};  // of the latest of them
  double last_ = 0;                           // and its value
  Index repeats_ = 0;                         // of that very value
  double shift_ = 0;
  bool stuck_ = false;
};

}  // namespace analogon
