// Sorting rows by one input, which would otherwise cost four times the state-space solver's fit.
#pragma once

#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon::gp {

// The rows in rising order of one column, whose values are finite. Ties keep their order.
std::vector<Index> rising_order(Table x, Index column);

}  // namespace analogon::gp
