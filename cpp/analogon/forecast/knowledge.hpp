// All that a forecast with the prior rests on besides the rows, as it stood at each recent origin.
//
// The network runs only when a forecast is asked for, and that may be long after its origin, as in
// a backtest. Since nothing here is ever changed, only superseded, the answer is the same to the
// bit.
#pragma once

#include "analogon/forecast/effects.hpp"
#include "analogon/forecast/mixture.hpp"
#include "analogon/forecast/prior/weights.hpp"
#include "analogon/support/versions.hpp"
#include "analogon/time/almanac.hpp"

namespace analogon {

struct Seasons {
  std::vector<double> periods;

  void serialize(const Archive& archive);
};

bool has_season(Values periods, double period);  // to within 2%
// Adds a period to ascending ones, unless they have it or are three already.
void add_season(std::vector<double>& periods, double period);

struct Knowledge {
  Knowledge(Index near_steps, Index first_row) : near(near_steps, 0, first_row) {}

  Versions<Almanac> almanac;
  Versions<Seasons> seasons;
  Versions<EffectModel> effects;
  Versions<Mixture> mixture;
  Versions<prior::AdaptedLayers> layers;
  // Column h - 1 holds the online experts' forecast of each row, made h rows before it.
  History near;

  void forget_before(Index origin);
  // Takes what the original that this was copied from has gained in its last row.
  void follow(const Knowledge& original);
  void serialize(const Archive& archive, Index inputs, Index end_row);
};

}  // namespace analogon
