// Weights on the simplex, learnt from losses alone. It serves whatever can be averaged and scored:
// numbers (through Mixer), probability vectors, votes and portfolios.
//
// An expert whose entry is NaN sleeps: it gets no weight, and its standing against the mixture does
// not change. With rate 1, exponential weights under log loss are Bayes' rule, and with the loss
// -ln(growth) they are proportional to prior times wealth. No step allocates.
#pragma once

#include <span>
#include <vector>

#include "analogon/mix/weightings.hpp"

namespace analogon {

class Rule {
 public:
  // `prior` holds a positive number for each expert. Throws for the ridge rule.
  Rule(const MixSettings& settings, Values prior);

  Index size() const { return prior_.size(); }
  bool randomized() const { return std::holds_alternative<Hedge>(weighting_); }

  // Only whether awake[j] is NaN matters. If all sleep, the weights are 0 and the result is false.
  bool weigh(Values awake, std::span<double> weights) const;
  void weigh(std::span<double> weights) const { weigh(prior_.weights, weights); }

  // An expert drawn with the probabilities `weights`: a function of those, the seed and `step`
  // alone.
  Index draw(Values weights, Index step) const;

  // An infinite loss is allowed. For a drawn or voted prediction pass the weighted mean loss.
  void learn(Values losses, double mixture_loss) {
    learn_regrets(measure(losses, mixture_loss, 1));
  }

  // The two halves of learn. The first notes the regrets slope (origin - values[j]) and returns the
  // largest absolute one. The second learns them, times `factor`.
  double measure(Values values, double origin, double slope);
  void learn_regrets(double largest, double factor = 1);

  // As if all past regrets had been `factor` times what they were.
  void fade(double factor);

  void serialize(const Archive& archive);

 private:
  Prior prior_;
  Weighting weighting_;
  std::uint64_t seed_;
  Index rounds_ = 0;
  std::vector<double> regrets_;
  std::vector<double> scratch_;
};

}  // namespace analogon
