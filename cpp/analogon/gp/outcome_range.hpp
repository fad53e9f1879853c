// The values that an outcome can take. Means and intervals are clipped to them.
#pragma once

#include "analogon/gp/region.hpp"

namespace analogon::gp {

bool are_whole(Values values);

struct OutcomeRange {
  Bounds bounds;
  bool inferred = false;  // then a value outside lifts a bound, where otherwise it is refused
  Region where{};         // the inputs at which the bounds hold; with no sides, everywhere

  // Ten or more values that are never negative suggest a floor at 0. If all are 0 or 1, 1 is a
  // ceiling.
  static OutcomeRange suggested_by(Values y);

  void check(Values y, Index inputs) const;
  OutcomeRange admitting(Values y) const;
  Bounds at(Values x) const;
};

}  // namespace analogon::gp
