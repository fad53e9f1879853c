// The variance of counts and proportions, as a function of the mean of both groups together.
//
// It is mu for counts and mu (1 - mu) for proportions, times a dispersion that is learnt. It is
// also the slope of the mean in the canonical link, so a gap that is in proportion to it is a
// constant ratio of rates or of odds, and its test is the score test of that generalised linear
// model.
#pragma once

#include <optional>

#include "analogon/gp/pairs.hpp"

namespace analogon::gp {

class VarianceFunction {
 public:
  // `pooled` has both groups' warped rows. Under Outcome::automatic the outcome is what its values
  // allow, if that variance explains the residuals better than an even one.
  VarianceFunction(const Sample& pooled, Values trials, Outcome outcome, const Warp& warp,
                   const FitOptions& options, Job& job);

  Outcome outcome() const { return outcome_; }
  std::vector<double> at(Table x, Job& job);  // against its mean over the rows; 1 if continuous

 private:
  Outcome outcome_;
  std::optional<Model> mean_;
  double typical_ = 1;
};

}  // namespace analogon::gp
