// The choice of a rule and a loss. A rule ignores the fields that are not its own.
#pragma once

#include <cstdint>
#include <string_view>

#include "analogon/mix/loss.hpp"

namespace analogon {

enum class RuleKind : std::uint8_t { exponential, fixed_share, ml_poly, boa, ridge, randomized };

// By the name of its Python class. Throws if there is no such rule.
RuleKind rule_named(std::string_view name);

struct MixSettings {
  RuleKind rule = RuleKind::ml_poly;
  Loss loss = {};

  double rate = 0;         // exponential, fixed share: per unit of loss; 0 tunes itself
  double bound = 0;        // exponential: B of the published rule, rate = 1 / (8 B^2); 0 for none
  double share = 0;        // fixed share: weight returned to the prior; 0 for 1 / (t + 1)
  double discount = 1;     // what each outcome keeps of the evidence before it
  double penalty = 1;      // ridge: the prior's strength, in rows
  Index horizon = 0;       // randomized: the steps that the rate is tuned for; 0 for a falling rate
  std::uint64_t seed = 0;  // randomized

  // For a Mixer only. Under `bound` and under zero-one loss both are off.
  bool gradient = true;  // learn from the loss's tangent at the prediction, not from the loss
  bool guard = true;     // against outliers and absurd experts; see Guard and Quarantine

  // Throws if a field is out of range or the rule cannot use the loss.
  void check() const;
};

}  // namespace analogon
