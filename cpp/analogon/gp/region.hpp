// Where two curves are compared: a box, the grids that cover it, and how well data cover it.
#pragma once

#include <vector>

#include "analogon/gp/posterior.hpp"
#include "analogon/gp/warp.hpp"

namespace analogon::gp {

struct Grid {
  std::vector<double> points;   // row-major
  std::vector<double> weights;  // of a quadrature; they sum to 1

  Index size() const { return std::ssize(weights); }
  Table table() const { return {points.data(), size(), std::ssize(points) / size()}; }

  // The trapezoid rule for one input, whose points are put in order; else equal weights.
  static Grid through(std::vector<double> points, Index inputs);
};

struct Region {
  std::vector<Range> sides;

  static Region around(Table x);
  // Where both samples have data; along an input on which they do not overlap, all that they span.
  static Region common_to(Table a, Table b) { return common_to(around(a), around(b)); }
  static Region common_to(Region box, const Region& other);
  Region warped(const Warp& warp) const;

  // Evenly spaced points for one input; for several, a low-discrepancy sequence.
  Grid grid(Index size) const;
  bool holds_any(Table x) const;
  // From the point to the nearest row: the largest gap along an input, as a share of our side.
  double distance(Table x, Values point) const;
  // Whether the point is near one of the rows: in the box about it with a tenth of our volume.
  bool near_any(Table x, Values point) const;
  // Whether the point lies outside `box` by more than a twentieth of one of our sides.
  bool well_outside(const Region& box, Values point) const;
};

}  // namespace analogon::gp
