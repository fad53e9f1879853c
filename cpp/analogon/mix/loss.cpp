#include "analogon/mix/loss.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

double probability(double p) {
  constexpr double kLeast = 1e-12;
  return std::clamp(p, kLeast, 1 - kLeast);
}

// Calls `use` with the loss as a function of the prediction, so that a loop has no switch inside.
template <class Use>
auto with_formula(const Loss& loss, double y, Use use) {
  switch (loss.kind) {
    case LossKind::squared:
      return use([y](double p) { return square(p - y); });
    case LossKind::absolute:
      return use([y](double p) { return std::abs(p - y); });
    case LossKind::percentage:
      return use(
          [y, size = y == 0 ? kMissing : std::abs(y)](double p) { return std::abs(p - y) / size; });
    case LossKind::pinball:
      return use([y, level = loss.quantile](double p) {
        return std::max((p - y) * (1 - level), (y - p) * level);
      });
    case LossKind::log:
      return use([y](double p) {
        return -y * std::log(probability(p)) - (1 - y) * std::log1p(-probability(p));
      });
    case LossKind::zero_one:
      break;
  }
  return use([y](double p) { return std::isnan(p - y) ? kMissing : (p == y ? 0.0 : 1.0); });
}

}  // namespace

LossKind loss_named(std::string_view name) {
  static const std::map<std::string_view, LossKind> kNames{{"squared", LossKind::squared},
                                                           {"absolute", LossKind::absolute},
                                                           {"percentage", LossKind::percentage},
                                                           {"pinball", LossKind::pinball},
                                                           {"log", LossKind::log},
                                                           {"zero_one", LossKind::zero_one}};
  const auto found = kNames.find(name);
  require(found != kNames.end(), About{"loss"}, "is '", name,
          "'; give 'squared', 'absolute', 'percentage', 'pinball', 'log' or 'zero_one'");
  return found->second;
}

double Loss::operator()(double prediction, double outcome) const {
  return with_formula(*this, outcome, [&](auto formula) { return formula(prediction); });
}

void Loss::each(Values predictions, double outcome, std::span<double> losses) const {
  with_formula(*this, outcome,
               [&](auto formula) { std::ranges::transform(predictions, losses.begin(), formula); });
}

double Loss::slope(double prediction, double outcome) const {
  const double sign = (prediction > outcome ? 1 : 0) - (prediction < outcome ? 1 : 0);
  switch (kind) {
    case LossKind::squared:
      return 2 * (prediction - outcome);
    case LossKind::absolute:
      return sign;
    case LossKind::percentage:
      return sign / std::abs(outcome);
    case LossKind::pinball:
      return sign * (sign > 0 ? 1 - quantile : quantile);
    case LossKind::log: {
      const double p = probability(prediction);
      return (p - outcome) / (p * (1 - p));
    }
    case LossKind::zero_one:
      break;
  }
  return 0;
}

}  // namespace analogon
