// The limits of a Forecaster, checked before anything is allocated.
#pragma once

#include "analogon/forecast/settings.hpp"

namespace analogon {

inline constexpr Index kMostHorizon = 1000;
inline constexpr Index kMostCategories = 256;
inline constexpr Index kMostSeasons = 4;
inline constexpr Index kLongestSeason = 100'000;
inline constexpr double kLargestValue = 1e60;  // so that fourth powers of inputs stay finite

// Whether they ascend and are in range.
bool valid_seasons(const std::vector<Index>& seasons);

// The settings, or an error that names what is out of range or too large, and the way out.
ForecastSettings checked(ForecastSettings settings);

std::vector<ClockChange> checked(std::vector<ClockChange> changes);
// No entry is written if there are none.
void serialize_changes(const Archive& archive, std::vector<ClockChange>& changes);

}  // namespace analogon
