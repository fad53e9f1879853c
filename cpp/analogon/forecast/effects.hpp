// What the inputs that are known ahead do to the outcome, at any horizon.
//
// One linear filter takes the level and the shortest season out of the outcome and out of each
// term: an input, its square, its value a row earlier, products of two inputs, and each category.
// What is left of the outcome is regressed sparsely on what is left of the terms. The same is done
// for the outcome's logarithm, and the likelier of the two says whether effects add or multiply.
// The prior forecasts the series without them, and they are then put back.
//
// One coincidence can fit any term. So an input counts only as far as its effect has come true in
// rows that had not been learnt yet.
#pragma once

#include <vector>

#include "analogon/forecast/prior/situation.hpp"
#include "analogon/forecast/settings.hpp"
#include "analogon/learn/error_scale.hpp"
#include "analogon/learn/outliers.hpp"
#include "analogon/learn/sparse_regression.hpp"

namespace analogon {

// The product of one or two inputs, each less its first value, or whether an input is a category.
struct Term {
  static constexpr Index kNumber = -1;
  static constexpr Index kAny = 0;  // every category except the first, such as any holiday

  Index input = 0;
  Index other = -1;  // -1 for none
  Index lag = 0;
  Index category = kNumber;

  // factor(0) is the input as it is to be used, and factor(1) the other.
  template <class Factor>
  double value(const Factor& factor) const {
    const double own = factor(0);
    if (category == kNumber || std::isnan(own)) return other < 0 ? own : own * factor(1);
    return (category == kAny ? own != 0 : own == static_cast<double>(category)) ? 1 : 0;
  }
};

struct EffectModel {
  struct Factor {
    double first = 0;
    Bounds trusted = {-1e300, 1e300};  // an effect is trusted no further than this from `first`
  };
  struct Part {
    Term term;
    std::array<Factor, 2> factors;
    double coefficient = 0;
    double usual =
        0;  // the term's mean. A number has no effect there, and a category none if absent

    // input(j, lag) is NaN where it is not known.
    template <class Input>
    double effect(const Input& input) const {
      const double value = term.value([&](Index i) {
        return factors[i].trusted.clip(input(i == 0 ? term.input : term.other, term.lag) -
                                       factors[i].first);
      });
      return std::isnan(value)
                 ? 0
                 : coefficient * (term.category == Term::kNumber ? value - usual : value);
    }
  };

  std::vector<Part> parts;
  bool multiplies = false;  // then an effect is a logarithm

  double usual_size = 0;  // of an effect
  double usual_error = 0;
  double largest = 0;  // twice the range of the outcomes, or once that of their logarithms

  // From 0 to 1: how far the effect is one that experts on numbers alone would miss, because it is
  // far larger than usual or comes from a category.
  template <class Input>
  double novelty(const Input& input) const {
    constexpr double kUsualSizes = 4;
    double now = 0, usually = 0;  // how far the categories move the outcome from their mean effect
    for (const Part& part : parts) {
      if (part.term.category == Term::kNumber) continue;
      now += part.effect(input) - part.coefficient * part.usual;
      usually += std::abs(part.coefficient) * 2 * part.usual * (1 - part.usual);
    }
    const double rarity =
        std::abs(effect(input)) / (kUsualSizes * std::max(usual_size, usual_error));
    return std::clamp(
        std::fmax(std::fmax(rarity, 2 * std::max(std::abs(now), usually) / usual_error), 1) - 1,
        0.0, 1.0);
  }

  template <class Input>
  double effect(const Input& input) const {
    double sum = 0;
    for (const Part& part : parts) sum += part.effect(input);
    return Bounds{-largest, largest}.clip(sum);
  }

  double without(double outcome, double effect) const {
    return prior::without_effect(outcome, effect, multiplies);
  }

  void serialize(const Archive& archive, Index inputs);
};

class Effects {
 public:
  Effects(const ForecastSettings& settings, const std::vector<Index>& seasons);

  // Of the row that makes `rows` rows. An outlier comes as NaN.
  void learn(double outcome, Values inputs, Index rows);

  Index solved() const { return solved_; }  // the row count when the model last changed
  EffectModel model() const;

  void serialize(const Archive& archive);

 private:
  struct Fit {
    SparseRegression regression;
    ErrorScale errors = {};
    double loss = 0;  // the usual error, in the outcome's units
    double size = 0;  // the usual effect
    Extent targets = {0, 0};
    // By group of terms: sums of its effect times what was left for it to explain, and of its
    // square.
    std::vector<double> products = {}, squares = {};

    double trust(Index group) const;
  };

  bool confirm(Fit& fit, double error);
  void filter(Index row);

  std::vector<Term> terms_;
  std::vector<Index> groups_;  // of the constant and each term; the terms of one input share theirs
  Index season_;
  // Each has a place for the constant, each term, the outcome and its logarithm.
  std::vector<double> values_, means_, levels_;
  std::vector<double> cycles_;  // that for each phase
  // By input: its first value, and less that, its extremes and its values in the last two rows.
  std::vector<double> firsts_, lows_, highs_;
  std::array<std::vector<double>, 2> latest_;
  double mean_ = 0;              // of the outcomes
  std::array<Fit, 2> fits_;      // effects that add, and that multiply
  std::vector<double> effects_;  // by group, in one row
  Index seen_ = 0;
  Index solved_ = 0;
  Index negative_ = 0;  // outcomes
};

}  // namespace analogon
