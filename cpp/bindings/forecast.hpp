// What the bindings of the Forecaster and of the Panel share.
#pragma once

#include "analogon/forecast/forecaster.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {

// Distributions cross to Python as a table of plain numbers with a row for each step, so that a
// result can be pickled. The mean comes first.
inline constexpr Index kDistributionSize = sizeof(prior::Distribution) / sizeof(double);
using DistributionRow = std::array<double, kDistributionSize>;
void write_row(const prior::Distribution& distribution, std::span<double> row);
std::vector<prior::Distribution> distributions_of(Table table);

using ClockPairs = std::vector<std::pair<Index, Index>>;
std::vector<ClockChange> changes_of(const ClockPairs& pairs);

// The outcome and inputs of these rows as they were given; NaN for a row not kept.
Array recall(const History& given, const ArrayOf<Index>& rows);

py::tuple to_tuple(const ForecastExplanation& why);

}  // namespace analogon::bindings
