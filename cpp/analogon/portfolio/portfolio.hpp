// The portfolio model. It reads the quotes, asks the experts when a decision is due, scales that to
// the risk allowed, and keeps the account in which the orders are filled.
#pragma once

#include <vector>

#include "analogon/portfolio/expert_mixture.hpp"
#include "analogon/portfolio/exposure.hpp"
#include "analogon/portfolio/ledger.hpp"
#include "analogon/portfolio/orders.hpp"
#include "analogon/portfolio/quote_log.hpp"
#include "analogon/portfolio/side_scores.hpp"
#include "analogon/support/driver.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon {

// A run's results, with a row for each row of its quotes. The first `openings` rows are not set.
struct PortfolioRows {
  TableView<double> weights;
  TableView<double> relatives;
  TableView<Standing> standings;  // as the period began; on a holiday all are halted
  std::span<double> turnover;
  std::span<double> log_wealth;
  Index openings = 0;
  // These may be left empty.
  std::span<LedgerEntry> entries{};
  TableView<double> decisions{};  // what predict() gave before the row
};

class Portfolio {
 public:
  static constexpr Index kAlgorithm = 1;  // it has no cache; see archive.hpp
  static constexpr Index kMostSides = 256;

  Portfolio(const PortfolioSettings& settings, Index stocks);

  Index assets() const { return quotes_.assets(); }
  Index stocks() const { return quotes_.stocks(); }
  Index experts() const { return mixture_.experts(); }
  Index periods() const { return mixture_.panel().periods(); }  // from one decision to the next
  KeptRows kept() const { return {log_.first(), log_.end()}; }  // of quotes
  Timeline& timeline() { return timeline_; }
  const QuoteLog& log() const { return log_; }
  const History& history() const { return mixture_.panel().outcomes(); }
  Standings standings() const { return quotes_.standings(); }
  const std::vector<double>& fees() const { return fees_; }  // per asset
  Values held() const { return account_.held(); }
  double log_wealth() const { return log_wealth_; }
  Values prior() const { return mixture_.prior(); }
  Values experts_log_wealth() const { return mixture_.experts_log_wealth(); }
  const Ledger& ledger() const { return ledger_; }
  double log_capital() const { return log_capital_; }  // with which the ledger opened

  // The weights to order now, which under a delay are filled later. Between decisions they are
  // those already ordered, at today's prices. Some asset must have been quoted.
  Values predict();
  // The same, for someone who holds `holdings`: weights that sum to at most 1.
  Values predict(Values holdings);
  // The trades in the stocks that take these positions to those weights.
  Orders orders(const Positions& positions, OrderLimits limits);

  // These describe the latest decision.
  Values shares() { return decided().shares(); }
  Values proposals() { return decided().proposals(); }  // experts x assets
  Values proposal(Index expert) { return proposals().subspan(expert * assets(), assets()); }
  std::vector<Precedent> precedents(Index expert) { return decided().precedents(expert); }

  // Results do not depend on the number of threads.
  void run(const QuoteBatch& batch, PortfolioRows& rows, int threads = 1,
           const Watcher& watcher = {});

  void serialize(const Archive& archive);

 private:
  class BatchRun;

  void check_open() const;
  ExpertMixture& decided();
  double exposure_of(Values weights) const;
  Values expose(Values weights, Values held);
  std::vector<double> without_exposure(Values holdings, double invested);
  void face_decision();
  LedgerEntry learn(const QuoteBatch& batch, Index row, Standings before, Values relatives);

  std::vector<double> fees_;
  Index sides_;
  Quotes quotes_;
  QuoteLog log_;
  Timeline timeline_{/*gaps=*/false};  // an absent date is a holiday
  TradingCalendar calendar_;
  SideScores side_scores_;
  ExpertMixture mixture_;
  Exposure exposure_;
  Account account_;
  Account late_account_;  // takes the same orders, and fills them a period later
  double log_wealth_ = 0;
  Ledger ledger_;
  double log_capital_ = 0;
  std::vector<double> order_;
};

}  // namespace analogon
