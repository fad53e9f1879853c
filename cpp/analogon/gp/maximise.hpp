// Maximises a smooth, costly function of a few variables in a box: BFGS in a trust region.
#pragma once

#include <vector>

#include "analogon/gp/matrix.hpp"

namespace analogon::gp {

class Objective {
 public:
  virtual ~Objective() = default;
  virtual double value(const std::vector<double>& at) = 0;  // -infinity where it is not defined
  virtual std::vector<double> gradient() = 0;               // where `value` was last asked
};

struct Climb {
  std::vector<double> at;
  std::vector<double> curvature;  // an estimate of minus the Hessian, square and positive definite
  double value = -kInfinity;
  bool converged = false;
};

// Moves `climb` uphill until less than about `tolerance` is left to gain, or until a whole Newton
// step both promises and gains less than `enough`. That spares the last gradient.
void maximise(Objective& objective, Values lower, Values upper, double tolerance, Climb& climb,
              double enough = 0);

}  // namespace analogon::gp
