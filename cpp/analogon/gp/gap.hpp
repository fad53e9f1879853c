// What a model of one curve through two groups' rows says of the gap between them.
//
// The sample carries the columns C: each shape of the gap, times the row's contrast of the groups.
// With P = K^-1 less its projection on the level, the data say all that they know of the shapes'
// coefficients through the information A = C' P C and the score b = C' P y.
#pragma once

#include "analogon/gp/model.hpp"

namespace analogon::gp {

struct Gap {
  Gap(Model& model, Index choice, Job& job);

  // For rows of the carried basis at some points: what the curve leaves unexplained of each.
  struct At {
    std::vector<double> means;      // of the common curve, were there no gap
    std::vector<double> variances;  // if asked for
    Matrix rests;                   // a column for each shape
  };
  At at(Table x, Table basis, bool variances, Job& job) const;

  // How far the priors that are near-ignorant about the gap's level move it, each way: c / (L S).
  double imprecision(double c, double scale) const;

  Model& model;
  Index choice;
  Matrix information;
  Matrix score;   // a row
  double misfit;  // y' P y
};

// The posterior of the coefficients. Those of degree 0 and 1 have a nearly flat prior. The others
// are independent, with variances tau^2 (1 + ((degree - 2) / reach)^2)^-3, the spectrum of a Matern
// 5/2, averaged over a grid of tau and reach.
struct GapEstimate {
  // `spread` is the standard deviation of y.
  GapEstimate(const Gap& gap, std::span<const Index> degrees, double spread);

  Matrix mean;  // a row
  Matrix covariance;
};

}  // namespace analogon::gp
