#include "analogon/mix/weightings.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/simd/mix_loops.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

// Smaller regrets have squares that underflow, and count as none.
constexpr double kLeastRegret = 1e-150;

const simd::MixLoops& loops() { return simd::loops<simd::MixLoops>(); }

double softmax(Values logs, double rate, Values scores, Values awake, std::span<double> weights) {
  return loops().softmax(logs.data(), rate, scores.data(), awake.data(), weights.data(),
                         std::ssize(logs));
}

double softmax(Values logs, Values awake, std::span<double> weights) {
  return softmax(logs, 0, logs, awake, weights);
}

void accumulate(std::span<double> sums, double keep, double factor, Values regrets) {
  loops().accumulate(sums.data(), keep, factor, regrets.data(), std::ssize(sums));
}

void scale(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

// The least and the largest regret of the experts that were awake.
std::pair<double, double> extremes(Values regrets) {
  double least = kInfinity;
  double most = -kInfinity;
  for (const double regret : regrets) {
    least = std::min(least, regret);
    most = std::max(most, regret);
  }
  return {least, most};
}

}  // namespace

LearningRate::LearningRate(const MixSettings& settings, Index experts)
    : fixed_(settings.bound > 0 ? 1 / (8 * square(settings.bound)) : settings.rate),
      discount_(settings.discount),
      complexity_(std::log(std::max<Index>(experts, 2))) {}

double LearningRate::value() const {
  if (!tuned()) return fixed_;
  return gaps_ > kLeastRegret ? complexity_ / gaps_ : 0;
}

// The gap is ln(sum w exp(rate r)) / rate - sum w r. At first the rate counts as infinite.
void LearningRate::learn(const Round& round, Values logs) {
  const double rate = value();
  const double before = softmax(logs, round.regrets, round.scratch);
  const double mean = loops().blend(round.scratch.data(), round.regrets.data(), std::ssize(logs));
  const double soft_maximum =
      rate > 0 ? (softmax(logs, rate, round.regrets, round.regrets, round.scratch) - before) / rate
               : extremes(round.regrets).second;
  const double gap = soft_maximum - mean;
  gaps_ = discount_ * gaps_ + (gap > 0 ? std::min(gap, 2 * round.largest) : 0);
}

void LearningRate::serialize(const Archive& archive) { finite_size(archive, "gaps", gaps_); }

ExponentialWeights::ExponentialWeights(const MixSettings& settings, const Prior& prior)
    : rate_(settings, prior.size()),
      discount_(settings.discount),
      sums_(prior.size()),
      logs_(prior.size()) {}

bool ExponentialWeights::weigh(const Prior& prior, Values awake, std::span<double> weights) const {
  return !std::isnan(softmax(prior.logs, rate_.value(), sums_, awake, weights));
}

void ExponentialWeights::learn(const Prior& prior, const Round& round) {
  if (rate_.tuned()) {
    std::ranges::copy(prior.logs, logs_.begin());
    accumulate(logs_, 1, rate_.value(), sums_);
    rate_.learn(round, logs_);
  }
  accumulate(sums_, discount_, 1, round.regrets);
}

void ExponentialWeights::fade(double factor) {
  rate_.fade(factor);
  scale(sums_, factor);
}

void ExponentialWeights::serialize(const Archive& archive) {
  rate_.serialize(archive);
  finite_numbers(archive, "sums", sums_);
}

FixedShare::FixedShare(const MixSettings& settings, const Prior& prior)
    : rate_(settings, prior.size()), share_(settings.share), logs_(prior.logs) {}

bool FixedShare::weigh(const Prior&, Values awake, std::span<double> weights) const {
  return !std::isnan(softmax(logs_, awake, weights));
}

void FixedShare::learn(const Prior& prior, const Round& round) {
  if (rate_.tuned()) rate_.learn(round, logs_);
  accumulate(logs_, 1, rate_.value(), round.regrets);
  softmax(logs_, 0, prior.logs, prior.logs, round.scratch);
  const double share = share_ > 0 ? share_ : 1.0 / (round.number + 1);
  loops().share(round.scratch.data(), 1 - share, prior.weights.data(), logs_.data(), prior.size());
}

void FixedShare::serialize(const Archive& archive) {
  rate_.serialize(archive);
  finite_numbers(archive, "logs", logs_);
}

MLPoly::MLPoly(const MixSettings& settings, const Prior& prior)
    : discount_(settings.discount), sums_(prior.size()), squares_(prior.size()) {}

bool MLPoly::weigh(const Prior& prior, Values awake, std::span<double> weights) const {
  return loops().polynomial(prior.weights.data(), sums_.data(), squares_.data(), square(largest_),
                            awake.data(), weights.data(), prior.size());
}

void MLPoly::learn(const Prior& prior, const Round& round) {
  largest_ = std::max(discount_ * largest_, round.largest);
  loops().accumulate_both(sums_.data(), squares_.data(), discount_, round.regrets.data(),
                          prior.size());
}

void MLPoly::fade(double factor) {
  largest_ *= factor;
  scale(sums_, factor);
  scale(squares_, square(factor));
}

void MLPoly::serialize(const Archive& archive) {
  finite_size(archive, "largest", largest_);
  finite_numbers(archive, "sums", sums_);
  finite_numbers(archive, "squares", squares_, 0);
}

Bernstein::Bernstein(const MixSettings& settings, const Prior& prior)
    : discount_(settings.discount), sums_(prior.size()), squares_(prior.size()), logs_(prior.logs) {
  for (const double weight : prior.weights) complexity_.push_back(std::log1p(1 / weight));
}

bool Bernstein::weigh(const Prior&, Values awake, std::span<double> weights) const {
  return !std::isnan(softmax(logs_, awake, weights));
}

void Bernstein::learn(const Prior& prior, const Round& round) {
  largest_ = std::max(discount_ * largest_, round.largest);
  if (largest_ < kLeastRegret) return;
  loops().accumulate_both(sums_.data(), squares_.data(), discount_, round.regrets.data(),
                          prior.size());
  loops().bernstein(sums_.data(), squares_.data(), round.regrets.data(), prior.weights.data(),
                    complexity_.data(), 1 / (2 * largest_), logs_.data(), prior.size());
}

void Bernstein::fade(double factor) {
  largest_ *= factor;
  scale(sums_, factor);
  scale(squares_, square(factor));
}

void Bernstein::serialize(const Archive& archive) {
  finite_size(archive, "largest", largest_);
  finite_numbers(archive, "sums", sums_);
  finite_numbers(archive, "squares", squares_, 0);
  finite_numbers(archive, "logs", logs_);
}

Hedge::Hedge(const MixSettings& settings, const Prior& prior)
    : horizon_(settings.horizon), sums_(prior.size()) {}

bool Hedge::weigh(const Prior& prior, Values awake, std::span<double> weights) const {
  const double rate =
      std::sqrt(8 * std::log(prior.size()) / (horizon_ > 0 ? horizon_ : rounds_ + 1));
  return !std::isnan(
      softmax(prior.logs, range_ > kLeastRegret ? rate / range_ : 0, sums_, awake, weights));
}

void Hedge::learn(const Prior&, const Round& round) {
  const auto [least, most] = extremes(round.regrets);
  range_ = std::max(range_, most - least);
  rounds_ = round.number;
  accumulate(sums_, 1, 1, round.regrets);
}

void Hedge::fade(double factor) {
  range_ *= factor;
  scale(sums_, factor);
}

void Hedge::serialize(const Archive& archive) {
  archive.value("rate_step", rounds_, 0, kMostSteps);
  finite_size(archive, "range", range_);
  finite_numbers(archive, "sums", sums_);
}

Weighting make_weighting(const MixSettings& settings, const Prior& prior) {
  settings.check();
  switch (settings.rule) {
    case RuleKind::exponential:
      return ExponentialWeights(settings, prior);
    case RuleKind::fixed_share:
      return FixedShare(settings, prior);
    case RuleKind::ml_poly:
      return MLPoly(settings, prior);
    case RuleKind::boa:
      return Bernstein(settings, prior);
    case RuleKind::randomized:
      return Hedge(settings, prior);
    case RuleKind::ridge:
      break;
  }
  reject(About{"rule"},
         "is Ridge, whose weights can be negative and suit only numbers; choose another");
}

}  // namespace analogon
