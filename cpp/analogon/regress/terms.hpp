// A regression on a few products of inputs, found among very many by forward selection.
//
// As in Friedman's MARS, a term is an earlier term or an input, times an input or a hinge of one.
// Each pass screens all such candidates against the residuals with two matrix products, and takes
// from the best of them for as long as the gain beats what chance would give among so many.
// Between fits the coefficients follow each row by recursive least squares.
#pragma once

#include <array>
#include <vector>

#include "analogon/match/history.hpp"

namespace analogon::regress {

// max(level - knot, 0) times `hinge`, plus a line that makes it orthogonal to 1 and the level.
struct Factor {
  Index input = -1;  // -1 for the constant 1
  double knot = 0;
  double hinge = 0;
  double slope = 1;
  double offset = 0;

  double operator()(double level) const {
    return hinge * std::max(level - knot, 0.0) + slope * level + offset;
  }
};
using Term = std::array<Factor, 3>;

class TermRegression {
 public:
  static constexpr Index kMostTerms = 64;

  explicit TermRegression(Index inputs);

  // The history's columns are the outcome and the inputs. It uses the latest 2,048 rows.
  void fit(const History& history);

  // In robust spreads from the centre, and bounded. A missing value stands at the centre.
  double level(Index input, double value) const;
  Values relevance() const { return relevance_; }  // by input, at most 1

  template <class LevelOf>
  double predict(const LevelOf& level_of) {
    double sum = 0;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      row_[k] = 1;
      for (const Factor& factor : terms_[k]) {
        if (factor.input >= 0) row_[k] *= factor(level_of(factor.input));
      }
      sum += coefficients_[k] * row_[k];
    }
    return sum;
  }
  void learn(double error);  // of the last prediction

  void serialize(const Archive& archive);

 private:
  std::vector<double> centres_;
  std::vector<double> scales_;
  std::vector<double> relevance_;
  std::vector<Term> terms_;
  std::vector<double> coefficients_;
  std::vector<double> inverse_;  // of the terms' Gram matrix
  std::vector<double> row_;
};

}  // namespace analogon::regress
