// Describes a situation to the network: one summary of the origin, and features of each target.
//
// A target's features open with its candidates, the partial forecasts that the network weighs. They
// are in a unit that follows the series, so the prior is exact under a change of units.
#pragma once

#include "analogon/forecast/prior/dynamics.hpp"
#include "analogon/forecast/prior/law.hpp"
#include "analogon/forecast/prior/precedents.hpp"

namespace analogon::prior {

// From the network's numbers for one target back to the outcome's: origin + unit x.
struct Frame {
  double origin = 0;
  double unit = 0;
  double floor = -kInfinity;  // this and all below are in the network's numbers
  double calendar = 0;        // what the target's date has added to the origin
  bool constant = false;
  Bounds plausible = {};  // a few ranges around the past, and more for a far target
  Bounds supported = {};  // where the calendar's precedents allow the median and mean

  double long_mean = 0;         // the mean of the past
  Bounds seen = {};             // the range of the past
  Law::Leeway lawful = {};      // where the parametric fit (law.hpp) allows the forecast to be
  double last_cycle = 0;        // the value a season before the target,
  double last_cycle_share = 0;  // and how far the forecast moves to it

  double inward(double outcome) const { return (outcome - origin) / unit; }
};

class Origin {
 public:
  // `summary` has kSummary places.
  void describe(const Situation& situation, Aids aids, std::span<float> summary);

  // `candidates` has kCandidates places and `features` kFeatures, and the calendar's come first.
  // `precedents`, unless null, takes the rows of series() that they draw on.
  Frame describe(Target target, std::span<float> candidates, std::span<float> features,
                 std::vector<Index>* precedents = nullptr);

  const Series& series() const { return series_; }

 private:
  void describe_kind(Column& summary) const;
  void describe_effects(const Situation& situation, Column& summary);
  double best_multiple(Index season, Column& summary) const;

  Series series_;
  Dynamics dynamics_;
  std::array<CyclePrecedents, 3> cycles_;
  CalendarPrecedents calendar_;
  WindowPrecedents windows_;
  Law law_;
  double untried_ = 0;  // from 1 when a given season has been seen once, to 0 at twice
  Index season_ = 1;
  bool multiplies_ = false;
  bool has_effects_ = false;
  double usual_effect_ = 0;
};

}  // namespace analogon::prior
