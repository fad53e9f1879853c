#include "analogon/match/grid_sets.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

namespace analogon {

Metric metric_of(Matcher matcher) {
  return matcher == Matcher::correlation ? Metric::negative_correlation : Metric::squared_distance;
}

std::string matcher_name(Matcher matcher) {
  if (matcher == Matcher::kernel) return "kernel";
  return matcher == Matcher::nearest ? "nearest" : "correlation";
}

std::string expert_name(Matcher matcher, Index window, double level) {
  std::ostringstream name;
  name.precision(level < 100 ? 3 : 10);
  name << matcher_name(matcher) << ", window " << window;
  if (matcher == Matcher::kernel) name << ", radius ";
  if (matcher == Matcher::nearest) name << ", neighbors ";
  if (matcher == Matcher::correlation) name << ", at least ";
  name << level;
  return name.str();
}

void smallest_set_first(Matcher matcher, std::vector<double>& levels) {
  if (matcher == Matcher::correlation) std::ranges::reverse(levels);
}

void GridSets::select(Matcher matcher, Values levels, Values distances, const LevelUnits& units) {
  if (matcher == Matcher::nearest) {
    limits_.assign(levels.size(), kInfinity);
    counts_.resize(levels.size());
    std::ranges::transform(levels, counts_.begin(), [&](double level) {
      const double share = level * static_cast<double>(units.rows) + units.slack;
      return static_cast<Index>(level < 1 ? share : level);
    });
    return nearest(distances, counts_);
  }
  limits_.resize(levels.size());
  std::ranges::transform(levels, limits_.begin(), [&](double level) {
    if (matcher == Matcher::correlation) return units.slack - level;
    return units.taps * square(level * units.spread) * (1 + units.slack);
  });
  within(distances, limits_);
}

std::vector<Index> GridSets::nearest_first(Index level, Values distances) const {
  std::vector<Index> positions(members(level).begin(), members(level).end());
  std::ranges::sort(positions, {}, [&](Index i) { return std::pair(distances[i], i); });
  return positions;
}

}  // namespace analogon
