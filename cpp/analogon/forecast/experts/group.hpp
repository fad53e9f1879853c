// The two kinds of forecasting experts, and the settings that name them.
//
// Origin experts use the series alone, so they forecast every horizon as soon as a row arrives.
// Target experts may use side information up to the target row, so they serve one horizon and are
// asked only once that information is there. NaN is the forecast of an expert that sleeps.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analogon/forecast/past.hpp"
#include "analogon/learn/error_scale.hpp"
#include "analogon/support/ring.hpp"

namespace analogon {

// In the order in which they run: each origin group builds on the baseline of those before it.
enum class Family : std::uint8_t {
  smoothing,
  linear,
  correction,
  analogue,
  same_phase,
  partition,
  kernel,
  nearest,
  correlation
};

// One grid of python/analogon/experts.py, which checks the ranges. A family ignores the fields that
// are not its own.
struct GridSettings {
  Family family = Family::smoothing;
  std::vector<Index> windows;  // ascending; empty for a growing partition
  std::vector<double> levels;  // ascending: cell levels, radii, neighbours or thresholds
  double forgetting = 1;
  bool smooth = false;
  bool relative = false;
  Index candidates = 0;  // 0 for an exact search
};

// A past row that an expert drew on.
struct Match {
  Index row;
  double weight;
};
struct Precedents {
  Index window = 0;
  std::vector<Match> matches;
};

// What the groups share while they forecast from one origin. Arrays are by horizon, from 0.
struct Board {
  std::vector<Lesson> lessons;     // of the row just seen
  double tamed = 0;                // that row's value, with a lone outlier cut back
  std::vector<double> deviations;  // the usual error
  std::vector<double> baseline;    // the last value, until a group improves on it
  std::vector<double> scatter;     // how much what followed the matches varied, summed over groups
  bool wants_scatter = false;
  std::vector<double*> slots;  // where the next group's forecasts go
};

class OriginExperts {
 public:
  virtual ~OriginExperts() = default;

  virtual Index size() const = 0;
  virtual std::string name(Index expert) const = 0;
  virtual double prior(Index /*expert*/) const { return 1; }  // its starting weight
  virtual Index reach(const Past& past) const = 0;  // rows of lags behind the oldest row it may use

  // Learns the newest row of `past`, which may be missing, then forecasts the rows after it.
  virtual void step(const Past& past, Board& board) = 0;

  // The moments behind an expert's one-step forecast, if it draws on any.
  virtual Precedents precedents(const Past& /*past*/, Index /*expert*/) { return {}; }

  virtual void serialize(const Archive& archive, const Past& past) = 0;
};

// One row to be forecast `ahead` rows after the last known outcome.
struct Target {
  Present present;
  Index ahead;
  double base;        // the origin experts' mixture for it; NaN if there are none
  const Ring* bases;  // the same for recent rows
};

class TargetExperts {
 public:
  virtual ~TargetExperts() = default;

  virtual Index size() const = 0;
  virtual std::string name(Index expert) const = 0;
  virtual double prior(Index /*expert*/) const { return 1; }  // within the group
  virtual Index reach(const Past& past) const = 0;

  // Learns the target's row, which is now in the history. Rows come in order.
  virtual void learn(const Past& past, const Target& target, Lesson lesson) = 0;

  // Uses outcomes only of the rows learnt, and changes nothing that a later call could notice.
  virtual void forecast(const Past& past, const Target& target, std::span<double> out) = 0;
  virtual Precedents precedents(const Past& /*past*/, const Target& /*target*/, Index /*expert*/) {
    return {};
  }

  // `known` is the number of rows learnt.
  virtual void serialize(const Archive& archive, const Past& past, Index known) = 0;
};

}  // namespace analogon
