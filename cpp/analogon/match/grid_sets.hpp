// The match sets of one window of a kernel, nearest or correlation grid: a set for each level.
//
//   matcher       a level is                    and its set holds
//   kernel        a radius                      the rows within it
//   nearest       a count, or a share below 1   that many of the nearest rows
//   correlation   a threshold                   the rows that correlate at least that well
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analogon/match/nested_sets.hpp"
#include "analogon/match/window_scan.hpp"

namespace analogon {

enum class Matcher : std::uint8_t { kernel, nearest, correlation };

Metric metric_of(Matcher matcher);
std::string matcher_name(Matcher matcher);
std::string expert_name(Matcher matcher, Index window, double level);

// Puts ascending levels in the order that select() needs. A lower threshold admits more rows.
void smallest_set_first(Matcher matcher, std::vector<double>& levels);

// What a grid's levels are measured against.
struct LevelUnits {
  Index rows;       // of which a level below 1 is a share
  double taps = 1;  // a radius r admits the squared distance taps (r spread)^2
  double spread = 1;
  // Rounded data lands exactly on a limit, and the slack keeps it inside in any units.
  double slack = 1e-9;
};

class GridSets : public NestedSets {
 public:
  // The distances are those of metric_of(matcher).
  void select(Matcher matcher, Values levels, Values distances, const LevelUnits& units);

  double limit(Index level) const { return limits_[level]; }  // the largest distance admitted
  std::vector<Index> nearest_first(Index level, Values distances) const;

 private:
  std::vector<double> limits_;
  std::vector<Index> counts_;
};

}  // namespace analogon
