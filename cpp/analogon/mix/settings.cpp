#include "analogon/mix/settings.hpp"

#include <algorithm>
#include <map>

#include "analogon/support/errors.hpp"

namespace analogon {

RuleKind rule_named(std::string_view name) {
  static const std::map<std::string_view, RuleKind> kNames{{"Exponential", RuleKind::exponential},
                                                           {"FixedShare", RuleKind::fixed_share},
                                                           {"MLPoly", RuleKind::ml_poly},
                                                           {"BOA", RuleKind::boa},
                                                           {"Ridge", RuleKind::ridge},
                                                           {"Randomized", RuleKind::randomized}};
  const auto found = kNames.find(name);
  require(found != kNames.end(), "there is no rule named '", name, "'");
  return found->second;
}

void MixSettings::check() const {
  require(loss.quantile > 0 && loss.quantile < 1, About{"quantile"}, "is ", loss.quantile,
          "; give a level between 0 and 1, such as 0.9");
  require(rate >= 0 && rate <= 1e150, About{"rate"}, "is ", rate,
          "; give a positive number up to 1e150");
  require(bound == 0 || (bound >= 1e-60 && bound <= 1e60), About{"bound"}, "is ", bound,
          "; give a number from 1e-60 to 1e60");
  require(share == 0 || (share >= 1e-12 && share <= 1), About{"share"}, "is ", share,
          "; give a fraction from 1e-12 to 1");
  require(discount >= 0.5 && discount <= 1, About{"discount"}, "is ", discount,
          "; give a factor from 0.5 to 1, such as 0.99");
  require(penalty >= 1e-9 && penalty <= 1e9, About{"penalty"}, "is ", penalty,
          "; give a number from 1e-9 to 1e9");
  require(horizon >= 0, About{"horizon"}, "is ", horizon, "; give a number of steps");
  require(bound == 0 || (rule == RuleKind::exponential && rate == 0 && discount == 1),
          "bound sets the whole rule; give it to Exponential, with no rate and no discount");
  require(bound == 0 || loss.kind == LossKind::squared,
          "Exponential(bound=...) is a rule for squared loss; give a rate, or leave out both");
  require(rule != RuleKind::ridge || loss.kind == LossKind::squared,
          "Ridge is a rule for squared loss; choose another, such as MLPoly");
}

}  // namespace analogon
