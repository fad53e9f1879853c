#include "analogon/portfolio/update_rule.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "analogon/portfolio/account.hpp"
#include "analogon/portfolio/moves.hpp"
#include "analogon/portfolio/saving.hpp"
#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

void normalise(std::span<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double equal = 1 / static_cast<double>(weights.size());
  for (double& weight : weights) weight = total > 0 ? weight / total : equal;
}

// Exponential variates over their sum are uniform on the simplex. The standard fixes the bits of
// this generator, but not those of its distributions.
std::vector<double> uniform_portfolios(Index count, Index assets) {
  std::mt19937_64 random(1);
  std::vector<double> table(count * assets);
  for (double& cell : table) cell = -std::log(static_cast<double>((random() >> 11) + 1) * 0x1p-53);
  for (Index i = 0; i < count; ++i) normalise(std::span(table).subspan(i * assets, assets));
  return table;
}

}  // namespace

UpdateRule::UpdateRule(const MarketGrid& grid, Index assets)
    : family_(grid.family),
      parameters_(grid.levels),
      assets_(assets),
      weights_(assets, 1 / static_cast<double>(assets)),
      signal_(assets),
      scratch_(assets) {
  const bool two = family_ == MarketFamily::olmar || family_ == MarketFamily::online_newton;
  const bool counts = family_ == MarketFamily::olmar || family_ == MarketFamily::universal;
  require(std::ssize(parameters_) == (two ? 2 : 1) && all_between(parameters_, 0, 1e7) &&
              parameters_[0] >= (counts ? 2
                                 : two  ? 1e-9
                                        : 0),
          "an update rule's parameters are out of range");
  const Index rows = counts ? static_cast<Index>(parameters_[0]) : two ? assets + 1 : 0;
  require(rows * assets <= kMostNumbers, About{"experts"}, "holds a strategy that would keep ",
          rows, " numbers for each of ", assets, " assets; at most ", kMostNumbers, " fit in all");
  if (family_ == MarketFamily::olmar) memory_.assign((rows - 1) * assets, 1.0);
  if (family_ == MarketFamily::online_newton) memory_.assign(rows * assets, 0.0);
  if (family_ != MarketFamily::universal) return;
  samples_ = uniform_portfolios(rows, assets);
  memory_.assign(rows, 1 / static_cast<double>(rows));
}

void UpdateRule::learn(Values relatives, Standings after) {
  ++periods_;
  if (family_ == MarketFamily::olmar) return revert_to_average(relatives, after);
  if (family_ == MarketFamily::universal) return average_by_wealth(relatives);
  if (family_ == MarketFamily::pamr) {
    std::ranges::transform(relatives, signal_.begin(), std::negate{});
    return reach(-parameters_[0], after);
  }
  const double growth =
      std::inner_product(weights_.begin(), weights_.end(), relatives.begin(), 0.0);
  if (!(growth > 1e-20 * std::ranges::max(relatives))) return;  // ruin has no gradient
  if (family_ == MarketFamily::online_newton) return newton_step(relatives, growth);
  exponentiate(relatives, growth);
}

// Until the window is full, the mean is over the prices so far.
void UpdateRule::revert_to_average(Values relatives, Standings after) {
  std::copy_backward(memory_.begin(), memory_.end() - assets_, memory_.end());
  std::ranges::copy(relatives, memory_.begin());
  const Index lags = std::min(periods_, std::ssize(memory_) / assets_);
  for (Index j = 0; j < assets_; ++j) {
    double price = 1;
    double total = 1;
    for (Index lag = 0; lag < lags; ++lag)
      total += price = std::min(price / memory_[lag * assets_ + j], 1e50);
    signal_[j] = total / static_cast<double>(lags + 1);
  }
  reach(parameters_[1], after);
}

// The passive-aggressive step toward weights . signal >= level, among the assets that trade.
void UpdateRule::reach(double level, Standings after) {
  double mean = 0;
  double count = 0;
  double reached = 0;
  for (Index j = 0; j < assets_; ++j) {
    if (after[j] != Standing::trading) continue;
    mean += (signal_[j] - mean) / ++count;
    reached += weights_[j] * signal_[j];
  }
  if (count == 0) return;
  double squares = 0;
  for (Index j = 0; j < assets_; ++j) {
    signal_[j] = after[j] == Standing::trading ? signal_[j] - mean : 0;
    squares += square(signal_[j]);
  }
  constexpr double kRounding = 1e-24;
  const double step = squares > kRounding ? std::max(level - reached, 0.0) / squares : 0;
  for (Index j = 0; j < assets_; ++j) weights_[j] += step * signal_[j];
  project(after);
}

// The nearest point of the simplex lowers every weight alike, and stops each at 0. Measuring from
// the largest keeps the digits that matter after a long step.
void UpdateRule::project(Standings after) {
  for (Index j = 0; j < assets_; ++j) {
    if (after[j] != Standing::trading) weights_[j] = -kInfinity;
  }
  const double largest = std::ranges::max(weights_);
  for (double& weight : weights_) weight -= largest;
  scratch_ = weights_;
  std::ranges::sort(scratch_, std::greater{});
  double total = 0;
  double cut = -1;
  for (Index kept = 0; kept < assets_ && scratch_[kept] > cut; ++kept) {
    total += scratch_[kept];
    cut = (total - 1) / static_cast<double>(kept + 1);
  }
  for (double& weight : weights_) weight = std::max(weight - cut, 0.0);
}

void UpdateRule::exponentiate(Values relatives, double growth) {
  const double largest = std::ranges::max(relatives);
  for (Index j = 0; j < assets_; ++j) {
    weights_[j] *= std::exp(parameters_[0] * (relatives[j] - largest) / growth);
  }
  normalise(weights_);
}

// On the simplex, with e = g - 1, the projection minimises b'(I + sum e e')b / 2 - pull b . sum e,
// which is well conditioned. From the last weights, it moves money between the two assets whose
// slopes differ most, until none do.
void UpdateRule::newton_step(Values relatives, double growth) {
  const auto& loops = simd::loops<simd::VectorLoops>();
  const Index assets = assets_;
  const auto row = [&](Index j) { return memory_.data() + j * assets; };
  for (Index j = 0; j < assets; ++j) signal_[j] = relatives[j] / growth - 1;
  for (Index j = 0; j <= assets; ++j) {
    loops.add_scaled(row(j), j < assets ? signal_[j] : 1, signal_.data(), assets);
  }
  const double pull = parameters_[1] * (1 + 1 / parameters_[0]) - 1;
  std::vector<double>& slopes = scratch_;
  for (Index j = 0; j < assets; ++j) {
    slopes[j] = weights_[j] + loops.dot(row(j), weights_.data(), assets) - pull * row(assets)[j];
  }
  for (Index moves = 0; moves < 200 * assets; ++moves) {
    const Index to = std::ranges::min_element(slopes) - slopes.begin();
    Index from = to;
    for (Index j = 0; j < assets; ++j)
      from = weights_[j] > 0 && slopes[j] > slopes[from] ? j : from;
    const double curvature = 2 + std::max(row(from)[from] + row(to)[to] - 2 * row(from)[to], 0.0);
    const double wanted = (slopes[from] - slopes[to]) / curvature;
    if (!(wanted > 1e-12)) break;
    const double moved = std::min(wanted, weights_[from]);
    for (const auto& [j, change] : {std::pair(from, -moved), std::pair(to, moved)}) {
      weights_[j] += change;
      slopes[j] += change;
      loops.add_scaled(slopes.data(), change, row(j), assets);
    }
  }
  normalise(weights_);
}

void UpdateRule::average_by_wealth(Values relatives) {
  const auto& loops = simd::loops<simd::VectorLoops>();
  std::ranges::fill(weights_, 0.0);
  for (Index i = 0; i < std::ssize(memory_); ++i) {
    const double* const sample = samples_.data() + i * assets_;
    // The floor keeps out subnormal numbers, which are slow.
    memory_[i] = std::max(memory_[i] * loops.dot(sample, relatives.data(), assets_), 1e-200);
    loops.add_scaled(weights_.data(), memory_[i], sample, assets_);
  }
  normalise(memory_);
  normalise(weights_);
}

void UpdateRule::serialize(const Archive& archive) {
  archive.value("periods", periods_, 0, Index{1} << 53);
  serialize_within(archive, "weights", weights_, 0, kMostWeight);
  const double least = family_ == MarketFamily::online_newton ? -1e100 : 0;
  serialize_within(archive, "memory", memory_, least, 1e100);
}

}  // namespace analogon
