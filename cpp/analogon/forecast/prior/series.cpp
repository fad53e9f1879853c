#include "analogon/forecast/prior/series.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

namespace analogon::prior {
namespace {

// The mean distance of the known values from their mean.
double spread_of(Values values, double origin) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    sum += std::isnan(value) ? 0 : value - origin;
    count += std::isnan(value) ? 0 : 1;
  }
  const double mean = sum / count;
  sum = 0;
  for (const double value : values) sum += std::isnan(value) ? 0 : std::abs(value - origin - mean);
  return sum / count;
}

}  // namespace

void Series::assign(const Situation& situation) {
  constexpr Index kInspected = 512;  // the latest rows, which say what kind of numbers these are
  constexpr double kRounding = 1e-7;
  constexpr double kClosed = -1.6;  // the logarithm of a fifth
  const Values outcomes = situation.outcomes;
  values_.assign(outcomes.begin(), outcomes.end());
  for (Index row = 0; row < std::ssize(situation.effects); ++row) {
    values_[row] = without_effect(values_[row], situation.effects[row], situation.multiplies);
  }
  // Where the inputs leave next to nothing, as on a day of closure, the rest cannot be recovered.
  const auto open = [&](Index row) {
    return !std::isnan(values_[row]) && situation.effects[row] > kClosed;
  };
  const auto all_rows = std::views::iota(Index{0}, std::ssize(situation.effects));
  if (situation.multiplies && std::ranges::any_of(all_rows, open)) {
    for (const Index row : all_rows) values_[row] = open(row) ? values_[row] : kMissing;
  }
  doubt_ = screen_outliers(values_);

  const auto is_known = [](double value) { return !std::isnan(value); };
  skipped_ = std::ranges::find_if(values_, is_known) - values_.begin();
  gap_ = std::find_if(values_.rbegin(), values_.rend(), is_known) - values_.rbegin();
  values_.resize(values_.size() - gap_);
  values_.erase(values_.begin(), values_.begin() + skipped_);

  known_.resize(values_.size());
  const double* given = outcomes.data() + skipped_;
  double lowest = 0;
  double highest = 0;
  double fraction = 0;
  const Index inspected = std::max<Index>(rows() - kInspected, 0);
  for (Index row = inspected; row < rows(); ++row) {
    if (std::isnan(values_[row])) continue;
    lowest = std::min(lowest, given[row]);
    highest = std::max(highest, given[row]);
    const double size = std::min(std::abs(given[row]), 1e15);
    fraction = std::max(fraction, std::abs(size - std::rint(size)));
  }
  // Rounding must not decide what kind of series this is.
  const double tiny = kRounding * highest;
  nonnegative_ = lowest >= -tiny && !situation.may_cross;
  whole_ = fraction <= kRounding && highest > 0.5;
  has_zeros_ = false;
  for (Index row = 0; row < rows(); ++row) {
    const bool zero = std::abs(given[row]) <= tiny;
    known_[row] = static_cast<char>(std::isnan(values_[row]) ? 0 : zero ? kZero : 1);
    has_zeros_ |= known_[row] == kZero;
  }
  standardise(situation.seasons.empty() ? 1 : std::llround(situation.seasons[0]));
}

void Series::standardise(Index season) {
  constexpr Index kLeastConstant = 4;  // fewer equal values are no evidence of a constant
  constexpr double kLargest = 1e6;
  const auto latest = [&](Index count) { return Values(values_).last(std::min(rows(), count)); };
  const double latest_value = last_ = values_.back();  // a copy, which no store can alias
  const Index recent = std::max<Index>(24, 3 * season);
  scale_ = spread_of(latest(recent), last_) + 0.1 * spread_of(latest(16 * recent), last_);
  if (scale_ == 0) scale_ = 0.1 * spread_of(values_, last_);
  constant_ = scale_ == 0;
  if (constant_ && rows() < kLeastConstant) scale_ = 0.2 * std::abs(last_);
  const double inverse = scale_ > 1e-300 ? 1 / scale_ : 0;
  zero_ = std::clamp(-last_ * inverse, -kLargest, kLargest);

  for (double& value : values_) {
    value = std::min(std::max((value - latest_value) * inverse, -kLargest), kLargest);
  }
  extent_ = Extent::of(values_);
  fill_gaps(season);
  sums_.resize(values_.size() + 1);
  std::partial_sum(values_.begin(), values_.end(), sums_.begin() + 1);
}

// A gap repeats the cycle before it, tilted so as to meet the value after it. A short gap is tilted
// less, since that value's distance is then mostly noise.
void Series::fill_gaps(Index season) {
  const auto repeated = [&](Index row) { return values_[row - (row >= season ? season : 1)]; };
  for (Index begin = 0; begin < rows(); ++begin) {
    if (known_[begin] != 0) continue;
    Index end = begin;
    for (; known_[end] == 0; ++end) values_[end] = repeated(end);
    const double slope = (values_[end] - repeated(end)) /
                         static_cast<double>(end - begin + std::min<Index>(season, 4));
    for (Index row = begin; row < end; ++row)
      values_[row] += slope * static_cast<double>(row - begin + 1);
    begin = end;
  }
}

}  // namespace analogon::prior
