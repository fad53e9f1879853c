#include "analogon/mix/rule.hpp"

#include "analogon/simd/mix_loops.hpp"
#include "analogon/support/random.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

double uniform(std::uint64_t seed, std::uint64_t step) {
  return Random(Random::scramble(seed) + step * Random::kStride).uniform();
}

}  // namespace

Rule::Rule(const MixSettings& settings, Values prior)
    : prior_(prior),
      weighting_(make_weighting(settings, prior_)),
      seed_(settings.seed),
      regrets_(prior.size()),
      scratch_(prior.size()) {}

bool Rule::weigh(Values awake, std::span<double> weights) const {
  return std::visit([&](const auto& rule) { return rule.weigh(prior_, awake, weights); },
                    weighting_);
}

Index Rule::draw(Values weights, Index step) const {
  double left = uniform(seed_, step);
  Index drawn = 0;
  for (Index expert = 0; expert < size() && left >= 0; ++expert) {
    if (weights[expert] > 0) drawn = expert;
    left -= weights[expert];
  }
  return drawn;
}

double Rule::measure(Values values, double origin, double slope) {
  return simd::loops<simd::MixLoops>().regrets(values.data(), origin, slope, regrets_.data(),
                                               size());
}

void Rule::learn_regrets(double largest, double factor) {
  if (factor != 1) {
    for (double& regret : regrets_) regret *= factor;
  }
  const Round round{regrets_, largest * factor, ++rounds_, scratch_};
  std::visit([&](auto& rule) { rule.learn(prior_, round); }, weighting_);
}

void Rule::fade(double factor) {
  std::visit([&](auto& rule) { rule.fade(factor); }, weighting_);
}

void Rule::serialize(const Archive& archive) {
  archive.value("rounds", rounds_, 0, kMostSteps);
  std::visit([&](auto& rule) { rule.serialize(archive); }, weighting_);
}

}  // namespace analogon
