// The loops of the log-optimal solver, the fee-aware trade and its settlement.
//
// With p_i = b . x_i, the objective is sum_i u(p_i), where u is the logarithm or its second-order
// expansion about 1. A row's marginal is w_i = u'(p_i), and asset j's gradient is sum_i w_i x_ij.
#pragma once

#include <cstdint>

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

// Columns and per-row arrays are 64-byte aligned, and run on for this many entries. A column holds
// ones there, which add nothing to any sum of differences, so no loop has a tail.
inline constexpr Index kSimplexPad = 8;
inline constexpr Index kNewtonChunk = 256;

// Sums over all the assets read x - 1 in single precision, which halves their traffic. Such a table
// and the sums run on for kExcessPad entries. Factors are cut off at kLargestFactor, so that no sum
// overflows, and a sum's error is at most kSumRounding times the sum of its terms' sizes.
inline constexpr Index kExcessPad = 16;
inline constexpr double kLargestFactor = 1e15;
inline constexpr Index kSumRows = 128;  // added up in single precision
inline constexpr double kSumRounding = (kSumRows + 8) * 0x1p-24;

// The slope and curvature along moves from the pivot, the last held asset, to each of the others.
struct NewtonPass {
  const double* const* columns;  // per held asset: its relative in each row
  const double* weights;         // per held asset
  Index held;
  Index rows;
  bool semi_log;
  double* marginals;  // out, per row
  double* slopes;     // added to: held - 1
  double* curvature;  // added to: the lower triangle, packed by rows
  double* scratch;    // held x kNewtonChunk
};

// How far the marginals have moved from those with which the rows were summed.
struct Drift {
  double squares;  // sum_i (w_i - u_i)^2
  double size;     // sum_i u_i^2
  double pivot;    // sum_i w_i (x_i,pivot - 1)
};

// Asset j holds b_j(price) = clamp(held_j, (pull_j - price -+ cost) * give_j), within its bounds.
struct Demand {
  const double* pull;
  const double* give;
  const double* held;
  const double* least;
  const double* most;
  const double* fees;
  Index assets;    // a multiple of kSimplexPad
  double caution;  // an asset's cost is its fee times this
};

struct DemandTotal {
  double weight;  // sum_j b_j
  double give;    // minus its derivative by the price
};

// Every asset is at its most below `low`, and at its least above `high`. At `guess` the first asset
// reaches its most. None buys above `buying`, and none sells below `selling`.
struct PriceRange {
  double low, high, guess, buying, selling;
};

struct Settled {
  double cost, growth;
};

struct SimplexLoops {
  // Returns a bound on every |x_ia - x_i,pivot| w_i, which is also at least w_i / 16.
  double (*newton_pass)(const NewtonPass& pass);
  // out_i = min(x_i - 1, kLargestFactor)
  void (*excess)(const double* relatives, Index n, float* out);
  // sums_j += sum_i u_i z_ij and squares_j += sum_i z_ij^2 over the listed rows of a table of
  // excess. It sets u to w, cut off.
  void (*add_rows)(const float* table, Index assets, const std::int32_t* rows, const double* w,
                   double* u, Index n, double* sums, double* squares);
  Drift (*drift)(const double* w, const double* u, const double* pivot, Index n);
  // Lists the j for which sums_j + sqrt(squares_j * drift) may exceed `level`, or whose excess
  // was cut off. Returns how many.
  Index (*screen)(const double* sums, const double* squares, Index assets, double level,
                  double drift, std::int32_t* out);
  // sum_i w_i (column_i - pivot_i)
  double (*slope)(const double* w, const double* column, const double* pivot, Index n);

  DemandTotal (*demand)(const Demand& demand, double price, double* weights);
  PriceRange (*price_range)(const Demand& demand, const double* risk);
  // Minus the correlation of each of n windows with window n, from their squared distances and each
  // window's sum and sum of squares over `cells` values. NaN if either window is constant.
  void (*negative_correlations)(const double* distances, const double* sums, const double* squares,
                                Index n, double cells, double* out);
  // See settle() in portfolio/account.hpp.
  Settled (*settle)(const double* weights, const double* relatives, const double* fees,
                    Index assets, double* held);
};

}  // namespace analogon::simd
