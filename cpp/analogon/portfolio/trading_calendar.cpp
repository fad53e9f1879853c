#include "analogon/portfolio/trading_calendar.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/support/errors.hpp"
#include "analogon/time/cadence.hpp"

namespace analogon {

TradingCalendar::TradingCalendar(Rebalance rebalance, Index periods)
    : rebalance_(rebalance), periods_(periods) {
  require(periods >= 1, "rebalance is ", periods, "; give a number of periods, 1 or more");
}

double TradingCalendar::periods_per_year() const {
  if (!std::isnan(stated_year_)) return stated_year_;
  if (dated_ < 2 || last_wall_ <= first_wall_) return kTradingDays;
  return static_cast<double>(dated_ - 1) * 365.25 * kDay /
         static_cast<double>(last_wall_ - first_wall_);
}

void TradingCalendar::check(const QuoteBatch& batch) const {
  require(std::ssize(batch.walls) == batch.quotes.rows ||
              (batch.walls.empty() && rebalance_ == Rebalance::periods),
          "rebalance is by the calendar, but these rows have no dates; give each its date, or "
          "rebalance after a number of periods");
  require(
      std::ranges::all_of(batch.walls, [](Index wall) { return std::abs(wall) <= kLatestDate; }),
      "a date is out of range");
}

Index TradingCalendar::stretch_of(Index wall) const {
  if (rebalance_ == Rebalance::weekly) return week_of(day_of(wall));
  return floor_divide(month_of(day_of(wall)), rebalance_ == Rebalance::monthly ? 1 : 3);
}

void TradingCalendar::pass(const QuoteBatch& batch, Index row, Day day) {
  if (day == Day::period) {
    const bool turned = rebalance_ == Rebalance::periods
                            ? waited_ + 1 >= periods_
                            : dated_ > 0 && stretch_of(batch.walls[row]) != stretch_of(last_wall_);
    waited_ = turned ? 0 : waited_ + 1;
  }
  stated_year_ = batch.periods_per_year;
  ++undated_;
  if (batch.walls.empty()) return;
  last_wall_ = batch.walls[row];
  if (dated_ == 0) first_wall_ = last_wall_;
  dated_ = dated_ == 0 ? 1 : dated_ + undated_;
  undated_ = 0;
}

void TradingCalendar::serialize(const Archive& archive) {
  constexpr Index kMostRows = Index{1} << 53;
  archive.value("waited", waited_, 0, every_period() ? 0 : kMostRows);
  archive.value("dated", dated_, 0, kMostRows);
  archive.value("undated", undated_, 0, kMostRows);
  archive.value("first_wall", first_wall_, -kLatestDate, kLatestDate);
  archive.value("last_wall", last_wall_, -kLatestDate, kLatestDate);
  archive.value("stated_year", stated_year_);
  archive.check(!(stated_year_ <= 0 || stated_year_ == kInfinity), "stated_year");
}

}  // namespace analogon
