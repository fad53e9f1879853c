// The families of experts that a Forecaster knows. To add one, define its Family in the file of its
// experts, and name it in registry.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "analogon/forecast/experts/experts.hpp"

namespace analogon {

using Groups = std::vector<std::unique_ptr<Experts>>;

enum class Stage : std::uint8_t {
  origin,  // from the series alone, for every step ahead as soon as a row arrives
  target,  // for one step ahead, once the inputs up to that row are known
  prior    // the learnt prior, which is mixed with the result of the other two
};

struct Family {
  struct Limits {
    double least = 1, most = 1e9;
    bool required = false;
  };

  // Roughly the numbers that one grid holds, whatever the length of the history.
  struct Footprint {
    double waiting = 0;   // for each forecast that waits for its target
    double per_step = 0;  // for each step ahead
    double once = 0;
  };
  struct Sizes {
    double windows, levels, longest_window, inputs, seasons, longest_season, horizon, effect_terms;
  };

  std::string_view name;
  Stage stage = Stage::origin;
  // It builds on the baseline of the groups with a lower rank, and so runs after them.
  Index rank = 0;
  bool searches = false;  // for precedents, which is most of the cost of a step
  Limits windows = {1, 10'000};
  Limits levels = {};
  Footprint (*footprint)(const Sizes& sizes) = [](const Sizes& sizes) {
    return Footprint{sizes.windows * std::max(sizes.levels, 1.0), 0, 0};
  };
  // `ahead` is for the target stage.
  void (*add)(const GridSettings& grid, const Past& past, Index ahead, Groups& groups) = nullptr;
};

std::span<const Family* const> all_families();
// Throws if there is none.
const Family& family_of(const GridSettings& grid);

}  // namespace analogon
