// The log-optimal portfolio of a set of rows: b = argmax over the simplex of sum_i log(b . x_i).
//
// Solutions hold few assets, so this is Newton's method on the held assets, which admits another
// whenever that would raise the growth. With g_j = mean_i x_ij / (b . x_i), the mean log growth is
// within max_j g_j - 1 of the best: the solver stops on that certificate.
//
// It serves nested sets, each a prefix of one list of rows and warm-started from the one before.
// Each row is summed over all the assets once, in single precision, with the marginal u_i that it
// had at the time. When the marginals have moved on to w_i, Cauchy-Schwarz bounds what any asset's
// gradient can have gained, |sum_i (w_i - u_i)(x_ij - 1)| <= |w - u| |x_j - 1|, and the rounding
// likewise. That rules out all but a few. Only those, and the held assets, are gathered into
// columns and checked in double precision, so the certificate is exact.
#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <vector>

#include "analogon/simd/simplex_loops.hpp"
#include "analogon/support/job.hpp"

namespace analogon {

inline constexpr Index kMostAssets = 10'000;
inline constexpr double kUsualGap = 1e-9;

// A table of relatives, in the two forms that the solver reads.
struct Relatives {
  const float* excess = nullptr;           // row-major: see SimplexLoops::excess and kExcessPad
  std::span<const double* const> columns;  // per asset
  Index step = 1;                          // from one row to the next in a column

  double at(Index row, Index asset) const { return columns[asset][row * step]; }
};

class SimplexSolver {
 public:
  static constexpr Index kMostHeld = 2048;  // past this the solver stops, and reports its gap

  // The semi-log variant maximises sum_i (p_i - 1) - (p_i - 1)^2 / 2, with p_i = b . x_i.
  SimplexSolver(Index assets, bool semi_log);

  // Starts on a list of rows. No row may be zero for every eligible asset, and some asset must be
  // eligible. The views must outlive the solves. All allocation happens here, and only for a longer
  // list than before.
  void begin(const Relatives& table, std::span<const std::int32_t> rows,
             std::span<const std::uint8_t> eligible);

  // Starts the first solve from these weights, and not from the asset with the best mean.
  void start_from(Values weights);

  // Solves for the first `count` rows, at least one and no fewer than last time. Of assets that are
  // equally good, the first is held. A long solve lets `job` watch now and then, and so stop it.
  void solve(Index count, double tolerance = kUsualGap, Job* job = nullptr);

  void weights(std::span<double> out) const;
  double gap();
  // out[j] = g_j - 1, in single precision: the mean gain per unit moved into asset j, and 0 if it
  // is not eligible.
  void gains(std::span<double> out);
  Index passes() const { return passes_; }  // over the rows, since begin()

 private:
  struct Release {
    void operator()(double* block) const { ::operator delete[](block, std::align_val_t{64}); }
  };

  void reserve(Index rows);
  const double* column(Index asset);
  void hold(Index asset, double weight);
  void hold_best_mean();
  void drop_empty();
  void avoid_ruin();
  void sum_rows(Index first);
  std::span<std::int32_t> suspects(double level);
  double slope_of(Index asset);
  bool admit(double level);
  void pass(Index first);
  double newton_direction();
  void step();

  const simd::SimplexLoops* loops_ = nullptr;
  Index assets_;
  bool semi_log_;
  Relatives table_;
  std::span<const std::int32_t> rows_;
  std::span<const std::uint8_t> eligible_;
  Index count_ = 0;
  Index summed_ = 0;
  bool fresh_ = false;  // every row is summed with its present marginal
  Index passes_ = 0;
  double largest_effect_ = 0;  // see SimplexLoops::newton_pass

  // The held assets; the last is the pivot.
  Index held_ = 0;
  std::vector<Index> members_;
  std::vector<double> weights_;
  std::vector<const double*> columns_;
  std::vector<double> slopes_;
  std::vector<double> moves_;
  std::vector<double> inverse_pivots_;  // of the factorisation; 0 for a move that is ruled out

  // Per asset.
  std::vector<std::uint8_t> is_held_;
  std::vector<Index> gathered_;
  std::vector<double> sums_;
  std::vector<double> squares_;
  std::vector<std::int32_t> suspects_;

  // Carved from one block, whose pages are touched only as they are used.
  std::unique_ptr<double[], Release> block_;
  Index stride_ = 0;
  Index most_held_ = 0;
  double* marginals_ = nullptr;
  double* summed_marginals_ = nullptr;
  double* gather_ = nullptr;
  double* scratch_ = nullptr;
  double* curvature_ = nullptr;
  double* factor_ = nullptr;
};

}  // namespace analogon
