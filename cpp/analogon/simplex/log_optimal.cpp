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

// Scaling a row leaves the log-optimal weights as they are, and the solver works best near 1. A row
// of zeros ruins every portfolio alike, so it has no say. The result is empty if all are near 1.
std::vector<double> scaled_if_needed(Table relatives) {
  std::vector<double> scaled;
  for (Index i = 0; i < relatives.rows; ++i) {
    const Values row = relatives.row(i);
    if (0.5 < row[0] && row[0] < 2) continue;
    if (scaled.empty()) {
      scaled.assign(relatives.data, relatives.data + relatives.rows * relatives.columns);
    }
    const double largest = std::ranges::max(row);
    std::ranges::transform(row, scaled.begin() + i * relatives.columns,
                           [&](double relative) { return largest > 0 ? relative / largest : 1; });
  }
  return scaled;
}

}  // namespace

LogOptimal log_optimal(Table relatives, bool semi_log, double tolerance, Values start, Job* job) {
  const Index assets = relatives.columns;
  require(
      1 <= relatives.rows && relatives.rows <= INT32_MAX && 1 <= assets && assets <= kMostAssets,
      About{"relatives"}, "has ", relatives.rows, " rows and ", assets,
      " assets; give at least one row, and from 1 to ", kMostAssets, " assets");
  require(start.empty() || std::ssize(start) == assets, About{"start"}, "has ", start.size(),
          " weights; give one for each of the ", assets, " assets");

  const std::vector<double> scaled = semi_log ? std::vector<double>{} : scaled_if_needed(relatives);
  const double* const table = scaled.empty() ? relatives.data : scaled.data();
  const Index cells = relatives.rows * assets;
  const auto excess = std::make_unique_for_overwrite<float[]>(cells + simd::kExcessPad);
  simd::loops<simd::SimplexLoops>().excess(table, cells, excess.get());
  std::fill_n(excess.get() + cells, simd::kExcessPad, 0.0F);
  std::vector<const double*> columns(assets);
  std::iota(columns.begin(), columns.end(), table);

  std::vector<std::int32_t> rows(relatives.rows);
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<std::uint8_t> eligible(assets, 1);
  SimplexSolver solver(assets, semi_log);
  solver.begin({excess.get(), columns, assets}, rows, eligible);
  if (!start.empty()) solver.start_from(start);
  solver.solve(relatives.rows, tolerance, job);

  LogOptimal best{.weights = std::vector<double>(assets), .passes = solver.passes()};
  best.gap = solver.gap();
  solver.weights(best.weights);
  best.growth = mean_growth(relatives, best.weights);
  return best;
}

}  // namespace analogon
