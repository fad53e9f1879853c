// One input on its way into the history: guarded, carried across gaps, and watched for events.
#pragma once

#include "analogon/forecast/wild_guard.hpp"
#include "analogon/support/saved.hpp"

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

  enum class Event : std::uint8_t { none, first, repeated };

  // An event is a value that ends a stretch of equal ones, as a promotion's flag does. It is
  // repeated if the last in its direction had a like `surprise`: how far off the outcome was, or 0
  // for a usual one.
  Event watch(double value, double surprise) {
    constexpr Index kLeastHeld = 4;  // rows
    constexpr double kSimilar = 10;
    if (std::isnan(value)) return Event::none;
    const bool onset = value != last_ && held_rows_ >= kLeastHeld;
    double& earlier = surprises_[value > last_ ? 1 : 0];
    held_rows_ = value == last_ ? std::min(held_rows_ + 1, kLeastHeld) : 1;
    last_ = value;
    if (!onset) return Event::none;
    const double ratio = surprise / std::exchange(earlier, surprise);
    return 1 / kSimilar < ratio && ratio < kSimilar ? Event::repeated : Event::first;
  }

  void serialize(const Archive& archive) {
    guard.serialize(archive);
    archive.value("first", first_);
    archive.value("carried", carried_);
    archive.value("last", last_);
    archive.value("held_rows", held_rows_, 0, kMostSteps);
    finite_numbers(archive, "surprises", surprises_);
  }

 private:
  double first_ = kMissing;
  double carried_ = kMissing;
  double last_ = kMissing;
  Index held_rows_ = 0;
  std::array<double, 2> surprises_{};  // at the last fall and the last rise
};

}  // namespace analogon
