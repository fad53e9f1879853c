#include "analogon/simplex/log_optimal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

// The mean of the logarithms, taking one only when the running product nears the end of its range.
double mean_growth(Table relatives, Values weights) {
  const auto dot = simd::loops<simd::VectorLoops>().dot;
  const auto moderate = [](double value) { return 1e-100 < value && value < 1e100; };
  double sum = 0;
  double product = 1;
  for (Index i = 0; i < relatives.rows; ++i) {
    const double growth = dot(relatives.row(i).data(), weights.data(), relatives.columns);
    if (moderate(growth) && moderate(product)) {
      product *= growth;
    } else {
      sum += std::log(product) + std::log(growth);
      product = 1;
    }
  }
  return (sum + std::log(product)) / static_cast<double>(relatives.rows);
}

}  // namespace

LogOptimal log_optimal(Table relatives, bool semi_log, double tolerance, Values start,
                       const std::function<void()>& pause) {
  const Index assets = relatives.columns;
  require(
      1 <= relatives.rows && relatives.rows <= INT32_MAX && 1 <= assets && assets <= kMostAssets,
      "relatives has ", relatives.rows, " rows and ", assets,
      " assets; give at least one row, and from 1 to ", kMostAssets, " assets");
  require(start.empty() || std::ssize(start) == assets, "start has ", start.size(),
          " weights; give one for each of the ", assets, " assets");

  // Scaling a row leaves the log-optimal weights as they are, and the solver works best near 1. A
  // row of zeros ruins every portfolio alike, so it has no say.
  const Index cells = relatives.rows * assets;
  const auto table = std::make_unique_for_overwrite<double[]>(cells + simd::kSimplexPad);
  std::copy_n(relatives.data, cells, table.get());
  std::fill_n(table.get() + cells, simd::kSimplexPad, 1.0);
  for (Index i = 0; i < relatives.rows && !semi_log; ++i) {
    const std::span<double> row(table.get() + i * assets, assets);
    if (0.5 < row[0] && row[0] < 2) continue;
    const double largest = std::ranges::max(row);
    for (double& relative : row) relative = largest > 0 ? relative / largest : 1;
  }

  std::vector<std::int32_t> rows(relatives.rows);
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<std::uint8_t> eligible(assets, 1);
  SimplexSolver solver(assets, semi_log);
  solver.begin(table.get(), rows, eligible);
  if (!start.empty()) solver.start_from(start);
  solver.solve(relatives.rows, tolerance, pause);

  LogOptimal best{.weights = std::vector<double>(assets), .passes = solver.passes()};
  best.gap = solver.gains(best.weights);
  solver.weights(best.weights);
  best.growth = mean_growth(relatives, best.weights);
  return best;
}

}  // namespace analogon
