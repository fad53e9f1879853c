// The experts' weights before any outcome.
#pragma once

#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

struct Prior {
  // Positive numbers, in any scale.
  explicit Prior(Values given);

  Index size() const { return std::ssize(weights); }

  std::vector<double> weights;  // sum to 1
  std::vector<double> logs;
};

}  // namespace analogon
