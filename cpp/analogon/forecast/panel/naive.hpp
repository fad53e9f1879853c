// The seasonal naive forecast, a backtest's benchmark: each step repeats the latest value at its
// phase of the shortest season, or the last value if there is no season.
#pragma once

#include "analogon/forecast/panel/panel.hpp"

namespace analogon::panel {

// Writes each step's forecast, and the standard deviation of its error if changes are independent
// from cycle to cycle. Returns the past's mean absolute change over one cycle, which is MASE's
// unit.
double seasonal_naive(const Panel& panel, Index series, TableView<double> out);

}  // namespace analogon::panel
