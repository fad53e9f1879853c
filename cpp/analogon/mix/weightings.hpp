// The formulas that turn regrets into weights. Expert j's regret r_j for a row is the mixture's
// loss less its own, and NaN if it slept; q is the prior. A step of each costs O(experts).
//
// To add a rule, write a class with the four methods below and add it to Weighting, to
// make_weighting, to RuleKind and rule_named, and to python/analogon/rules.py.
//
//   bool weigh(prior, awake, weights) const    weights on the simplex; false if all sleep
//   void learn(prior, Round)
//   void fade(factor)                          scales all past regrets
//   void serialize(archive)
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "analogon/mix/prior.hpp"
#include "analogon/mix/settings.hpp"
#include "analogon/support/archive.hpp"

namespace analogon {

// The regrets of one outcome.
struct Round {
  Values regrets;
  double largest;             // absolute regret
  Index number;               // counts from 1
  std::span<double> scratch;  // one number per expert
};

// A fixed rate, or AdaHedge's: ln N over the summed mixability gaps.
class LearningRate {
 public:
  LearningRate(const MixSettings& settings, Index experts);

  bool tuned() const { return fixed_ == 0; }
  double value() const;  // 0 until a tuned rate has seen experts differ
  // `logs` are those of the round's weights, up to a constant.
  void learn(const Round& round, Values logs);
  void fade(double factor) { gaps_ *= factor; }
  void serialize(const Archive& archive);

 private:
  double fixed_;
  double discount_;
  double complexity_;
  double gaps_ = 0;
};

// w_j ~ q_j exp(rate sum r_j)
class ExponentialWeights {
 public:
  ExponentialWeights(const MixSettings& settings, const Prior& prior);
  bool weigh(const Prior& prior, Values awake, std::span<double> weights) const;
  void learn(const Prior& prior, const Round& round);
  void fade(double factor);
  void serialize(const Archive& archive);

 private:
  LearningRate rate_;
  double discount_;
  std::vector<double> sums_;
  std::vector<double> logs_;  // workspace of a tuned rate
};

// v_j ~ w_j exp(rate r_j), and then w = (1 - share) v + share q
class FixedShare {
 public:
  FixedShare(const MixSettings& settings, const Prior& prior);
  bool weigh(const Prior& prior, Values awake, std::span<double> weights) const;
  void learn(const Prior& prior, const Round& round);
  void fade(double factor) { rate_.fade(factor); }
  void serialize(const Archive& archive);

 private:
  LearningRate rate_;
  double share_;
  std::vector<double> logs_;
};

// w_j ~ q_j max(sum r_j, 0) / (B + sum r_j^2), where B is the largest r^2 of any expert
class MLPoly {
 public:
  MLPoly(const MixSettings& settings, const Prior& prior);
  bool weigh(const Prior& prior, Values awake, std::span<double> weights) const;
  void learn(const Prior& prior, const Round& round);
  void fade(double factor);
  void serialize(const Archive& archive);

 private:
  double discount_;
  double largest_ = 0;
  std::vector<double> sums_;
  std::vector<double> squares_;
};

// Bernstein online aggregation: w_j ~ q_j rate_j exp(rate_j sum (r_j - rate_j r_j^2)), with
// rate_j = min(1 / (2 max |r|), sqrt(ln(1 + 1 / q_j) / sum r_j^2))
class Bernstein {
 public:
  Bernstein(const MixSettings& settings, const Prior& prior);
  bool weigh(const Prior& prior, Values awake, std::span<double> weights) const;
  void learn(const Prior& prior, const Round& round);
  void fade(double factor);
  void serialize(const Archive& archive);

 private:
  double discount_;
  double largest_ = 0;
  std::vector<double> complexity_;
  std::vector<double> sums_;
  std::vector<double> squares_;
  std::vector<double> logs_;
};

// The probabilities of the randomized rule: w_j ~ q_j exp(sqrt(8 ln N / n) sum r_j / range), where
// n is the horizon or the coming step. The range, the widest spread of one row's losses, is 1 for
// zero-one loss.
class Hedge {
 public:
  Hedge(const MixSettings& settings, const Prior& prior);
  bool weigh(const Prior& prior, Values awake, std::span<double> weights) const;
  void learn(const Prior& prior, const Round& round);
  void fade(double factor);
  void serialize(const Archive& archive);

 private:
  Index horizon_;
  Index rounds_ = 0;
  double range_ = 0;
  std::vector<double> sums_;
};

using Weighting = std::variant<ExponentialWeights, FixedShare, MLPoly, Bernstein, Hedge>;

// Throws for the ridge rule, which needs the forecasts themselves.
Weighting make_weighting(const MixSettings& settings, const Prior& prior);

}  // namespace analogon
