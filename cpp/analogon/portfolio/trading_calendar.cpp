#include "analogon/portfolio/trading_calendar.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/support/errors.hpp"
#include "analogon/time/frequency.hpp"

namespace analogon {

TradingCalendar::TradingCalendar(Rebalance rebalance, Index periods)
    : rebalance_(rebalance), periods_(periods) {
  require(periods >= 1, About{"rebalance"}, "is ", periods,
          "; give a number of periods, 1 or more");
}

double TradingCalendar::periods_per_year() const {
  if (!std::isnan(stated_year_)) return stated_year_;
  if (dated_ < 2 || last_local_time_ <= first_local_time_) return kTradingDays;
  return static_cast<double>(dated_ - 1) * 365.25 * kDay /
         static_cast<double>(last_local_time_ - first_local_time_);
}

void TradingCalendar::check(const QuoteBatch& batch) const {
  require(std::ssize(batch.local_times) == batch.quotes.rows ||
              (batch.local_times.empty() && rebalance_ == Rebalance::periods),
          About{"rebalance"},
          "is by the calendar, but these rows have no dates; give each its date, or "
          "rebalance after a number of periods");
  require(std::ranges::all_of(batch.local_times,
                              [](Index local_time) { return std::abs(local_time) <= kLatestDate; }),
          "a date is out of range");
}

Index TradingCalendar::stretch_of(Index local_time) const {
  if (rebalance_ == Rebalance::weekly) return week_of(day_of(local_time));
  return floor_divide(month_of(day_of(local_time)), rebalance_ == Rebalance::monthly ? 1 : 3);
}

void TradingCalendar::pass(const QuoteBatch& batch, Index row, Day day) {
  if (day == Day::period) {
    const bool turned =
        rebalance_ == Rebalance::periods
            ? waited_ + 1 >= periods_
            : dated_ > 0 && stretch_of(batch.local_times[row]) != stretch_of(last_local_time_);
    waited_ = turned ? 0 : waited_ + 1;
  }
  stated_year_ = batch.periods_per_year;
  ++undated_;
  if (batch.local_times.empty()) return;
  last_local_time_ = batch.local_times[row];
  if (dated_ == 0) first_local_time_ = last_local_time_;
  dated_ = dated_ == 0 ? 1 : dated_ + undated_;
  undated_ = 0;
}

void TradingCalendar::serialize(const Archive& archive) {
  constexpr Index kMostRows = Index{1} << 53;
  archive.value("waited", waited_, 0, every_period() ? 0 : kMostRows);
  archive.value("dated", dated_, 0, kMostRows);
  archive.value("undated", undated_, 0, kMostRows);
  archive.value("first_wall", first_local_time_, -kLatestDate, kLatestDate);
  archive.value("last_wall", last_local_time_, -kLatestDate, kLatestDate);
  archive.value("stated_year", stated_year_);
  archive.check(!(stated_year_ <= 0 || stated_year_ == kInfinity), "stated_year");
}

}  // namespace analogon
