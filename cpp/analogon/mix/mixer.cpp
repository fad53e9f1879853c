#include "analogon/mix/mixer.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/simd/mix_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

std::variant<Rule, OnlineRidge> make_learner(const MixSettings& settings, Values prior) {
  if (settings.rule == RuleKind::ridge) return OnlineRidge(settings, prior);
  return Rule(settings, prior);
}

double blend(Values weights, Values values) {
  return simd::loops<simd::MixLoops>().blend(weights.data(), values.data(), std::ssize(values));
}

// Labels and probabilities have no units to get wrong.
bool quarantines(const MixSettings& settings) {
  return settings.guard && settings.bound == 0 && settings.loss.kind != LossKind::zero_one &&
         settings.loss.kind != LossKind::log;
}

// The nearest number within the range of the forecasts.
double among(Values forecasts, double prediction) {
  double least = kInfinity;
  double most = -kInfinity;
  for (const double forecast : forecasts) {
    least = std::min(least, forecast);
    most = std::max(most, forecast);
  }
  return least <= most ? std::clamp(prediction, least, most) : prediction;
}

}  // namespace

Mixer::Mixer(const MixSettings& settings, Values prior)
    : settings_(settings),
      learner_(make_learner(settings, prior)),
      quarantine_(quarantines(settings) ? std::ssize(prior) : 0),
      scratch_(prior.size()),
      losses_(prior.size()) {
  if (settings.bound > 0 || settings.loss.kind == LossKind::zero_one) {
    settings_.gradient = settings_.guard = false;
  }
}

Values Mixer::clipped(Values forecasts) const {
  const double bound = settings_.bound;
  if (bound == 0) return forecasts;
  std::ranges::transform(forecasts, scratch_.begin(),
                         [bound](double forecast) { return std::clamp(forecast, -bound, bound); });
  return scratch_;
}

// Each distinct label is counted once, at its first expert.
double Mixer::vote(Values labels, Values weights) const {
  constexpr double kTie = 1e-12;  // so that rounding does not settle a tie
  std::ranges::copy(labels, scratch_.begin());
  double winner = kMissing;
  double most = -1;
  for (Index first = 0; first < size(); ++first) {
    const double label = scratch_[first];
    if (std::isnan(label)) continue;
    double support = 0;
    for (Index j = first; j < size(); ++j) {
      if (scratch_[j] != label) continue;
      support += weights[j];
      scratch_[j] = kMissing;
    }
    if (support > most + kTie) {
      most = support;
      winner = label;
    }
  }
  return winner;
}

double Mixer::predict(Values forecasts, std::span<double> weights, Index step) const {
  forecasts = quarantine_.screened(forecasts);
  const Rule* rule = std::get_if<Rule>(&learner_);
  if (rule == nullptr) return std::get<OnlineRidge>(learner_).predict(forecasts, weights);
  if (!rule->weigh(forecasts, weights)) return kMissing;
  if (rule->randomized()) return forecasts[rule->draw(weights, step)];
  if (settings_.loss.kind == LossKind::zero_one) return vote(forecasts, weights);
  return blend(weights, clipped(forecasts));
}

bool Mixer::admits(double outcome) const {
  return !(settings_.bound > 0 && std::abs(outcome) > settings_.bound);
}

void Mixer::check(double outcome) const {
  require(admits(outcome), About{"y"}, "is ", outcome, ", past the rule's bound of ",
          settings_.bound, "; give a larger bound, or none");
}

double Mixer::measure(Rule& rule, Values forecasts, double prediction, double outcome) {
  const Loss& loss = settings_.loss;
  const bool chosen = rule.randomized() || loss.kind == LossKind::zero_one;
  if (settings_.gradient && !chosen) {
    return rule.measure(forecasts, prediction, loss.slope(prediction, outcome));
  }
  loss.each(clipped(forecasts), outcome, losses_);
  if (!chosen) return rule.measure(losses_, loss(prediction, outcome), 1);
  // The expected loss, so that the weights do not depend on the luck of a draw.
  rule.weigh(forecasts, scratch_);
  return rule.measure(losses_, blend(scratch_, losses_), 1);
}

void Mixer::fade(double factor) {
  if (factor >= 1) return;
  if (Rule* rule = std::get_if<Rule>(&learner_)) {
    rule->fade(factor);
  } else {
    std::get<OnlineRidge>(learner_).forget();
  }
}

void Mixer::learn(Values forecasts, double prediction, double outcome) {
  check(outcome);
  ++steps_;
  if (std::isnan(settings_.loss(prediction, outcome))) return;
  if (quarantine_.active()) {
    if (!quarantine_.suspicious()) guard_.trust();
    if (quarantine_.judge(forecasts, outcome)) fade(guard_.retract());
    forecasts = quarantine_.screened(forecasts);
    // It may have been issued before an expert fell asleep.
    if (quarantine_.occupied()) prediction = among(forecasts, prediction);
  }
  const auto judge = [&](double size) {
    return settings_.guard ? guard_.judge(size) : Guard::Verdict{};
  };
  if (Rule* rule = std::get_if<Rule>(&learner_)) {
    const double largest = measure(*rule, forecasts, prediction, outcome);
    const Guard::Verdict verdict = judge(largest);
    rule->learn_regrets(largest, verdict.row);
    fade(verdict.past);
  } else {
    auto& ridge = std::get<OnlineRidge>(learner_);
    const Guard::Verdict verdict = judge(ridge.measure(forecasts, outcome));
    ridge.learn_row(verdict.row);
    fade(verdict.past);
  }
}

void Mixer::serialize(const Archive& archive) {
  archive.value("steps", steps_, 0, kMostSteps);
  guard_.serialize(archive.scope("guard"));
  if (quarantine_.active()) {
    guard_.serialize_trust(archive.scope("guard"));
    quarantine_.serialize(archive.scope("quarantine"));
  }
  std::visit([&](auto& learner) { learner.serialize(archive.scope("rule")); }, learner_);
}

}  // namespace analogon
