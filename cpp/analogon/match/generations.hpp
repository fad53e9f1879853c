// An index in use, and its successor.
//
// New cell edges, new scales or dropping old rows need a new index. Building one at once would
// stall a live step, so the next generation is built beside the live one, a few rows a step, and
// takes over at the schedule's swap.
#pragma once

#include <utility>

#include "analogon/match/schedule.hpp"

namespace analogon {

// A Generation has the member `Index key`, which is negative until it is begun.
template <class Generation>
struct Generations {
  Generations() = default;
  explicit Generations(const Generation& empty) : live(empty), next(empty) {}

  // Catches up with `rows` rows. key_of(swap) names the generation that is due at a swap, so one
  // serves for as long as the key stays the same. begin(generation) empties one that has just been
  // given its key, and extend(generation, end) adds the rows before `end` that it lacks.
  template <class KeyOf, class Begin, class Extend>
  void follow(const Schedule& schedule, Index rows, const KeyOf& key_of, const Begin& begin,
              const Extend& extend) {
    const auto build = [&](Generation& generation, Index key, Index end) {
      if (std::exchange(generation.key, key) != key) begin(generation);
      extend(generation, end);
    };
    const Index due = key_of(schedule.last_swap(rows));
    if (live.key != due && next.key == due) std::swap(live, next);
    build(live, due, rows);
    const Index swap = schedule.next_swap(rows);
    if (key_of(swap) != due && rows >= schedule.start(swap))
      build(next, key_of(swap), schedule.built(rows));
  }

  Generation live;
  Generation next;
};

}  // namespace analogon
