// Puts an expert to sleep while its errors are absurd, as with wrong units or a dead feed.
//
// An expert's level is its absolute error in this row or its mean one of late, whichever is more.
// An error over 30 times the median level is a strike, and any other row takes a strike away. At 8
// strikes the expert sleeps. From then on 10 times the median is a strike, and it wakes at none.
#pragma once

#include <vector>

#include "analogon/support/archive.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon {

class Quarantine {
 public:
  // With no experts it must not judge, and nobody sleeps.
  explicit Quarantine(Index experts);

  bool active() const { return !means_.empty(); }
  bool occupied() const { return sleepers_ > 0; }
  bool suspicious() const { return marked_ > sleepers_; }  // of an expert that is awake

  // The forecasts with NaN for those that sleep, unless that leaves none. Valid until the next
  // call of either method.
  Values screened(Values forecasts) const { return occupied() ? masked(forecasts) : forecasts; }

  // Whether this row puts an expert to sleep.
  bool judge(Values forecasts, double outcome);

  void serialize(const Archive& archive);

 private:
  Values masked(Values forecasts) const;
  double median_level();
  void recount();

  Index rows_ = 0;
  Index marked_ = 0;  // experts with a strike
  Index sleepers_ = 0;
  std::vector<double> means_;
  std::vector<double> strikes_;  // negated while the expert sleeps
  mutable std::vector<double> scratch_;
};

}  // namespace analogon
