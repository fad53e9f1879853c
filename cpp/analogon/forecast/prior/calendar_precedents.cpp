#include "analogon/forecast/prior/precedents.hpp"

namespace analogon::prior {
namespace {

constexpr Index kMostDates = 10;
constexpr double kPlain = 4;  // standard errors

double median_of(std::span<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

void CalendarPrecedents::fit(const Series& series, const Situation& situation, double year,
                             Index week) {
  month_starts_.assign(situation.month_starts.begin(), situation.month_starts.end());
  for (Index& start : month_starts_) start -= series.skipped();
  year_ = year;
  week_ = month_starts_.empty() ? week : situation.week;
}

CalendarPrecedents::Anomaly CalendarPrecedents::propose(const Series& series,
                                                        const Proposal& proposal) const {
  const Index target = series.rows() - 1 + proposal.ahead;
  const Index month = std::ranges::upper_bound(month_starts_, target) - month_starts_.begin() - 1;
  const bool dated = month >= 0 && month + 1 < std::ssize(month_starts_);
  std::array<Index, kMostDates> rows{};
  Anomaly plainest;
  // row_in(start, end) gives the precedent in the month of those rows.
  const auto in_earlier_months = [&](Index stride, const auto& row_in) {
    Index count = 0;
    for (Index earlier = month - stride; dated && earlier >= 0 && count < kMostDates;
         earlier -= stride) {
      const Index start = month_starts_[earlier], end = month_starts_[earlier + 1];
      const Index row = row_in(start, end);
      if (row >= start && row < end && series.known(row)) rows[count++] = row;
    }
    for (Index years = 1; !dated && stride == 12 && year_ > 0 && years <= kMostDates; ++years) {
      const Index row = target - std::llround(static_cast<double>(years) * year_);
      if (series.known(row)) rows[count++] = row;
    }
    const Anomaly found = propose(series, std::span(rows).first(count), proposal);
    if (found.significance > plainest.significance) plainest = found;
  };
  const Index since = dated ? target - month_starts_[month] : 0;
  const Index until = dated ? month_starts_[month + 1] - target : 0;
  const auto same_day = [&](Index start, Index /*end*/) { return start + since; };
  in_earlier_months(12, same_day);
  // A month's last week holds "the last Monday", and the others "the first" to "the fourth".
  in_earlier_months(12, [&](Index start, Index end) {
    const Index from =
        until <= week_ && since >= 4 * week_ ? end - week_ : start + since / week_ * week_;
    return from + (target - from) % week_;
  });
  in_earlier_months(1, same_day);
  in_earlier_months(1, [&](Index /*start*/, Index end) { return end - until; });
  proposal.candidates.plain(plainest.size);
  proposal.evidence.amount(plainest.significance / 4);
  return plainest;
}

CalendarPrecedents::Anomaly CalendarPrecedents::propose(const Series& series,
                                                        std::span<const Index> rows,
                                                        const Proposal& proposal) const {
  // What the same phase of the weeks around a row was.
  const auto usual_at = [&](Index row, std::initializer_list<Index> weeks) {
    std::array<double, 4> around{};
    Index count = 0;
    for (const Index away : weeks) {
      if (series.known(row + away * week_)) around[count++] = series[row + away * week_];
    }
    const auto [a, b, c, d] = around;
    if (count == 4) {  // the middle two, without a sort
      return (std::max(std::min(a, b), std::min(c, d)) + std::min(std::max(a, b), std::max(c, d))) /
             2;
    }
    return count > 0 ? median_of(std::span(around).first(count)) : kMissing;
  };
  std::array<double, kMostDates> anomalies{};
  double sum = 0, scaled = 0, values = 0, zeros = 0, usual_now = 0;
  Index count = 0;
  if (!rows.empty()) {
    const Index weeks = (proposal.ahead + week_ - 1) / week_;
    usual_now = usual_at(series.rows() - 1 + proposal.ahead - weeks * week_, {0, -1, -2});
    if (std::isnan(usual_now)) usual_now = 0;
  }
  for (const Index row : rows) {
    const double usual = usual_at(row, {-2, -1, 1, 2});
    if (std::isnan(usual)) continue;
    const double anomaly = anomalies[count++] = series[row] - usual;
    proposal.note(row);
    sum += anomaly;
    scaled += anomaly * (series.growth(usual, usual_now) - 1);
    values += usual - usual_now;
    zeros += series.is_zero(row) ? 1 : 0;
  }
  const double share = 1 / std::max(static_cast<double>(count), 1.0);
  const double mean = sum * share;
  double spread = 0;
  for (Index i = 0; i < count; ++i) spread += std::abs(anomalies[i] - mean) * share;
  // In standard errors, with the usual error as a prior for the spread.
  const double error = spread + share / proposal.inverse_unit;
  const double significance = count > 1 ? std::abs(mean) / error / std::sqrt(share) : 0;
  const double plain =
      significance > kPlain ? mean * (1 - square(square(kPlain / significance))) : 0;
  proposal.candidates.plain(mean - plain);
  proposal.candidates.plain(anomalies[0] - mean);
  proposal.candidates.plain(count > 0 ? median_of(std::span(anomalies).first(count)) - mean : 0);
  proposal.candidates.plain(scaled * share);
  proposal.candidates.plain(values * share);
  proposal.evidence.plain(count > 0 ? 2 * std::sqrt(share) : -1);
  proposal.evidence.ratio(count > 1 ? spread * proposal.inverse_unit : 1);
  proposal.evidence.amount(significance / 2);
  proposal.evidence.plain(zeros * share);
  const auto [least, most] =
      std::minmax({0.0, anomalies[0] - mean, scaled * share, values * share});
  return {plain,
          significance,
          usual_now,
          {least + std::min(mean - plain, 0.0), most + std::max(mean - plain, 0.0)}};
}

}  // namespace analogon::prior
