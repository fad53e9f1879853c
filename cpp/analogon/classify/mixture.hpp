// A weighted mean of experts' class probabilities, learnt by a rule under log loss. Under the
// randomized rule each expert votes for its likeliest class instead, the loss is zero-one, and the
// probabilities are those of the draw.
#pragma once

#include <optional>

#include "analogon/classify/group.hpp"
#include "analogon/mix/rule.hpp"

namespace analogon::classify {

// The first of the likeliest classes. Rounding does not settle a tie.
Index likeliest(const double* probabilities, Index classes);

class Mixture {
 public:
  Mixture(const MixSettings& settings, Values prior);

  // Bayes' rule, after which `share` of all weight returns to the prior. It is the fixed-share rule
  // at rate 1, which under log loss needs no logarithm or exponential.
  Mixture(double share, Values prior);

  Index size() const { return std::ssize(weights_); }
  Values weights() const { return weights_; }  // of the last prediction

  // False, and `out` is left alone, if every expert sleeps. `usual` is the vote of one that does.
  bool predict(Probabilities predictions, Index classes, double* out);
  void vote(Probabilities predictions, Index classes, Index usual, double* out);
  Index drawn(Index step) const { return votes_[rule_->draw(weights_, step)]; }

  // `probability` is the mixture's probability of the label.
  void learn(Probabilities predictions, Index label, double probability);

  void serialize(const Archive& archive);

 private:
  bool weigh(Probabilities predictions);

  std::optional<Rule> rule_;
  bool gradient_ = false;
  double keep_ = 0;                // without a rule: 1 - share,
  std::vector<double> returned_;   // share times the prior,
  std::vector<double> posterior_;  // and the weights if all were awake
  std::vector<double> weights_;
  std::vector<double> losses_;  // padded
  std::vector<Index> votes_;
};

}  // namespace analogon::classify
