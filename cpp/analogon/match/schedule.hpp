// When cell edges and scales are renewed, and when old rows are dropped.
//
// A generation is live from one swap to the next. Swaps come at powers of two. With a limit of M
// rows they come every M / 4 rows from row M on, and each keeps the latest 3 M / 4. All of it is a
// function of the row count, so there is nothing to save.
#pragma once

#include <algorithm>
#include <bit>

#include "analogon/support/errors.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon {

class Schedule {
 public:
  static constexpr Index kLeastHistory = 16;

  // A `max_history` of 0 keeps every row.
  explicit Schedule(Index max_history = 0) : limit_(max_history), stride_(max_history / 4) {
    require(limit_ == 0 || limit_ >= kLeastHistory, About{"max_history"}, "is ", limit_,
            "; give at least ", kLeastHistory, " rows, or None to keep all");
  }

  bool keeps_all() const { return limit_ == 0; }

  // The latest swap at or before `rows` rows; 0 before the first row.
  Index last_swap(Index rows) const {
    if (limit_ == 0) return power_of_two(rows);
    if (rows < limit_) return power_of_two(std::min(rows, limit_ - stride_));
    return rows - (rows - limit_) % stride_;
  }

  Index next_swap(Index rows) const {
    const Index last = last_swap(rows);
    if (limit_ > 0 && rows >= limit_) return last + stride_;
    const Index doubled = std::max<Index>(2 * last, 1);
    return limit_ > 0 && doubled > limit_ - stride_ ? limit_ : doubled;
  }

  // The row count at which work starts on the generation that goes live at `swap`.
  Index start(Index swap) const { return swap - (dropping(swap) ? stride_ : swap / 4); }

  // The oldest row of the generation that goes live at `swap`.
  Index origin(Index swap) const { return dropping(swap) ? swap - (limit_ - stride_) : 0; }

  // How far the coming generation should have been built after `rows` rows. It gains on the present
  // at a fixed pace of about four rows a step.
  Index built(Index rows) const {
    const Index swap = next_swap(rows);
    const Index begun = start(swap);
    if (rows <= begun) return origin(swap);
    const Index pace = (swap - origin(swap)) / (swap - begun) + 1;
    return std::min(rows, origin(swap) + (rows - begun) * pace);
  }

  // The oldest row still needed after `rows` rows: pass it to History::forget_before.
  Index oldest(Index rows) const { return limit_ == 0 ? 0 : origin(last_swap(rows)); }

 private:
  static Index power_of_two(Index rows) {
    return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(rows)));
  }
  bool dropping(Index swap) const { return limit_ > 0 && swap >= limit_; }

  Index limit_;
  Index stride_;
};

}  // namespace analogon
