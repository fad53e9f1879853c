// The running figures of a portfolio and its yardsticks, in a size that does not grow. A model
// keeps one from its start, and a run's own figures come from another.
#pragma once

#include <array>

#include "analogon/portfolio/account.hpp"

namespace analogon {

// The running mean of a series and the sum of its squared deviations, by Welford's method.
struct RunningMoments {
  double mean = 0;
  double squares = 0;

  void add(double value, double share) {  // the share is 1 over the count, with this value
    const double surprise = value - mean;
    mean += surprise * share;
    squares += surprise * (value - mean);
  }
};

// A path of wealth from a capital of 1.
struct WealthPath {
  double log_wealth = 0;
  double peak = 0;
  double deepest = 0;  // fall from a peak, in logarithms
  RunningMoments returns;

  // Returns the logarithm of the factor.
  double add(double factor, double share);
};

// What the same trades would have left at any one fee f. The sum of log(1 - f turnover) is a power
// series in f, whose coefficients are the sums of the powers of the turnover. It is right to ten
// digits for a fee of up to a quarter.
struct FeeCurve {
  double log_growth = 0;  // before fees
  std::array<double, 32> powers{};

  void add(const Trade& trade);
  double log_wealth(double fee) const;
};

// One period of the portfolio that is measured.
struct LedgerEntry {
  Trade trade;
  double late_factor;  // of the same orders, filled one period later
};

class Ledger {
 public:
  enum Path : std::uint8_t { kOurs, kLate, kBuyAndHold, kEqualWeights, kPaths };

  Ledger(const std::vector<double>& fees, Index stocks);

  void add(Standings standings, Values relatives, const LedgerEntry& entry);

  Index periods() const { return periods_; }
  const WealthPath& path(Path which) const { return paths_[which]; }
  Index best_asset() const;  // in hindsight
  const WealthPath& path_of_asset(Index asset) const { return paths_[kPaths + asset]; }
  // Of the logarithm of our growth over buy-and-hold's, in the periods that ruined neither.
  const RunningMoments& excess() const { return excess_; }
  double cash_return() const;                          // the mean, or 0 with no cash
  double turnover() const { return ours_.powers[0]; }  // in all
  double fees_paid() const { return fees_paid_; }      // from a capital of 1
  // The one fee at which our trades end level with buy-and-hold's. It is 0 if they do not beat it
  // for free, and infinite if they still do at a fee of a half.
  double break_even_fee() const;

  Values buy_and_hold_held() const { return holder_.held(); }

  void serialize(const Archive& archive);

 private:
  std::vector<double> fees_;
  Index stocks_;
  Index periods_ = 0;
  Account holder_, rebalancer_;
  std::vector<WealthPath> paths_;  // those of Path, and then each asset's alone
  std::vector<double> bought_;     // 1 once an asset's path has paid its fee
  RunningMoments excess_;
  FeeCurve ours_, holders_;
  double fees_paid_ = 0;
  std::vector<double> order_;
};

}  // namespace analogon
