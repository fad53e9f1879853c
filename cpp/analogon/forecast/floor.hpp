// Whether zero is a floor to a series, judged from its past alone.
//
// Counts have that floor if they have never been negative, apart from a few small values such as
// returned goods. Other numbers that have never been negative have it too, unless they are heading
// for zero in steps that do not shrink, as temperatures do in autumn.
#pragma once

#include <array>

#include "analogon/support/versions.hpp"

namespace analogon {

class Floor {
 public:
  // `rows` counts the outcome's own, and `season` is the shortest or 0.
  void learn(double outcome, Index rows, Index season);

  bool holds(Index origin) const { return verdicts_.at(origin).holds; }  // after that many rows

  void forget_before(Index origin) { verdicts_.forget_before(origin); }
  void follow(const Floor& original) { verdicts_.follow(original.verdicts_); }
  void serialize(const Archive& archive, Index rows);

 private:
  struct Verdict {
    bool holds = false;

    void serialize(const Archive& archive) { archive.value("holds", holds); }
  };
  // A running mean with a short and with a long memory.
  struct Means {
    double recent = 0, earlier = 0;

    void add(double value, double count, double memory);
  };

  Versions<Verdict> verdicts_;
  double seen_ = 0, fractions_ = 0, negatives_ = 0, zeros_ = 0;  // counts of outcomes
  double lowest_ = 0, highest_ = 0, last_ = 0;
  Means levels_, steps_;
};

}  // namespace analogon
