// Everything that fixes what a Forecaster does.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "analogon/forecast/experts/registry.hpp"
#include "analogon/mix/settings.hpp"

namespace analogon {

// At this reading of the local clock, it jumps by that much.
struct ClockChange {
  Index local_time;
  Index by;
};

struct ForecastSettings {
  std::vector<GridSettings> grids;
  std::optional<MixSettings> rule = {};  // none for the default; see Blend
  std::vector<double> seasons = {};      // given; more may be found
  Index horizon = 1;
  std::vector<double> quantiles = {};  // ascending
  std::vector<bool> past_only = {};    // one for each input
  Index max_history = 0;
  bool calendar_seasons = true;  // whether the dates may suggest seasons, if none are given

  bool calendar_effects = true;  // whether the prior looks up the days of the month and year

  // For each input, or empty: 0 for a number. Otherwise the input holds category numbers, and those
  // from 1 to below this entry each have an effect of their own. Only the prior uses them.
  std::vector<Index> categories = {};
  Bounds bounds = {kMissing, kInfinity};        // a low bound of NaN is 0 where that is a Floor
  std::vector<ClockChange> clock_changes = {};  // ascending; see Forecaster::expect

  Bounds bounds_given(bool floor) const {
    return std::isnan(bounds.low)
               ? Bounds{floor && !published() && bounds.high >= 0 ? 0 : -kInfinity, bounds.high}
               : bounds;
  }
  bool is_category(Index input) const { return !categories.empty() && categories[input] > 0; }
  std::vector<Index> whole_seasons() const {
    std::vector<Index> whole(seasons.size());
    std::ranges::transform(seasons, whole.begin(),
                           [](double season) { return std::llround(season); });
    whole.erase(std::ranges::unique(whole).begin(), whole.end());
    return whole;
  }

  // The published construction: no value is held back, and every expert answers every time.
  bool published() const { return rule && rule->bound > 0; }

  bool has(Stage stage) const {
    return std::ranges::any_of(
        grids, [&](const GridSettings& grid) { return family_of(grid).stage == stage; });
  }
  bool searches() const {
    return std::ranges::any_of(grids,
                               [](const GridSettings& grid) { return family_of(grid).searches; });
  }

  // The published guarantee is about one rule over its own experts, so it leaves the prior out.
  bool has_prior() const { return has(Stage::prior) && !published(); }
  const GridSettings& prior() const {  // there must be one
    return *std::ranges::find(grids, Stage::prior,
                              [](const GridSettings& grid) { return family_of(grid).stage; });
  }
  // The prior needs the seasons and the guarded history too, so it brings at least the last value.
  bool has_origin_stage() const { return has(Stage::origin) || has(Stage::prior); }

  // The steps ahead that the online experts serve.
  static constexpr Index kNearSteps = 12;
  Index near_steps() const { return has_prior() ? std::min(horizon, kNearSteps) : horizon; }
};

}  // namespace analogon
