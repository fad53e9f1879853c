#include "analogon/learn/outliers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analogon/support/order_statistics.hpp"

namespace analogon {
namespace {

constexpr double kBelievedAtOnce = 8;  // ranges
constexpr double kPerSighting = 32;
constexpr Index kLeastOthers = 5;  // rows that make a range

// The median of an even sample.
double typical_value(Values series) {
  constexpr Index kSample = 31;
  std::array<double, kSample> sample{};
  const Index rows = std::ssize(series);
  const Index places = std::min(rows, kSample);
  Index count = 0;
  for (Index i = 0; i < places; ++i) {
    for (Index row = i * rows / places; row < (i + 1) * rows / places; ++row) {
      if (std::isnan(series[row])) continue;
      sample[count++] = series[row];
      break;
    }
  }
  return count == 0 ? 0 : median(std::span(sample).first(count));
}

// The rows that lie more than `radius` from `centre`, and the others.
struct Excursions {
  Extent others;
  Index other_rows = 0;
  Index count = 0;
  Index open_rows = 0;  // of the one that is still going on
  Index open_from = 0;

  Excursions(Values series, double centre, double radius) {
    for (Index row = 0; row < std::ssize(series); ++row) {
      const double distance = std::abs(series[row] - centre);
      if (distance <= radius) {
        others.add(series[row]);
        ++other_rows;
        open_rows = 0;
      } else if (distance > radius && open_rows++ == 0) {
        ++count;
        open_from = row;
      }
    }
  }
};

double mean_of_known(Values values) {
  double mean = 0;
  double count = 0;
  for (const double value : values) {
    if (!std::isnan(value)) mean += (value - mean) / ++count;
  }
  return mean;
}

Doubt follow_new_level(std::span<double> series, const Excursions& found) {
  constexpr Index kCompared = 16;  // rows on each side
  const Values after = series.subspan(found.open_from);
  const Extent extent = Extent::of(after);
  Index from = found.open_from;
  for (Index known = 0; from > 0 && known < kCompared;) known += std::isnan(series[--from]) ? 0 : 1;
  const double jump = mean_of_known(after.first(std::min(std::ssize(after), kCompared))) -
                      mean_of_known(series.subspan(from, found.open_from - from));
  if (kBelievedAtOnce * extent.width() > std::abs(jump)) return {};
  for (double& value : series.first(found.open_from)) value += jump;
  return {-jump, 1 / (static_cast<double>(found.open_rows) + 2)};
}

}  // namespace

bool believed(double excess, Index sightings) {
  return excess <= std::pow(kPerSighting, static_cast<double>(std::min<Index>(sightings - 1, 100)));
}

// Each lane keeps its own extent, so that no comparison waits for the one before.
Extent Extent::of(Values values) {
  constexpr std::size_t kLanes = 4;
  std::array<Extent, kLanes> lanes;
  for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) lanes[lane].add(values[lane]);
  }
  Extent all;
  for (const Extent& lane : lanes)
    all = {std::min(all.low, lane.low), std::max(all.high, lane.high)};
  for (const double value : values) all.add(value);
  return all;
}

Doubt screen_outliers(std::span<double> series) {
  constexpr Index kMostSizes = 4;  // outliers of unlike sizes hide each other, and go in turns
  Doubt doubt;
  for (Index turn = 0; turn < kMostSizes; ++turn) {
    const double centre = typical_value(series);
    const Extent all = Extent::of(series);
    const double radius = std::max(all.high - centre, centre - all.low) / kBelievedAtOnce;
    const Excursions found(series, centre, radius);
    if (found.other_rows < kLeastOthers || !found.others.measures(radius)) break;
    const double ranges = std::max(found.others.outside(all.low), found.others.outside(all.high)) /
                          found.others.width();
    if (ranges <= kBelievedAtOnce) break;

    if (believed(ranges / kBelievedAtOnce, found.count + found.open_rows)) {
      if (found.count > 1 || found.open_rows < kSettled) break;
      const Doubt old_level = follow_new_level(series, found);
      if (old_level.probability == 0) break;
      doubt = old_level;
      continue;
    }
    for (double& value : series) value = std::abs(value - centre) > radius ? kMissing : value;
  }
  return doubt;
}

}  // namespace analogon
