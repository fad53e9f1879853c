// How far each of a grid's views may lead away from buy-and-hold.
//
// Buy-and-hold's weights h are optimal if each asset's expected move is risk_j h_j. A view's tilt f
// is what its forecast adds to that. Each outcome y then tests the model y = risk h + skill f on
// every asset at once, which tells far more than the wealth of the one or two that were held. The
// skill is 0 with the prior probability 1 - credence, and otherwise normal about 1. Its likelihood
// is scaled by the variance that the scores really had, so that correlated assets and heavy tails
// do not pass for evidence. A view's experts trade on its tilt times the posterior mean.
#pragma once

#include <deque>

#include "analogon/portfolio/moves.hpp"

namespace analogon {

class Evidence {
 public:
  Evidence(Index views, Index assets, double credence);

  // For each decision, call begin() and then weigh() for every view. A view expects the moves
  // gains + risk * target, with an empty target for zeros, and is believed to the extent `trust`.
  void begin(Values risks, Values buy_and_hold, Standings standings);
  void weigh(Index view, Values gains, Values target, double trust);

  // Each asset's expected move, as far as the evidence bears the view out.
  Values gains(Index view) const { return Values(gains_).subspan(view * assets_, assets_); }
  double probability(Index view) const { return probabilities_[view]; }  // that it has skill

  // Under a delay, keeps the present tilts until their outcome comes.
  void wait() { waiting_.push_back(present_); }
  void learn(Values moves);  // the outcome of the oldest tilts

  void serialize(const Archive& archive, Index waiting);

 private:
  // A view's score is bet . y - expected. Its mean is skill * information.
  struct Bets {
    std::vector<double> bets;  // views x assets: tilt / risk
    std::vector<double> expected, informations;

    void serialize(const Archive& archive);
  };

  Index assets_;
  double log_odds_;
  std::vector<double> scores_, squares_, informations_;  // sums, which fade
  std::deque<Bets> waiting_;

  // Of the coming decision.
  Values risks_;
  std::vector<double> precisions_, implied_;
  double total_precision_ = 0;
  Bets present_;
  std::vector<double> gains_, probabilities_;
};

}  // namespace analogon
