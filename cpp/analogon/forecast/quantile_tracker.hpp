// Quantiles of one horizon's error, calibrated online.
//
// An error is measured in a scale made of the recent errors and of how much the matched moments'
// continuations varied. A quantile is that scale times a quantile of the last 500 scaled errors,
// read at a level that moves after each outcome (adaptive conformal inference): up after a miss
// above, and down otherwise. The level moves in log odds and the tails go on without end, so
// long-run coverage needs no assumption about the errors' distribution. Quantiles are sorted, so
// they never cross.
#pragma once

#include <vector>

#include "analogon/support/ring.hpp"

namespace analogon {

class QuantileTracker {
 public:
  QuantileTracker(std::vector<double> levels, Index ahead);

  // What one horizon hands to the next, which has fewer and older errors to go by. 0 if unknown.
  struct Scale {
    double size = 0;
    double excess = 0;  // over the horizon's usual size
  };

  // Fixes the offsets from the mean forecast for the row `target`. `scatter` is 0 if unknown,
  // `nearer` is of the horizon before, and `widening` multiplies the offsets but not the result.
  // No offset is larger than `widest`.
  Scale issue(Index target, double scatter, Scale nearer, double widening, double widest);

  // Empty if none were issued for that row.
  Values offsets(Index target) const {
    return issued_.holds(target) ? issued_[target].first(levels_.size()) : Values{};
  }

  double usual_size() const { return slow_size_; }  // of an error

  void learn(Index target, double error);
  void serialize(const Archive& archive);

 private:
  double scaled_quantile(double log_odds) const;

  std::vector<double> levels_;  // ascending
  std::vector<double> log_odds_;
  Index ahead_;
  Ring issued_;  // the offsets, the scale, and the part of it that came from the scatter
  Ring recent_;
  std::vector<double> sorted_;
  Index scaled_ = 0;  // errors ever put in recent_
  Index seen_ = 0;
  double quick_size_ = 0;
  double slow_size_ = 0;
  double usual_scatter_ = 0;
};

}  // namespace analogon
