#include "analogon/match/quantizer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analogon/support/order_statistics.hpp"

namespace analogon {
namespace {

// One row from each of kSample equal strata. Its place within the stratum follows the golden ratio,
// because evenly spaced rows would all have the same phase in a periodic series.
std::vector<double> sorted_sample(const History& history, Index column, Index begin, Index end) {
  const Index rows = end - begin;
  const Index strata = std::min(rows, Quantizer::kSample);
  std::vector<double> sample;
  for (Index i = 0; i < strata; ++i) {
    const Index low = rows * i / strata;
    const Index width = rows * (i + 1) / strata - low;
    const auto offset = static_cast<Index>(std::fmod(i * std::numbers::phi, 1.0) * width);
    const double value = history.at(column, begin + low + offset);
    if (std::isfinite(value)) sample.push_back(value);
  }
  std::sort(sample.begin(), sample.end());
  return sample;
}

// Half the distance between the quantiles one standard deviation either side of a Gaussian's mean,
// or between the first pair further out that differ.
double robust_spread(std::vector<double> values) {
  for (auto trimmed = static_cast<Index>(0.1587 * std::ssize(values));; trimmed /= 2) {
    const auto [low, high] = trimmed_range(values, trimmed);
    if (high > low || trimmed == 0) return (high - low) / 2;
  }
}

}  // namespace

Quantizer::Quantizer(const History& history, Index column, Index begin, Index end) {
  const std::vector<double> sample = sorted_sample(history, column, begin, end);
  if (sample.empty()) return;
  centre_ = sample[sample.size() / 2];
  spread_ = robust_spread(sample);
  for (auto run = sample.begin(); run != sample.end();) {
    const auto past = std::upper_bound(run, sample.end(), *run);
    knots_.push_back(*run);
    shares_.push_back(0.5 * ((run - sample.begin()) + (past - sample.begin())) / sample.size());
    run = past;
  }
}

std::uint32_t Quantizer::rank(double value) const {
  constexpr double kRanks = 4294967296.0;
  // Rounded data often lands exactly on an edge. The nudge keeps it on one side in any units.
  constexpr double kNudge = 100.5;
  if (knots_.empty() || value < knots_.front()) return 0;
  if (value > knots_.back()) return UINT32_MAX;
  // The first knot that is not below it. std::lower_bound would mispredict every other branch.
  Index above = 0;
  for (Index left = std::ssize(knots_); left > 1; left -= left / 2) {
    above += static_cast<Index>(knots_[above + left / 2 - 1] < value) * (left / 2);
  }
  double share = shares_[above];
  if (value < knots_[above]) {
    const double back = (knots_[above] - value) / (knots_[above] - knots_[above - 1]);
    share -= std::min(1.0, back) * (share - shares_[above - 1]);
  }
  return static_cast<std::uint32_t>(share * kRanks + kNudge);
}

void ColumnScales::follow(const History& history, const Schedule& schedule, Index rows) {
  if (schedule.last_swap(rows) == swap) return;
  swap = schedule.last_swap(rows);
  centres.resize(history.columns());
  scales.resize(history.columns());
  for (Index column = 0; column < history.columns(); ++column) {
    const Quantizer past(history, column, schedule.origin(swap), swap);
    centres[column] = past.centre();
    scales[column] = std::isnormal(past.spread()) ? 1 / past.spread() : 0;
  }
}

}  // namespace analogon
