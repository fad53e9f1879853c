// One input on its way into the history: guarded, carried across gaps, and watched for events.
#pragma once

#include "analogon/experts/wild_guard.hpp"
#include "analogon/mix/saved.hpp"

namespace analogon {

class InputColumn {
 public:
  WildGuard guard;

  // Writes the columns Past::input and Past::carried.
  void take(double value, bool guarded, double* columns) {
    const double held = guarded ? guard.held(value) : value;  // an effect is trusted no further
    columns[0] = guarded ? guard.admit(value) : value;
    if (!std::isnan(columns[0])) {
      if (std::isnan(first_)) first_ = value;
      carried_ = held - first_;
    }
    columns[1] = carried_;
  }

  // Whether the input accounts for an outcome far above (side 1) or below (-1) the usual: it has
  // just left a value that it had held, as a promotion's flag does, and the outcome went the same
  // way the last time that it left in this direction.
  bool explains(double value, Index side) {
    constexpr Index kLeastHeld = 4;  // rows
    if (std::isnan(value)) return false;
    const bool onset = value != last_ && held_rows_ >= kLeastHeld;
    Index& earlier = sides_[value > last_ ? 1 : 0];
    held_rows_ = value == last_ ? std::min(held_rows_ + 1, kLeastHeld) : 1;
    last_ = value;
    return onset && std::exchange(earlier, side) == side && side != 0;
  }

  void serialize(const Archive& archive) {
    guard.serialize(archive);
    archive.value("first", first_);
    archive.value("carried", carried_);
    archive.value("last", last_);
    archive.value("held_rows", held_rows_, 0, kMostSteps);
    archive.fixed("sides", sides_);
  }

 private:
  double first_ = kMissing;
  double carried_ = kMissing;
  double last_ = kMissing;
  Index held_rows_ = 0;
  std::array<Index, 2> sides_{};  // of the outcome at the last fall and the last rise
};

}  // namespace analogon
