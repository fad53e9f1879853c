// The past rows that a prediction rests on, as explanations show them.
#pragma once

#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

struct Precedent {
  Index row;
  double weight = 1;
  // An expert that pools the columns matches only one of a row, and notes what followed in it.
  Index column = -1;
  double outcome = kMissing;
};

struct Precedents {
  // These rows, with equal weights that sum to 1.
  static Precedents equal(Index window, const std::vector<Index>& rows) {
    Precedents found{window, {}};
    for (const Index row : rows)
      found.matches.push_back({row, 1 / static_cast<double>(rows.size())});
    return found;
  }

  std::vector<Index> rows() const {
    std::vector<Index> all;
    all.reserve(matches.size());
    for (const Precedent& match : matches) all.push_back(match.row);
    return all;
  }

  Index window = 0;  // how many rows before each were compared
  std::vector<Precedent> matches;
};

}  // namespace analogon
