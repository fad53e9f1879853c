// The portfolio model: each expert keeps an account of its own and trades on its view when that is
// worth the fee, a rule weighs the accounts, and only their net trade is made.
#pragma once

#include <vector>

#include "analogon/mix/rule.hpp"
#include "analogon/portfolio/panel.hpp"
#include "analogon/portfolio/quote_log.hpp"
#include "analogon/simplex/trade.hpp"
#include "analogon/support/driver.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon {

// Exponential weights at the rate 1 on -log(growth) are prior times wealth.
inline const MixSettings kByWealth{
    .rule = RuleKind::exponential, .loss = {LossKind::log}, .rate = 1, .gradient = false};

struct PortfolioSettings {
  std::vector<MarketGrid> grids;
  MixSettings mix = kByWealth;
  double fee = 0;
  double max_weight = 1;          // of any one stock
  double cash_return = kMissing;  // per period; NaN for no cash asset
  double max_move = 10;
  bool semi_log = false;
  Index max_history = 0;
};

// A run's results, with a row for each row of its quotes. The first `openings` rows are not set.
struct PortfolioRows {
  TableView<double> weights;
  TableView<double> relatives;
  TableView<Standing> standings;  // as the period began; on a holiday all are halted
  std::span<double> turnover;
  std::span<double> log_wealth;
  Index openings = 0;
};

class Portfolio {
 public:
  static constexpr Index kAlgorithm = 1;  // it has no cache; see archive.hpp
  // An anchor's share of the wealth never falls below this much of its prior.
  static constexpr double kAnchorFloor = 0.8;
  static constexpr Index kMostPositions = 6'000'000;  // experts times assets

  Portfolio(const PortfolioSettings& settings, Index stocks);

  Index assets() const { return quotes_.assets(); }
  Index stocks() const { return quotes_.stocks(); }
  Index experts() const { return std::ssize(experts_); }
  Index periods() const { return panel_.periods(); }
  KeptRows kept() const { return {log_.first(), log_.end()}; }  // of quotes
  Timeline& timeline() { return timeline_; }
  const QuoteLog& log() const { return log_; }
  const History& history() const { return panel_.history(); }
  Standings standings() const { return quotes_.standings(); }
  Values held() const { return held_; }
  double log_wealth() const { return log_wealth_; }
  Values prior() const { return priors_; }
  Values experts_log_wealth() const { return experts_log_wealth_; }

  // The weights for the coming period. Some asset must have been quoted.
  Values predict();
  // The same, for someone who holds `holdings` (weights that sum to 1, or all 0) instead of held().
  Values predict(Values holdings);

  // These describe the latest predict().
  Values shares() const { return shares_; }
  Values proposals() const { return proposals_; }  // experts x assets
  Values proposal(Index expert) const {
    return Values(proposals_).subspan(expert * assets(), assets());
  }
  std::vector<Precedent> precedents(Index expert);

  // Results do not depend on the number of threads.
  void run(const QuoteBatch& batch, PortfolioRows& rows, int threads = 1,
           const Watcher& watcher = {});

  void serialize(const Archive& archive);

 private:
  class BatchRun;
  struct Expert {
    Index grid;
    Index view;
    double caution;
  };

  static std::vector<double> priors(const PortfolioSettings& settings, Index stocks);
  std::span<double> row_of(std::vector<double>& table, Index expert) const {
    return std::span(table).subspan(expert * assets(), assets());
  }
  void survey();
  void weigh();
  void decide(Values accounts, Values held);
  void propose(const Expert& expert, Values held, std::span<double> out);
  void trade(Values gains, Values target, Values held, double cost, std::span<double> out);
  void keep_within_cap(Values held, std::span<double> out);
  double learn(Values relatives, Standings before);

  PortfolioSettings settings_;
  std::vector<double> priors_;
  Rule rule_;
  Quotes quotes_;
  QuoteLog log_;
  Timeline timeline_{/*gaps=*/false};  // an absent date is a holiday
  Panel panel_;
  Trader trader_;
  std::vector<Expert> experts_;

  std::vector<double> held_;
  std::vector<double> accounts_;  // experts x assets: what each holds
  double log_wealth_ = 0;
  std::vector<double> experts_log_wealth_;

  // Of the coming period.
  bool surveyed_ = false;
  bool decided_ = false;
  bool all_trading_ = false;
  std::vector<Index> halted_;
  std::vector<double> shares_;
  std::vector<double> proposals_;  // experts x assets
  std::vector<double> weights_;
  std::vector<double> factors_, losses_;
};

}  // namespace analogon
