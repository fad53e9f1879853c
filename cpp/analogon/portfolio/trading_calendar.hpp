// When a portfolio decides, and how many periods make its year. Both rest on past dates alone.
#pragma once

#include "analogon/portfolio/quotes.hpp"

namespace analogon {

// By the calendar, a decision is made at the close of the first row of each week, month or quarter.
enum class Rebalance : std::uint8_t { periods, weekly, monthly, quarterly };

class TradingCalendar {
 public:
  static constexpr double kTradingDays = 252;

  // `periods` lie between decisions, unless the calendar sets them.
  TradingCalendar(Rebalance rebalance, Index periods);

  bool every_period() const { return rebalance_ == Rebalance::periods && periods_ == 1; }
  bool due() const { return waited_ == 0; }  // a decision, before the coming period
  double periods_per_year() const;

  void check(const QuoteBatch& batch) const;
  void pass(const QuoteBatch& batch, Index row, Day day);  // any row but a holiday

  void serialize(const Archive& archive);

 private:
  Index stretch_of(Index local_time) const;

  Rebalance rebalance_;
  Index periods_;
  Index waited_ = 0;   // periods since the last decision
  Index dated_ = 0;    // rows, from the first that had a date to the last
  Index undated_ = 0;  // rows after that
  Index first_local_time_ = 0;
  Index last_local_time_ = 0;
  double stated_year_ = kMissing;
};

}  // namespace analogon
