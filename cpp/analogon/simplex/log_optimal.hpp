// The best constant portfolio of one table of price relatives.
#pragma once

#include <vector>

#include "analogon/simplex/solver.hpp"

namespace analogon {

struct LogOptimal {
  std::vector<double> weights;
  double gap = 0;     // the objective's mean is within this of the best
  double growth = 0;  // the mean of log(weights . x), which a row of zeros makes minus infinity
  Index passes = 0;
};

// The relatives must be finite and not negative. `start` is empty, or has a weight per asset. See
// SimplexSolver::solve for `job`.
LogOptimal log_optimal(Table relatives, bool semi_log = false, double tolerance = kUsualGap,
                       Values start = {}, Job* job = nullptr);

}  // namespace analogon
