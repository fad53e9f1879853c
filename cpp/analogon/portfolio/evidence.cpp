#include "analogon/portfolio/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/portfolio/saving.hpp"
#include "analogon/simd/vector_loops.hpp"

namespace analogon {
namespace {

constexpr double kSkillVariance = 0.25;  // a priori, of a skill that is not 0
constexpr double kEvidenceMemory = 500;  // periods, so that an edge that has gone is given up

}  // namespace

Evidence::Evidence(Index views, Index assets, double credence)
    : assets_(assets),
      log_odds_(std::log(credence / (1 - credence))),
      scores_(views),
      squares_(views),
      informations_(views),
      precisions_(assets),
      implied_(assets),
      present_{std::vector<double>(views * assets), scores_, scores_},
      gains_(views * assets),
      probabilities_(views) {}

void Evidence::begin(Values risks, Values buy_and_hold, Standings standings) {
  risks_ = risks;
  total_precision_ = 0;
  for (Index j = 0; j < assets_; ++j) {
    precisions_[j] = standings[j] == Standing::trading ? 1 / risks[j] : 0;
    implied_[j] = risks[j] * buy_and_hold[j];
    total_precision_ += precisions_[j];
  }
}

void Evidence::weigh(Index view, Values gains, Values target, double trust) {
  const double dispersion = (squares_[view] + 1) / (informations_[view] + 1);
  const double precision = informations_[view] / dispersion + 1 / kSkillVariance;
  const double mean = (scores_[view] / dispersion + 1 / kSkillVariance) / precision;
  const double log_ratio = (square(mean) * precision - 1 / kSkillVariance) / 2;
  const double against = std::exp(std::clamp(-log_odds_ - log_ratio, -50.0, 50.0));
  probabilities_[view] = mean > 0 ? 1 / (1 + against * std::sqrt(precision * kSkillVariance)) : 0;
  const double skill = probabilities_[view] * mean;

  const auto dot = simd::loops<simd::VectorLoops>().dot;
  const Index assets = assets_;
  double* const tilt = gains_.data() + view * assets;
  double* const bet = present_.bets.data() + view * assets;
  for (Index j = 0; j < assets; ++j) tilt[j] = gains[j] - implied_[j];
  for (Index j = 0; j < std::ssize(target); ++j) tilt[j] += risks_[j] * target[j];
  // What is expected of every asset alike moves no money, so each bet sums to 0.
  const double common = dot(tilt, precisions_.data(), assets) / std::max(total_precision_, 1e-300);
  for (Index j = 0; j < assets; ++j) {
    tilt[j] = trust * (tilt[j] - common);
    bet[j] = tilt[j] * precisions_[j];
  }
  present_.expected[view] = dot(bet, implied_.data(), assets);
  present_.informations[view] = dot(bet, tilt, assets);
  for (Index j = 0; j < assets; ++j) tilt[j] = implied_[j] + skill * tilt[j];
}

void Evidence::learn(Values moves) {
  const auto dot = simd::loops<simd::VectorLoops>().dot;
  // Flushing what has faded away keeps subnormal numbers, which are slow, out of the sums.
  const auto faded = [](double sum) {
    return std::abs(sum) < 1e-100 ? 0 : (1 - 1 / kEvidenceMemory) * sum;
  };
  const Bets& then = waiting_.empty() ? present_ : waiting_.front();
  for (Index view = 0; view < std::ssize(scores_); ++view) {
    const double score =
        dot(then.bets.data() + view * assets_, moves.data(), assets_) - then.expected[view];
    scores_[view] = faded(scores_[view]) + score;
    squares_[view] = faded(squares_[view]) + square(score);
    informations_[view] = faded(informations_[view]) + then.informations[view];
  }
  if (!waiting_.empty()) waiting_.pop_front();
}

void Evidence::Bets::serialize(const Archive& archive) {
  serialize_within(archive, "bets", bets, -1e50, 1e50);
  serialize_within(archive, "expected", expected, -1e50, 1e50);
  serialize_within(archive, "informations", informations, 0, 1e50);
}

void Evidence::serialize(const Archive& archive, Index waiting) {
  serialize_within(archive, "scores", scores_, -1e100, 1e100);
  serialize_within(archive, "squares", squares_, 0, 1e100);
  serialize_within(archive, "informations", informations_, 0, 1e100);
  serialize_waiting(archive, waiting_, waiting, present_);
}

}  // namespace analogon
