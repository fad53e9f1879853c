#include "analogon/forecast/prior/batch.hpp"

#include <numeric>
#include <utility>

namespace analogon::prior {
namespace {

// The places of the outputs, after the candidates' weights.
constexpr Index kShift = kCandidates;
constexpr Index kScale = kShift + 1;
constexpr Index kTilt = kScale + 1;
constexpr Index kLoading = kTilt + 1;
constexpr Index kFading = kLoading + 1;
constexpr Index kGaps = kFading + 1;
constexpr Index kOutputs = 192;
static_assert(kGaps + kKnots - 1 <= kOutputs && kOutputs % simd::kLayerAlign == 0);

constexpr double kGain = 0.25;
constexpr double kLeastLog = -12;
constexpr double kMostLog = 6;

struct Constants {
  Knots gaps{};          // of a logistic distribution, above each knot
  Knots loss_weights{};  // of each knot's loss; a far knot's is small, and would hardly be learnt
};

const Constants& constants() {
  static const Constants kConstants = [] {
    Constants made;
    const auto odds = [](double level) { return level / (1 - level); };
    for (Index k = 0; k < kKnots; ++k) {
      made.gaps[k] = k + 1 < kKnots ? std::log(odds(kLevels[k + 1]) / odds(kLevels[k])) / 2 : 0;
      made.loss_weights[k] = 1 / (kKnots * std::cbrt(4 * kLevels[k] * (1 - kLevels[k])));
    }
    return made;
  }();
  return kConstants;
}

constexpr double kMostFading = 3;

double logistic(double x) { return 1 / (1 + std::exp(static_cast<float>(std::min(-x, 30.0)))); }

Dependence dependence_of(const float* outputs) {
  return {logistic(outputs[kLoading]), kMostFading * logistic(outputs[kFading] - 2)};
}

double bounded_exp(double x) {
  return std::exp(static_cast<float>(std::clamp(x, kLeastLog, kMostLog)));
}

}  // namespace

const Network& network() {
  static const Network kNetwork({.summary = kSummary,
                                 .encoder = 256,
                                 .features = kFeatures,
                                 .decoder = 192,
                                 .outputs = kOutputs});
  return kNetwork;
}

// One target's outputs as a distribution, in the network's numbers.
struct Batch::Reading {
  double scale = 0;
  Knots gaps{};
  Knots unfloored{};
  Distribution distribution;
};

void Batch::clear() {
  pass_.summaries.clear();
  pass_.features.clear();
  pass_.group_of.clear();
  candidates_.clear();
  frames_.clear();
  log_steps_.clear();
}

void Batch::add(const Situation& situation, std::span<const Target> targets, Aids aids,
                std::vector<Index>* precedents) {
  const auto grown = [](Singles& columns, Index rows) {
    columns.resize(columns.size() + rows);
    return std::span(columns).last(rows);
  };
  const Index group = std::ssize(pass_.summaries) / kSummary;
  origin_.describe(situation, aids, grown(pass_.summaries, kSummary));
  for (const Target target : targets) {
    frames_.push_back(origin_.describe(target, grown(candidates_, kCandidates),
                                       grown(pass_.features, kFeatures), precedents));
    pass_.group_of.push_back(group);
    log_steps_.push_back(std::log(static_cast<float>(target.ahead + origin_.series().gap())));
  }
}

double Batch::weighed(Index target, const float* candidates, Index first, Index count) const {
  const float* weights = &pass_.outputs()[target * kOutputs + first];
  return kGain * std::transform_reduce(weights, weights + count, candidates + first, 0.0F);
}

double Batch::calendar_effect(Index target) const {
  const double weighed_part =
      weighed(target, &candidates_[target * kCandidates], 0, CalendarPrecedents::kProposed);
  return frames_[target].unit * (frames_[target].calendar + weighed_part);
}

double Batch::calendar_doubt(Index target) const {
  const Frame& frame = frames_[target];
  return frame.unit * (frame.supported.high - frame.supported.low) / 2;
}

// If the network's spread is below the residual noise of the parametric fit (law.hpp), it has found
// structure that the fit lacks, as in a chaotic map.
Law::Leeway Batch::leeway(Index target, const Distribution& forecast) const {
  const Frame& frame = frames_[target];
  Law::Leeway law = frame.lawful;
  if (!(frame.unit > 0) || forecast.spread() < frame.unit * law.noise / 2) return {};
  for (Bounds* bounds : {&law.mean, &law.median})
    *bounds = {frame.origin + frame.unit * bounds->low, frame.origin + frame.unit * bounds->high};
  return law;
}

Batch::Reading Batch::read(Index target) const {
  const float* outputs = &pass_.outputs()[target * kOutputs];
  Reading reading{.scale = bounded_exp(outputs[kScale]), .distribution = {}};
  Knots& knots = reading.unfloored;
  knots[kMedian] =
      weighed(target, &candidates_[target * kCandidates]) + kGain * outputs[kShift] * reading.scale;
  for (Index k = 0; k + 1 < kKnots; ++k) {
    reading.gaps[k] = reading.scale * bounded_exp(outputs[kGaps + k] / 2) * constants().gaps[k];
  }
  for (Index k = kMedian; k + 1 < kKnots; ++k) knots[k + 1] = knots[k] + reading.gaps[k];
  for (Index k = kMedian; k > 0; --k) knots[k - 1] = knots[k] - reading.gaps[k - 1];

  Distribution& distribution = reading.distribution;
  for (Index k = 0; k < kKnots; ++k) {
    distribution.knots[k] = std::max(knots[k], frames_[target].floor);
    distribution.mean += kMasses[k] * distribution.knots[k];
  }
  distribution.mean += kGain * outputs[kTilt] * distribution.spread();
  return reading;
}

Distribution Batch::forecast(Index target) const {
  const Frame& frame = frames_[target];
  Distribution distribution = read(target).distribution;
  const auto outward = [&](double x) {
    return x <= frame.floor && frame.unit > 0 ? 0
                                              : frame.origin + frame.unit * frame.plausible.clip(x);
  };
  distribution.dependence = dependence_of(&pass_.outputs()[target * kOutputs]);
  // After a constant past, the network gives only the spread, and the median stays at that
  // constant.
  if (frame.constant) {
    const double median = distribution.median();
    for (double& knot : distribution.knots) knot -= median;
  }
  if (const double median = distribution.median(); !frame.constant) {
    const double repeated = frame.last_cycle_share * (frame.last_cycle - median);
    const double shift = frame.supported.clip(median + repeated) - median;
    for (double& knot : distribution.knots) knot += shift;
    // Only rare values that the past has held may carry the mean out of the central 80%. Where the
    // median is on the floor, they may come a few times as often as they did.
    constexpr Index kDecile = 4;
    constexpr double kMoreOften = 3;
    const double rare = distribution.median() > frame.floor
                            ? frame.long_mean
                            : frame.floor + kMoreOften * (frame.long_mean - frame.floor);
    const Bounds central{std::min(distribution.knots[kDecile], frame.long_mean),
                         std::max(distribution.knots[kKnots - 1 - kDecile], rare)};
    // After a few rows a steep rise is still possible, but that far tail must not carry the mean
    // past all that was seen.
    const double reach = (frame.seen.high - frame.seen.low) / 2;
    const Bounds seen{std::min(frame.seen.low, distribution.median() - reach),
                      std::max(frame.seen.high, distribution.median() + reach)};
    distribution.mean = seen.clip(central.clip(frame.supported.clip(distribution.mean + shift)));
  }
  distribution.mean = outward(frame.constant ? 0 : distribution.mean);
  for (double& knot : distribution.knots) knot = outward(knot);
  return distribution;
}

double Batch::output_slopes(Index target, double outcome, float* slopes) {
  constexpr double kLeak = 0.03;  // of the gradient, to a knot that is clipped at the floor
  constexpr float kLargestSlope = 16;
  constexpr double kMostDeviations = 25;  // of the mean's error
  const Frame& frame = frames_[target];
  if (!(frame.unit > 0) || std::isnan(outcome)) return kMissing;
  const float* outputs = &pass_.outputs()[target * kOutputs];
  const float* candidates = &candidates_[target * kCandidates];
  const auto [scale, gaps, unfloored, distribution] = read(target);
  const double y = frame.inward(outcome);

  // A sharp forecast counts for more, but less so where large candidates must cancel to make it.
  const double size = std::sqrt(
      std::inner_product(candidates, candidates + kCandidates, candidates, 0.0F) / kCandidates);
  const double spread = distribution.spread();
  const double weight = 1 / (std::max(std::pow(spread + 0.01, 0.8), spread) + 0.06 * size);

  Knots knot_slopes{};
  double loss = 0, variance = 1e-4;
  for (Index k = 0; k < kKnots; ++k) {
    const double floored = distribution.knots[k];
    const double side = (y < floored ? 1 : 0) - kLevels[k];
    knot_slopes[k] =
        weight * constants().loss_weights[k] * side * (unfloored[k] >= floored ? 1 : kLeak);
    loss += 2 * kMasses[k] * side * (floored - y);
    variance += kMasses[k] * square(floored - distribution.mean);
  }

  double of_scale = 0, above = 0, below = 0;
  // A log output that is past its bound gets only a gradient that leads back inside.
  const auto bounded = [](double log, double slope) {
    return static_cast<float>(
        (log > kLeastLog || slope < 0) && (log < kMostLog || slope > 0) ? slope : 0);
  };
  const auto widen = [&](Index k, double slope) {
    of_scale += slope * gaps[k];
    slopes[kGaps + k] = bounded(outputs[kGaps + k] / 2, slope * gaps[k] / 2);
  };
  for (Index k = kKnots - 1; k > kMedian; --k) widen(k - 1, above += knot_slopes[k]);
  for (Index k = 0; k < kMedian; ++k) widen(k, -(below += knot_slopes[k]));
  const double of_median = kGain * (above + below + knot_slopes[kMedian]);
  for (Index i = 0; i < kCandidates; ++i) slopes[i] = static_cast<float>(of_median) * candidates[i];
  slopes[kShift] = static_cast<float>(of_median * scale);
  slopes[kScale] = bounded(outputs[kScale], of_scale + of_median * outputs[kShift] * scale);

  // The log odds over 1.75 are close to a normal score. An outcome on the floor takes the middle of
  // the floor's probability.
  const double level = y > frame.floor + 1e-6 ? distribution.probability(y, true)
                                              : distribution.probability(frame.floor, true) / 2;
  scores_[target] = std::clamp(std::log(level / (1 - level)) / 1.75, -2.7, 2.7);

  const double deviation = std::sqrt(variance);
  const double error =
      std::clamp((distribution.mean - y) / deviation, -kMostDeviations, kMostDeviations);
  slopes[kTilt] = static_cast<float>(0.2 * kGain * error * spread / deviation);

  // No one target may outweigh a batch.
  Eigen::Map<Eigen::Matrix<float, kOutputs, 1>> all(slopes);
  all *= std::min(1.0F, kLargestSlope / (all.norm() + 1e-20F));
  return loss;
}

// Of the targets of one origin.
void Batch::dependence_slopes(Index begin, Index end) {
  constexpr double kLossWeight = 0.04;
  std::vector<Dependence> parts;
  for (Index i = begin; i < end; ++i)
    parts.push_back(dependence_of(&pass_.outputs()[i * kOutputs]));
  for (Index i = begin; i < end; ++i) {
    for (Index j = begin; j < i; ++j) {
      const double distance = std::abs(log_steps_[i] - log_steps_[j]) / 2;
      const Dependence &a = parts[i - begin], &b = parts[j - begin];
      const double correlation =
          a.loading * b.loading * std::exp(static_cast<float>(-distance * (a.fading + b.fading)));
      const double slope = kLossWeight * correlation * (correlation - scores_[i] * scores_[j]);
      if (distance == 0 || std::isnan(slope)) continue;
      for (const auto& [target, own] : {std::pair(i, a), {j, b}}) {
        slopes_[target * kOutputs + kLoading] += static_cast<float>(slope * (1 - own.loading));
        slopes_[target * kOutputs + kFading] -=
            static_cast<float>(slope * distance * own.fading * (1 - own.fading / kMostFading));
      }
    }
  }
}

void Batch::backward(const Network::Parameters& parameters, Values outcomes, Index first,
                     float* gradient, std::span<double> losses) {
  slopes_.assign(size() * kOutputs, 0);
  scores_.assign(size(), kMissing);
  for (Index target = 0, begin = 0; target < size(); ++target) {
    const double loss = output_slopes(target, outcomes[target], &slopes_[target * kOutputs]);
    if (!losses.empty()) losses[target] = loss;
    if (target + 1 == size() || pass_.group_of[target + 1] != pass_.group_of[target])
      dependence_slopes(std::exchange(begin, target + 1), target + 1);
  }
  network().backward(parameters, pass_, slopes_.data(), first, gradient);
}

}  // namespace analogon::prior
