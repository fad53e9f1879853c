#include <Eigen/Core>

#include "analogon/forecast/prior/precedents.hpp"

namespace analogon::prior {

void CyclePrecedents::fit(const Series& series, Cycle cycle, Index season,
                          std::span<const Index> counts, double unit, Column& summary) {
  cycle_ = cycle;
  counts_ = counts;
  season_ = season;
  unit_ = unit;
  whole_ = std::max<Index>(lag(1), 1);
  block_ = season > 2 ? season : 4;
  brief_ = std::max<Index>(3, season / 6);
  const bool shortest = whole_ <= season + 1;
  narrow_ = shortest ? 2 * std::max<Index>(season / 24, 1) + 1 : std::max<Index>(season, 3);
  wide_ = shortest ? std::max(narrow_ + 2, season / 4 | 1)
                   : narrow_ * std::max<Index>(2, whole_ / (12 * narrow_));
  const Index last = series.rows() - 1;
  cycle_level_ = series.trailing(last, whole_);
  level_ = series.trailing(last, block_);
  likenesses_.assign(kMost + 1, 0);

  // How well each of two cycles back foretold the latest rows, as they were and as changes.
  for (const Index cycles : {1, 2}) {
    const Index back = lag(cycles);
    const Index rows = back > 0 ? std::min(last - back, std::clamp<Index>(2 * whole_, 96, 512)) : 0;
    if (rows <= 0) {
      for (Index i = 0; i < 3; ++i) summary.plain(0);
      continue;
    }
    using Stretch = Eigen::Map<const Eigen::ArrayXd>;
    const double* now = series.values().data() + last - rows;
    const auto errors = Stretch(now, rows + 1) - Stretch(now - back, rows + 1);
    summary.plain(std::min(
        1.0, static_cast<double>(rows) / static_cast<double>(std::min<Index>(whole_ + 8, 512))));
    summary.ratio(errors.abs().mean() / unit);
    summary.ratio((errors.tail(rows) - errors.head(rows)).abs().mean() / unit);
  }
}

// A cycle's likeness falls with the distance between the latest rows and those that many cycles
// before them.
double CyclePrecedents::likeness(const Series& series, Index cycles) {
  if (cycles >= std::ssize(likenesses_)) likenesses_.resize(cycles + 1);
  double& known = likenesses_[cycles];
  if (known > 0) return known;
  const Index last = series.rows() - 1;
  const Index back = lag(cycles);
  const Index stride = std::max<Index>(season_ / 24, 1);
  double sum = 0, weights = 0, weight = 1;
  for (Index i = 0, row = last; i < std::clamp<Index>(season_, 4, 24) && row >= back;
       ++i, row -= stride) {
    sum += weight * std::abs(series[row] - series[row - back]);
    weights += weight;
    weight *= 0.93;
  }
  return known = 1 / square(square(sum / weights + 0.2 * unit_));
}

void CyclePrecedents::propose(const Series& series, const Proposal& proposal) {
  using Views = Eigen::Array<double, kViews, 1>;
  constexpr Index kValue = 0, kDistance = 1, kMove = 5, kMoveFromLevel = 7;
  const Index last = series.rows() - 1;
  const Index target = last + proposal.ahead;
  const auto [base, index] = proposal.base;
  const Index most = counts_.back();
  std::array<Views, kMost> seen;
  std::array<double, kMost> weights{};
  std::array<Index, kMost> rows{};
  Index count = 0;
  Index moves = 0;  // the first this many have a row that matches the origin
  double zeros = 0;
  Index cycles =
      cycle_.period > 0
          ? std::max<Index>(static_cast<Index>(static_cast<double>(proposal.ahead) / cycle_.period),
                            1)
          : 0;
  Index first_lag = 0;
  for (Index tried = 0; cycles > 0 && count < most && tried < 4 * kMost; ++tried, ++cycles) {
    const Index row = target - lag(cycles);
    if (row < 0) break;
    if (!series.known(row)) continue;
    if (count == 0) first_lag = target - row;
    proposal.note(rows[count] = row);
    const double value = series[row];
    const double around = series.centred(row, whole_);
    Views& views = seen[count++];
    views.head<kMove>() << value - base, value - around - index,
        (value - around) * (series.growth(around, cycle_level_) - 1),
        series.centred(row, narrow_) - value, series.centred(row, wide_) - value;
    views.tail<kViews - kMove>() = 0;
    zeros += series.is_zero(row) ? 1 : 0;
    const Index origin = row - proposal.ahead;
    if (origin < 0) continue;
    const double level = series.trailing(origin, block_);
    views.tail<kViews - kMove>() << value - series[origin] - base,
        series[origin] - series.trailing(origin, brief_) + series.trailing(last, brief_),
        value - level + level_ - base, (value - level) * (series.growth(level, level_) - 1),
        series.trailing(last, 2 * wide_) - series.trailing(origin, 2 * wide_);
    weights[moves++] = likeness(series, cycles);
  }

  // The candidates are the mean of the most precedents, and the differences to each mean of fewer.
  const auto mean_of = [&](Index wanted) {
    Views sum = Views::Zero();
    for (Index i = 0; i < std::min(wanted, count); ++i) sum += seen[i];
    sum.head<kMove>() /= static_cast<double>(std::clamp<Index>(count, 1, wanted));
    sum.tail<kViews - kMove>() /= static_cast<double>(std::clamp<Index>(moves, 1, wanted));
    return sum;
  };
  const Views mean = mean_of(most);
  Views before = Views::Zero();
  for (auto wanted = counts_.rbegin(); wanted != counts_.rend(); ++wanted) {
    const Views fewer = *wanted == most ? mean : mean_of(*wanted);
    for (const double step : Views(fewer - before)) proposal.candidates.plain(step);
    before = fewer;
  }

  // Medians pass over an odd cycle, and a mean weighted by likeness follows a regime.
  std::array<double, 3 * kMost> sorted{};
  for (const auto& [view, wanted] : {std::pair(kValue, most), {kDistance, Index{5}}}) {
    Index used = std::min(wanted, count);
    double sum = 0;
    for (Index i = 0; i < used; ++i) sum += sorted[i] = seen[i][view];
    // Years are few, so the weeks on either side join them.
    for (Index i = 0; view == kValue && cycle_.multiple > 1 && i < count; ++i) {
      for (const Index row : {rows[i] - cycle_.multiple, rows[i] + cycle_.multiple}) {
        if (series.known(row)) sum += sorted[used++] = series[row] - base;
      }
    }
    std::sort(sorted.begin(), sorted.begin() + used);
    const Index top = std::max<Index>(used - 1, 0);
    const double median = (sorted[top / 2] + sorted[used / 2]) / 2;
    proposal.candidates.plain(used > 0 ? median - sum / static_cast<double>(used) : 0);
    proposal.evidence.amount(used > 0 ? (sorted[0] - median) * proposal.inverse_unit : 0);
    proposal.evidence.amount(used > 0 ? (sorted[top] - median) * proposal.inverse_unit : 0);
    if (view != kValue) continue;
    proposal.evidence.ratio(used > 2 ? (median - sorted[top / 4]) * proposal.inverse_unit + 0.02
                                     : 1);
    proposal.evidence.ratio(
        used > 2 ? (sorted[top - top / 4] - median) * proposal.inverse_unit + 0.02 : 1);
  }
  Views alike = Views::Zero();
  double total = 1e-300;
  for (Index i = 0; i < moves; ++i) {
    alike += weights[i] * (seen[i] - mean);
    total += weights[i];
  }
  proposal.candidates.plain(alike[kValue] / total);
  proposal.candidates.plain(alike[kMoveFromLevel] / total);

  for (const Index view : {kValue, kDistance, kMove, kMoveFromLevel}) {
    const Index used = view < kMove ? count : moves;
    double spread = 0;
    for (Index i = 0; i < used; ++i) spread += std::abs(seen[i][view] - mean[view]);
    proposal.evidence.ratio(
        used > 1 ? spread * proposal.inverse_unit / (static_cast<double>(used) - 0.5) : 1);
  }
  proposal.evidence.plain(count > 0 ? 2 / std::sqrt(static_cast<double>(count)) : -1);
  proposal.evidence.plain(moves > 0 ? 2 / std::sqrt(static_cast<double>(moves)) : -1);
  proposal.evidence.plain(zeros / std::max(static_cast<double>(count), 1.0));
  proposal.evidence.plain(
      count > 0 ? static_cast<double>(proposal.ahead) / static_cast<double>(first_lag) : 0);
  proposal.evidence.ratio(count > 0 ? series.growth(level_, mean[kValue] + base) : 1);
}

}  // namespace analogon::prior
