// The kernel, nearest and correlation grids: the classes that followed the matching rows, by an
// exact scan of the whole history. There is an expert for each window and level, in that order.
//
// Labels have no order, so only whether two are equal counts. In a distance, unequal labels lie two
// spreads apart, as those of a fair coin do. Two windows of labels correlate as their one-hot codes
// do, and with inputs the two correlations are averaged by their numbers of values.
#pragma once

#include "analogon/classify/group.hpp"
#include "analogon/match/grid_sets.hpp"
#include "analogon/match/quantizer.hpp"

namespace analogon::classify {

class ScannedExperts : public Group {
 public:
  // Experts that only vote are not smoothed.
  ScannedExperts(const Stream& stream, Matcher matcher, Grid grid, bool voting);

  std::vector<Expert> experts() const;
  void predict(const Stream& stream, Probabilities out);
  Precedents precedents(const Stream& stream, Index expert);

 private:
  // Calls visit(i) with distances_ and sets_ ready for each window i.
  template <class Visit>
  void match(const Stream& stream, const Visit& visit);
  void measure(const Stream& stream, Index i);

  Matcher matcher_;
  Grid grid_;
  double smoothing_;  // rows at the classes' frequencies
  WindowScan scan_;   // of the inputs
  ColumnScales scales_;
  GridSets sets_;
  std::vector<double> mismatches_;
  std::vector<double> distances_;
  std::vector<double> rows_;  // by class: the matches, and the sum of their distances
  std::vector<double> sums_;
};

}  // namespace analogon::classify
