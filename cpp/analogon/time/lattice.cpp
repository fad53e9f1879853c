#include "analogon/time/lattice.hpp"

#include <array>
#include <cstdlib>
#include <vector>

#include "analogon/support/order_statistics.hpp"

namespace analogon {
namespace {

constexpr std::array kGrains{kDay,         kHour,        15 * kMinute, 5 * kMinute, kMinute,
                             30 * kSecond, 10 * kSecond, 5 * kSecond,  kSecond};

bool mostly_within(std::span<const Index> local_times, Lattice lattice, Index distance) {
  Index spare = std::ssize(local_times) / 8;
  return std::ranges::all_of(local_times, [&](Index local_time) {
    // This has no branch, since irregular times would take it at random.
    spare -= std::abs(past_nearest(local_time - lattice.phase, lattice.grain)) > distance ? 1 : 0;
    return spare >= 0;
  });
}

// The roundest phase among the times that differ from `sample` by mere jitter. It may lie a little
// outside them, because a job that is due on the hour is only ever late.
Index roundest_phase(std::span<const Index> local_times, Index grain, Index sample) {
  const Index reach = 2 * std::min(Lattice{grain}.slack(), Lattice::kMostJitter);
  std::vector<Index> near;
  near.reserve(local_times.size());
  for (const Index local_time : local_times) {
    const Index past = past_nearest(local_time - sample, grain);
    if (std::abs(past) <= reach) near.push_back(sample + past);
  }
  const auto [least, most] = std::ranges::minmax(near);
  const Index middle = median(near);
  const Index margin = (most - least) / 2;
  for (const Index unit : kGrains) {
    const Index round = middle - past_nearest(middle, unit);
    if (unit <= grain && least - margin <= round && round <= most + margin) {
      return floor_modulo(round, grain);
    }
  }
  return floor_modulo(middle, grain);
}

}  // namespace

Lattice Lattice::through(std::span<const Index> local_times) {
  if (local_times.size() < 2) return {};
  std::vector<Index> intervals(local_times.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i)
    intervals[i] = local_times[i] - local_times[i + 1];
  const Index step = ranked(intervals, std::ssize(intervals) / 4);
  // An exact step of 61 minutes is not an hour with jitter.
  const bool exact = 4 * std::ranges::count(intervals, step) > 3 * std::ssize(intervals);
  for (const Index grain : kGrains) {
    const Index slack = Lattice{grain}.slack();
    if (grain - 2 * slack > step || (exact && step % grain != 0)) continue;
    if (grain < kHour && step / 100 > grain) break;    // nobody plans so long a step so finely
    for (const Index sample : local_times.first(2)) {  // the latest may be a stray
      if (!mostly_within(local_times, {grain, sample}, 2 * slack)) continue;
      const Lattice lattice{grain, roundest_phase(local_times, grain, sample)};
      if (mostly_within(local_times, lattice, slack)) return lattice;
    }
  }
  return {};
}

}  // namespace analogon
