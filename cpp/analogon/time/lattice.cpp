#include "analogon/time/lattice.hpp"

#include <array>
#include <cstdlib>
#include <vector>

namespace analogon {
namespace {

constexpr std::array kGrains{kDay,         kHour,        15 * kMinute, 5 * kMinute, kMinute,
                             30 * kSecond, 10 * kSecond, 5 * kSecond,  kSecond};

bool mostly_within(std::span<const Index> walls, Lattice lattice, Index distance) {
  Index spare = std::ssize(walls) / 8;
  return std::ranges::all_of(walls, [&](Index wall) {
    return std::abs(past_nearest(wall - lattice.phase, lattice.grain)) <= distance || --spare >= 0;
  });
}

// The roundest phase among the times that differ from `sample` by mere jitter. It may lie a little
// outside them, because a job that is due on the hour is only ever late.
Index roundest_phase(std::span<const Index> walls, Index grain, Index sample) {
  const Index reach = 2 * std::min(Lattice{grain}.slack(), Lattice::kMostJitter);
  std::vector<Index> near;
  near.reserve(walls.size());
  for (const Index wall : walls) {
    const Index past = past_nearest(wall - sample, grain);
    if (std::abs(past) <= reach) near.push_back(sample + past);
  }
  const auto [least, most] = std::ranges::minmax(near);
  const auto middle = near.begin() + std::ssize(near) / 2;
  std::ranges::nth_element(near, middle);
  const Index margin = (most - least) / 2;
  for (const Index unit : kGrains) {
    const Index round = *middle - past_nearest(*middle, unit);
    if (unit <= grain && least - margin <= round && round <= most + margin) {
      return floor_modulo(round, grain);
    }
  }
  return floor_modulo(*middle, grain);
}

}  // namespace

Lattice Lattice::through(std::span<const Index> walls) {
  if (walls.size() < 2) return {};
  std::vector<Index> intervals(walls.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i) intervals[i] = walls[i] - walls[i + 1];
  const auto quartile = intervals.begin() + std::ssize(intervals) / 4;
  std::ranges::nth_element(intervals, quartile);
  const Index step = *quartile;
  // An exact step of 61 minutes is not an hour with jitter.
  const bool exact = 4 * std::ranges::count(intervals, step) > 3 * std::ssize(intervals);
  for (const Index grain : kGrains) {
    const Index slack = Lattice{grain}.slack();
    if (grain - 2 * slack > step || (exact && step % grain != 0)) continue;
    if (grain < kHour && step / 100 > grain) break;  // nobody plans so long a step so finely
    for (const Index sample : walls.first(2)) {      // the latest may be a stray
      if (!mostly_within(walls, {grain, sample}, 2 * slack)) continue;
      const Lattice lattice{grain, roundest_phase(walls, grain, sample)};
      if (mostly_within(walls, lattice, slack)) return lattice;
    }
  }
  return {};
}

}  // namespace analogon
