// The rows around one origin as the prior must see them: in their places on the calendar, with the
// inputs' effects and the bounds of that time.
#pragma once

#include "analogon/forecast/floor.hpp"
#include "analogon/forecast/knowledge.hpp"
#include "analogon/forecast/pooled.hpp"

namespace analogon {

struct Sources {
  const ForecastSettings& settings;
  const History& given;
  const Floor& floor;
  const Knowledge& knowledge;
  const Pooled* pooled = nullptr;  // in a panel
  const Loan* loan = nullptr;      // the same, and only for the latest origin
};

// What is known of the rows that the history does not hold yet.
struct Coming {
  Table inputs = {};
  Values near = {};  // the online experts' forecasts of them
};

class Layout {
 public:
  // What a Situation refers to.
  struct Room {
    std::vector<double> outcomes, effects, seasons;
    std::vector<Index> month_starts;
    std::vector<Index> rows;  // by place, where there is an outcome
  };

  Layout(const Sources& sources, Index origin, Coming coming);

  const Sources& sources() const { return sources_; }
  Index origin() const { return origin_; }
  const Bounds& bounds() const { return bounds_; }
  const EffectModel& effects() const { return effects_; }

  // None if no row has an outcome.
  std::optional<prior::Situation> situation(Index furthest, Room& room) const;
  prior::Target target(Index step) const;
  Mixture::Circumstances circumstances(const prior::Target& target) const;

  Network::Parameters parameters() const;
  const Mixture& mixture() const;
  bool multiplies() const;         // whether effects are logarithms
  double lent(Index ahead) const;  // the part of an effect that is a borrowed season

  double input(Index j, Index row) const;
  double near(Index step) const;  // the online experts' forecast, or NaN

  // From 0 to 1: how unlike anything that the online experts can know the step is, by its inputs or
  // because the clocks or the calendar have changed.
  double novelty(Index step) const;
  // Whether the next row's date stood out a month or a year ago. It is a quick look, which spares
  // most steps of a live loop the network.
  bool date_stands_out() const;

 private:
  bool dated() const;
  bool borrows() const { return sources_.loan != nullptr && !sources_.loan->effects.empty(); }
  Index clock_shift(Index step) const;

  Sources sources_;
  Index origin_;
  Coming coming_;
  const Almanac& almanac_;
  const EffectModel& effects_;
  Bounds bounds_;
  Index first_row_;  // of those kept at the origin
};

}  // namespace analogon
