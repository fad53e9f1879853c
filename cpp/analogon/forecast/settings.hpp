// Everything that fixes what a Forecaster does.
#pragma once

#include <optional>
#include <vector>

#include "analogon/forecast/experts/group.hpp"
#include "analogon/mix/settings.hpp"

namespace analogon {

struct ForecastSettings {
  std::vector<GridSettings> grids;
  std::optional<MixSettings> rule = {};  // none for the default; see Blend
  std::vector<Index> seasons = {};       // given; more may be found
  Index horizon = 1;
  std::vector<double> quantiles = {};  // ascending
  std::vector<bool> past_only = {};    // one for each input
  Index max_history = 0;
  bool calendar_seasons = true;  // whether the dates may suggest seasons, if none are given

  // The published construction: no value is held back, and every expert answers every time.
  bool published() const { return rule && rule->bound > 0; }

  // Whether any grid is of the families first..last.
  bool has(Family first, Family last) const {
    return std::ranges::any_of(grids, [&](const GridSettings& grid) {
      return first <= grid.family && grid.family <= last;
    });
  }
  bool has_origin_experts() const { return has(Family::smoothing, Family::same_phase); }
  bool has_matched_means() const { return has(Family::partition, Family::correlation); }
};

}  // namespace analogon
