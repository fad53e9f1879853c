// What a series of a panel gets from the others.
#pragma once

#include "analogon/forecast/mixture.hpp"
#include "analogon/forecast/prior/weights.hpp"

namespace analogon {

// It takes the place of a lone series' own layers and calibration.
struct Pooled {
  Singles weights;         // of the whole network; empty for the trained ones
  double input_share = 0;  // of the inputs' precedents in a forecast
  Mixture mixture;

  Network::Parameters parameters() const {
    return {(weights.empty() ? prior::trained_parameters() : weights).data()};
  }
  void serialize(const Archive& archive);
};

// A season that older series have lent. It acts as an input's effect does.
struct Loan {
  std::vector<double> effects;  // over one cycle, from the period after the last row; or none
  bool multiplies = false;      // then they are logarithms
  double level = 0;             // of the borrower without them
  std::vector<Index> lenders;   // the few with the largest weights
  std::vector<double> shares;

  // At that many periods after the last row, or before it, in the form asked for.
  double effect(Index ahead, bool as_logarithm) const;
  void serialize(const Archive& archive, Index series);
};

}  // namespace analogon
