// One input on its way into the history: screened, carried across gaps, and watched for events.
#pragma once

#include "analogon/learn/outlier_screen.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

class InputColumn {
 public:
  // Writes the columns Past::input and Past::carried. A level shift in an input carries
  // information, so it is not removed.
  void take(double value, bool screened, double* columns) {
    const bool withheld =
        screened && std::isnan(screen_.admit(value)) && std::isnan(screen_.stuck());
    columns[0] = withheld ? kMissing : value;
    if (!std::isnan(columns[0])) {
      if (std::isnan(first_)) first_ = value;
      carried_ = value - first_;
    }
    columns[1] = carried_;
  }

  void serialize(const Archive& archive) {
    screen_.serialize(archive);
    archive.value("first", first_);
    archive.value("carried", carried_);
  }

 private:
  OutlierScreen screen_;
  double first_ = kMissing;
  double carried_ = kMissing;
};

// An event is a value that ends a stretch of equal ones, as a promotion's flag or a holiday does.
class EventWatch {
 public:
  // The outliers seen at such events, or null if this is none.
  OutlierScreen::Sightings* watch(double value) {
    constexpr Index kLeastHeld = 4;  // rows
    if (std::isnan(value)) return nullptr;
    const bool onset = value != last_ && held_rows_ >= kLeastHeld;
    OutlierScreen::Sightings& earlier = sightings_[value > last_ ? 1 : 0];
    held_rows_ = value == last_ ? std::min(held_rows_ + 1, kLeastHeld) : 1;
    last_ = value;
    return onset ? &earlier : nullptr;
  }

  void serialize(const Archive& archive) {
    archive.value("last", last_);
    archive.value("held_rows", held_rows_, 0, kMostSteps);
    for (const Index side : {0, 1}) sightings_[side].serialize(archive.scope("side", side));
  }

 private:
  double last_ = kMissing;
  Index held_rows_ = 0;
  std::array<OutlierScreen::Sightings, 2> sightings_{};  // at falls and at rises
};

}  // namespace analogon
