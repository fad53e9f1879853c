// A forecast with the prior in a planner's terms: what each cause adds, and the rows behind it.
#pragma once

#include "analogon/forecast/explanation.hpp"
#include "analogon/forecast/outlook.hpp"

namespace analogon {

// Fills in the parts, and adds the prior to the experts that `explanation` has for that step.
void break_down(Outlook outlook, Index step, ForecastExplanation& explanation);

}  // namespace analogon
