// The experts of a portfolio: each keeps an account of its own and trades on its view when that is
// worth the fee, a rule weighs the accounts, and only their net trade is made.
//
// An account here holds what its expert has ordered. Under a delay its wealth follows later, from
// the stretch for which each order was really held.
#pragma once

#include <deque>
#include <vector>

#include "analogon/mix/rule.hpp"
#include "analogon/portfolio/holding_periods.hpp"
#include "analogon/portfolio/panel.hpp"
#include "analogon/simplex/trade.hpp"

namespace analogon {

class ExpertMixture {
 public:
  // An anchor's share of the wealth never falls below this much of its prior.
  static constexpr double kAnchorFloor = 0.8;
  static constexpr Index kMostPositions = 6'000'000;  // experts times assets

  // `fees` has an entry for each asset. Those from `stocks` on are cash.
  ExpertMixture(const PortfolioSettings& settings, const std::vector<double>& fees, Index stocks);

  Index assets() const { return std::ssize(fees_); }
  Index experts() const { return std::ssize(experts_); }
  Panel& panel() { return panel_; }
  const Panel& panel() const { return panel_; }
  Index outcomes() const { return panel_.known() + holding_periods_.ended(); }  // that have ended
  Values prior() const { return priors_; }
  Values experts_log_wealth() const { return experts_log_wealth_; }

  // Says how the assets stand, and what buy-and-hold holds, as a decision falls due.
  void face(Standings standings, Values buy_and_hold_held);
  void reconsider() { surveyed_ = decided_ = false; }  // after the panel has looked ahead

  // The latest decision. It can be worked out again until its bar ends.
  Values decide();
  // The same, for someone who holds `holdings`: weights that sum to 1, or all 0.
  Values decide(Values holdings);

  // These describe the latest decide().
  Values shares() const { return shares_; }
  Values proposals() const { return proposals_; }  // experts x assets
  std::vector<Precedent> precedents(Index expert);

  // Learns a period, which may be the first after a decision, the last before one, or both.
  void pass(const Period& period, bool first, bool last);

  // Within a bar, what was given to face() is saved too. Otherwise call it after a load.
  void serialize(const Archive& archive, bool within_bar);

 private:
  struct Expert {
    Index grid;
    Index view;
    double caution;
  };
  // A decision that awaits its outcome. The mixture follows the experts in `costs` and `weights`.
  struct Decision {
    std::vector<double> shares, costs, weights;

    void serialize(const Archive& archive);
  };

  static std::vector<double> priors(const PortfolioSettings& settings, Index stocks);
  std::span<double> row_of(std::vector<double>& table, Index expert) const {
    return std::span(table).subspan(expert * assets(), assets());
  }
  void survey();
  void weigh();
  void mix(Values accounts, Values held);
  void propose(const Expert& expert, Values held, std::span<double> out);
  void trade(Values gains, Values target, Values held, double caution, std::span<double> out);
  void keep_within_cap(Values held, std::span<double> out);
  void end_bar(const Period& bar);
  void score_late(Decision& decision, const HoldingPeriods::Holding& holding);
  void score(Values shares);

  PortfolioSettings settings_;
  std::vector<double> fees_;
  double largest_fee_;
  Index stocks_;
  std::vector<double> priors_;
  Rule rule_;
  Panel panel_;
  HoldingPeriods holding_periods_;
  Trader trader_;
  std::vector<Expert> experts_;

  std::vector<double> held_;
  std::vector<double> accounts_;  // experts x assets: what each holds
  double log_wealth_ = 0;
  std::vector<double> experts_log_wealth_;
  std::deque<Decision> waiting_;

  // Of the latest decision.
  std::vector<Standing> standings_;
  std::vector<double> buy_and_hold_;
  bool surveyed_ = false;
  bool decided_ = false;
  bool all_trading_ = false;
  std::vector<Index> halted_;
  std::vector<double> shares_;
  std::vector<double> proposals_;  // experts x assets
  std::vector<double> weights_;
  std::vector<double> costs_, factors_;  // the experts', and then the mixture's
  std::vector<double> losses_;
};

}  // namespace analogon
