// What the outcome was at the recent rows whose inputs and phase were nearest to a target's.
//
// A regression cannot follow inputs that act only past a threshold, or only together, as load and
// wind do on the price of power. These precedents can. They miss the present level, so their error
// on the last rows is added, and fades with the step.
#pragma once

#include <Eigen/Core>

#include "analogon/forecast/layout.hpp"
#include "analogon/match/nearest_few.hpp"

namespace analogon {

class InputPrecedents {
 public:
  explicit InputPrecedents(const Layout& layout);

  // How far a forecast's knots and mean must move to equal those of the precedents. Outside the
  // deciles the knots move as those do, since so few rows say nothing of the far tails.
  struct Moves {
    prior::Knots knots{};
    double mean = 0;

    void apply(double share, prior::Distribution& forecast) const;
  };
  Moves toward(Index step, const prior::Distribution& forecast);

 private:
  // The sorted outcomes of the nearest rows that lie before `end`; none if they are too few.
  Values nearest(Index row, Index end);

  const Layout& layout_;
  Index first_ = 0;
  double season_ = 1;
  std::vector<Index> inputs_;  // that have an effect, and their
  std::vector<double> scales_;
  Eigen::ArrayXXf places_;    // of each row in their space, and on the circle of the season
  Eigen::ArrayXf penalties_;  // for age; NaN where the outcome or an input is missing
  Eigen::ArrayXf scratch_;
  std::vector<double> distances_, outcomes_;
  NearestFew few_;
  double usual_error_ = 0, last_error_ = 0;
};

}  // namespace analogon
