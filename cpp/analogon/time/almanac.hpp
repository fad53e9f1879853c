// Where each row of a series stands on its present calendar, by the local clock.
//
// A position counts that calendar's periods. Rows and positions move in step, except at a break:
// when the clocks change, a row falls on a closed day, or the calendar was another one. So a season
// keeps its phase through all of those. Without a regular calendar, a position is a row.
#pragma once

#include <vector>

#include "analogon/time/timeline.hpp"

namespace analogon {

class Almanac {
 public:
  // From `row` on, until the next break, a row's position is the row plus `shift`.
  struct Break {
    Index row;
    Index shift;
  };

  Almanac() = default;
  // Places the dated rows from `first_row` on.
  Almanac(const Timeline& timeline, Index first_row);

  // Whether the timeline's latest time is where this almanac expects it.
  bool foresaw(const Timeline& timeline) const;

  const Frequency& frequency() const { return frequency_; }
  bool regular() const { return frequency_.unit != Frequency::Unit::none; }
  // The first gives the shift that the rows start with.
  const std::vector<Break>& breaks() const { return breaks_; }
  Index position(Index row) const;
  Index local_time(Index position) const;  // clipped to the range of dates

  // The first position of each month, from that of `first` to the one after that of `last`.
  void month_starts(Index first, Index last, std::vector<Index>& starts) const;

  bool operator==(const Almanac& other) const;
  void serialize(const Archive& archive);

 private:
  Index position_at(Index local_time) const {
    return anchor_ + frequency_.nearest_periods(anchor_local_time_, local_time);
  }

  Frequency frequency_;
  Index anchor_ = 0;  // a position, and its local time
  Index anchor_local_time_ = 0;
  std::vector<Break> breaks_{{0, 0}};
};

}  // namespace analogon
