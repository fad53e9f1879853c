// The one interface of the online experts that forecast numbers.
//
// An object is a group of experts that share their work. NaN is the forecast of one that sleeps.
#pragma once

#include <string>
#include <vector>

#include "analogon/forecast/past.hpp"
#include "analogon/learn/error_scale.hpp"
#include "analogon/match/precedent.hpp"
#include "analogon/support/ring.hpp"

namespace analogon {

// One grid of python/analogon/experts.py. A family ignores the fields that are not its own.
struct GridSettings {
  std::string family;               // its name in the registry
  std::vector<Index> windows = {};  // ascending; empty for a growing partition
  std::vector<double> levels = {};  // ascending: cell levels, radii, neighbours or thresholds
  double forgetting = 1;
  bool smooth = false;
  bool relative = false;
  Index candidates = 0;  // 0 for an exact search
  bool adapt = true;
  bool nearest = true;
};

// One row to be forecast `ahead` rows after the last known outcome.
struct Target {
  Present present{};
  Index ahead = 1;
  double base = kMissing;       // its forecast from the series alone, if there is one
  const Ring* bases = nullptr;  // the same for recent rows
};

// What the groups of one stage share in one step. The arrays have a place for each row to forecast.
struct StepContext {
  explicit StepContext(Index rows)
      : observation_weights(rows), deviations(rows), baseline(rows), scatter(rows), slots(rows) {}

  // Writes NaN for a group of that many experts, all asleep.
  void sleep(Index experts) const {
    for (double* slot : slots) std::fill_n(slot, experts, kMissing);
  }

  std::vector<ObservationWeight> observation_weights;  // of the row to learn
  std::vector<double> deviations;                      // the usual error
  std::vector<double> baseline;  // the last value, until a group improves on it
  std::vector<double> scatter;   // how much what followed the matches varied, summed over groups
  bool wants_scatter = false;
  std::vector<double*> slots;  // where the next group's forecasts go
  Target target;               // in the target stage only, whose arrays have one place
};

class Experts {
 public:
  virtual ~Experts() = default;

  virtual Index size() const = 0;
  virtual std::string name(Index expert) const = 0;
  virtual double prior(Index /*expert*/) const { return 1; }  // its starting weight
  virtual Index reach(const Past& past) const = 0;  // rows of lags behind the oldest row it may use

  // Learns the next row, which is now in the history and may be missing.
  virtual void learn(const Past& /*past*/, const StepContext& /*step*/) {}

  // Writes to step.slots. In the origin stage this follows each `learn`. In the target stage it may
  // come at any time, uses only the outcomes learnt, and changes nothing that a later call notices.
  virtual void forecast(const Past& past, StepContext& step) = 0;

  // The moments behind an expert's forecast one row ahead, if it draws on any.
  virtual Precedents precedents(const Past& /*past*/, const Target& /*target*/, Index /*expert*/) {
    return {};
  }

  // `known` is the number of rows learnt.
  virtual void serialize(const Archive& /*archive*/, const Past& /*past*/, Index /*known*/) {}
};

}  // namespace analogon
