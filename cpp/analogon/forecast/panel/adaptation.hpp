// Adapts the prior's whole network to the past of a panel, by Adam on forecasts from random
// origins.
//
// At first the last rows of every series are held out. Forecasts of those then set the adapted
// weights' share beside the trained ones, and the calibration. If adapting has paid, further steps
// learn from all rows. The share of the inputs' precedents is judged on the whole past. The steps
// grow with the root of the rows, and a small panel takes none.
#pragma once

#include "analogon/forecast/panel/panel.hpp"

namespace analogon::panel {

Pooled adapt(const Panel& panel, Job& job, Index progress);  // advances the job by that much

}  // namespace analogon::panel
