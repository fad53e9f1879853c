// The scale on which each input is read: as it is, or nearly as its logarithm.
//
// A warped input is sign(u) log(1 + |u| / unit), for u = x - origin. It is linear within a unit of
// the origin, so a dose of 0 is a value like any other.
#pragma once

#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon::gp {

struct Warp {
  struct Input {
    Index column;
    double origin;
    double unit;
  };
  std::vector<Input> inputs;  // those that are not read as they are

  void check(Index columns) const;
  // Both return row-major points.
  std::vector<double> apply(Table x) const;
  std::vector<double> undo(Table warped) const;
};

// Warps to try, from the weakest up. There are none unless some input crowds at one end.
struct WarpCandidates {
  explicit WarpCandidates(Table x);

  std::vector<Warp> warps;
  bool spans_magnitudes = false;  // half the values of an input lie in a twentieth of its range
};

}  // namespace analogon::gp
