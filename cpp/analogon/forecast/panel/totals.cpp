#include "analogon/forecast/panel/totals.hpp"

#include <Eigen/Core>
#include <numbers>

#include "analogon/forecast/paths.hpp"
#include "analogon/support/random.hpp"

namespace analogon::panel {
namespace {

constexpr Index kDraws = 2048;
constexpr Index kNodes = 33;  // normal scores, at which a distribution is tabulated
constexpr double kWidestScore = 4;

double normal_level(double score) { return std::erfc(-score / std::numbers::sqrt2) / 2; }

// A series takes a stretch of these as its own draws.
const Eigen::ArrayXf& normal_draws() {
  static const Eigen::ArrayXf kPool = [] {
    Random random(0);
    Eigen::ArrayXf pool(64 * kDraws);
    for (float& draw : pool) draw = static_cast<float>(random.normals().first);
    return pool;
  }();
  return kPool;
}

// The common factor's draws lie at evenly spaced levels.
const Eigen::ArrayXf& common_draws() {
  static const Eigen::ArrayXf kScores = [] {
    Eigen::ArrayXf sorted = normal_draws(), scores(kDraws);
    std::ranges::sort(sorted);
    const Index stride = sorted.size() / kDraws;
    for (Index i = 0; i < kDraws; ++i) scores[i] = sorted[i * stride + stride / 2];
    return scores;
  }();
  return kScores;
}

// The mean correlation between the series' changes over whole cycles that span the step, each pair
// weighted by the product of its spreads.
double correlation(const Panel& panel, std::span<const Summand> series, Values spreads,
                   Index step) {
  constexpr Index kRows = 256;
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(kRows), squares = sums, sizes = sums,
                 squared_sizes = sums, changes(kRows), known(kRows);
  for (std::size_t i = 0; i < series.size(); ++i) {
    const Member& member = *panel.member(series[i].series);
    const std::vector<double>& seasons = panel.study(series[i].series).seasons.periods;
    const Index rows = member.rows();
    const Index cycle = seasons.empty() || 1.5 * seasons[0] > static_cast<double>(rows)
                            ? 1
                            : std::llround(seasons[0]);
    const Index lag = (std::min(step, rows / 4 + 1) + cycle - 1) / cycle * cycle;
    for (Index back = 0; back < kRows; ++back)
      changes[back] =
          member.given.at(0, rows - 1 - back) - member.given.at(0, rows - 1 - back - lag);
    known = (!changes.isNaN()).cast<double>();
    changes = changes.isNaN().select(0, changes);
    if (known.sum() < 3) continue;
    changes -= known * changes.sum() / known.sum();
    // One spike must not decide it.
    const double limit = 4 * changes.abs().sum() / known.sum();
    changes = changes.min(limit).max(-limit);
    changes *= spreads[i] / (std::sqrt(changes.square().sum() / known.sum()) + 1e-300);
    sums += changes;
    squares += changes.square();
    sizes += known * spreads[i];
    squared_sizes += known * square(spreads[i]);
  }
  const double pairs = (sizes.square() - squared_sizes).sum();
  return pairs > 1e-9 * squared_sizes.sum()
             ? std::clamp((sums.square() - squares).sum() / pairs, -1.0, 1.0)
             : 0;
}

void total_of_step(const Panel& panel, std::span<const Summand> series, Index step,
                   std::span<double> out) {
  constexpr double kLeastVariance = 0.1;  // of what independent series would have
  const Values levels = panel.settings().quantiles;
  std::vector<double> spreads;
  double mean = 0, sizes = 0, squared_sizes = 1e-300;
  Bounds bounds{0, 0};
  for (const Summand& summand : series) {
    const prior::Distribution& own = summand.steps[step];
    mean += own.mean;
    bounds = {bounds.low + own.bounds.low, bounds.high + own.bounds.high};
    sizes += spreads.emplace_back(own.spread());
    squared_sizes += square(spreads.back());
  }
  out[0] = mean;
  if (series.size() == 1) return series[0].steps[step].quantiles(levels, out.subspan(1));
  if (levels.empty()) return;

  const double shared = correlation(panel, series, spreads, step + 1);
  constexpr double kPerScore = (kNodes - 1) / (2 * kWidestScore);
  const auto common = static_cast<float>(kPerScore * std::sqrt(std::max(shared, 0.0)));
  const auto particular = static_cast<float>(kPerScore * std::sqrt(1 - std::max(shared, 0.0)));
  std::array<double, kNodes> node_levels{}, table{};
  for (Index k = 0; k < kNodes; ++k)
    node_levels[k] = normal_level(static_cast<double>(k) / kPerScore - kWidestScore);
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(kDraws);
  Eigen::ArrayXf places(kDraws);
  Random random(step);
  for (const Summand& summand : series) {
    summand.steps[step].quantiles(node_levels, table);
    const auto own = normal_draws().segment(random.below(normal_draws().size() - kDraws), kDraws);
    places = (common * common_draws() + particular * own + (kNodes - 1) / 2.0F)
                 .max(0)
                 .min(kNodes - 1.001F);
    for (Index draw = 0; draw < kDraws; ++draw) {
      const auto node = static_cast<int>(places[draw]);
      sums[draw] +=
          table[node] + (places[draw] - static_cast<float>(node)) * (table[node + 1] - table[node]);
    }
  }
  // Series that move against each other narrow the sum. The draws then take the exact mean, by a
  // scaling where there is a floor to keep.
  const double drawn = sums.mean();
  if (shared < 0) {
    const double variance = 1 + shared * (square(sizes) / squared_sizes - 1);
    sums = drawn + (sums - drawn) * std::sqrt(std::max(variance, kLeastVariance));
  }
  if (bounds.low == 0 && drawn > 0) {
    sums *= mean / drawn;
  } else {
    sums += mean - drawn;
  }
  std::ranges::sort(sums);
  sample_quantiles({sums.data(), kDraws}, levels, out.subspan(1));
  for (double& quantile : out.subspan(1)) quantile = bounds.clip(quantile);
}

}  // namespace

void total(const Panel& panel, std::span<const Summand> series, TableView<double> out, Job& job) {
  job.split(out.rows, 1 + 16 / std::ssize(series), [&](Index begin, Index end, int /*worker*/) {
    for (Index step = begin; step < end; ++step) total_of_step(panel, series, step, out.row(step));
  });
}

}  // namespace analogon::panel
