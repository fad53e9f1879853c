// Online regressions that keep only the features that have earned a place.
//
// Forward selection on the normal equations adds the feature that lowers the squared error most,
// for as long as the gain beats a penalty of so many error variances. With a penalty near 2
// ln(features) a column of pure noise is rarely chosen, so it costs next to nothing.
#pragma once

#include <vector>

#include "analogon/experts/moments.hpp"

namespace analogon {

class SparseRegression {
 public:
  static constexpr Index kMostChosen = 96;

  // Feature 0 must be the constant 1. There is a model for each penalty, and these must fall.
  SparseRegression(Index features, std::vector<double> penalties, double forgetting);

  void learn(Values features, double target, double weight);

  Index models() const { return std::ssize(penalties_); }
  // In the order chosen, the constant first. None until there are rows enough.
  std::span<const Index> chosen(Index model) const {
    return std::span(chosen_).first(coefficients_[model].size());
  }
  double predict(Index model, Values features) const;

  void serialize(const Archive& archive);

 private:
  void solve();

  std::vector<double> penalties_;
  Moments moments_;
  std::vector<Index> chosen_;
  std::vector<std::vector<double>> coefficients_;  // per model, for a prefix of chosen_
};

}  // namespace analogon
