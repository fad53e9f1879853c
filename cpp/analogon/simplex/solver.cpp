#include "analogon/simplex/solver.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/simd/vector_loops.hpp"

namespace analogon {
namespace {

using simd::kSimplexPad;

constexpr Index triangle(Index n) { return n * (n + 1) / 2; }

double dot(const double* a, const double* b, Index n) {
  if (n >= 16) return simd::loops<simd::VectorLoops>().dot(a, b, n);
  double sum = 0;
  for (Index i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace

SimplexSolver::SimplexSolver(Index assets, bool semi_log)
    : assets_(assets),
      semi_log_(semi_log),
      members_(assets),
      weights_(assets),
      columns_(assets),
      slopes_(assets),
      moves_(assets),
      inverse_pivots_(assets),
      is_held_(assets),
      gathered_(assets),
      sums_(assets + kSimplexPad),
      squares_(assets + kSimplexPad),
      suspects_(assets) {}

void SimplexSolver::reserve(Index rows) {
  if (rows + kSimplexPad <= stride_) return;
  // An odd number of cache lines, so that columns do not compete for the same cache sets.
  const Index stride =
      ((std::max(rows, stride_ + stride_ / 2) / kSimplexPad + 2) | 1) * kSimplexPad;
  const Index most = std::min({assets_, 2 * stride, kMostHeld});
  const Index size = (assets_ + 2) * stride + most * simd::kNewtonChunk + 2 * triangle(most);
  block_.reset(new (std::align_val_t{64}) double[size]);
  stride_ = stride;
  most_held_ = most;
  marginals_ = block_.get();
  summed_marginals_ = marginals_ + stride;
  gather_ = summed_marginals_ + stride;
  scratch_ = gather_ + assets_ * stride;
  curvature_ = scratch_ + most * simd::kNewtonChunk;
  factor_ = curvature_ + triangle(most);
}

void SimplexSolver::begin(const double* table, std::span<const std::int32_t> rows,
                          std::span<const std::uint8_t> eligible) {
  reserve(std::ssize(rows));
  loops_ = &simd::loops<simd::SimplexLoops>();
  table_ = table;
  rows_ = rows;
  eligible_ = eligible;
  count_ = summed_ = passes_ = held_ = 0;
  std::ranges::fill(is_held_, 0);
  std::ranges::fill(gathered_, 0);
}

void SimplexSolver::start_from(Values weights) {
  for (Index asset = 0; asset < assets_ && held_ < most_held_ / 2 + 1; ++asset) {
    if (eligible_[asset] != 0 && weights[asset] > 0) hold(asset, weights[asset]);
  }
  drop_empty();
}

const double* SimplexSolver::column(Index asset) {
  double* const values = gather_ + asset * stride_;
  if (gathered_[asset] == count_) return values;
  const double* const from = table_ + asset;
  for (Index i = gathered_[asset], n = count_, width = assets_; i < n; ++i) {
    values[i] = from[rows_[i] * width];
  }
  std::fill_n(values + count_, kSimplexPad, 1.0);
  gathered_[asset] = count_;
  return values;
}

// The newcomer goes before the pivot, which must have weight to give.
void SimplexSolver::hold(Index asset, double weight) {
  const Index place = std::max<Index>(held_ - 1, 0);
  members_[held_] = members_[place];
  weights_[held_] = weights_[place];
  members_[place] = asset;
  weights_[place] = weight;
  is_held_[asset] = 1;
  ++held_;
}

void SimplexSolver::hold_best_mean() {
  std::fill_n(marginals_, count_ + kSimplexPad, 1.0);
  sum_rows(0);
  hold(std::max_element(sums_.begin(), sums_.begin() + assets_) - sums_.begin(), 1);
}

void SimplexSolver::drop_empty() {
  Index kept = 0;
  double total = 0;
  for (Index a = 0; a < held_; ++a) {
    if (weights_[a] > 0) {
      total += weights_[a];
      members_[kept] = members_[a];
      weights_[kept++] = weights_[a];
    } else {
      is_held_[members_[a]] = 0;
    }
  }
  held_ = kept;
  if (std::abs(total - 1) < 1e-15) return;
  for (Index a = 0; a < held_; ++a) weights_[a] /= total;
}

// Newton's method only doubles a tiny growth at each step, and cannot leave a zero. The optimum
// keeps at least 1 / count of every row's best relative, so go straight to somewhere near that.
void SimplexSolver::avoid_ruin() {
  const double share = 1.0 / static_cast<double>(count_);
  for (Index i = 0; i < count_; ++i) {
    const double* row = table_ + rows_[i] * assets_;
    Index best = members_[0];
    for (Index asset = 0; asset < assets_; ++asset) {
      if (eligible_[asset] != 0 && row[asset] > row[best]) best = asset;
    }
    double growth = 0;
    for (Index a = 0; a < held_; ++a) growth += weights_[a] * row[members_[a]];
    if (growth >= share * row[best] / 2) continue;
    if (is_held_[best] != 0) {
      weights_[std::ranges::find(members_, best) - members_.begin()] += share;
    } else if (held_ < most_held_) {
      hold(best, share);
    }
  }
  drop_empty();
}

// Sums the rows from `first` on with their present marginals.
void SimplexSolver::sum_rows(Index first) {
  if (first == 0) {
    for (Index asset = 0; asset < assets_; ++asset) {
      sums_[asset] = eligible_[asset] != 0 ? 0 : -kInfinity;
    }
    std::ranges::fill(squares_, 0.0);
  }
  std::copy(marginals_ + first, marginals_ + count_, summed_marginals_ + first);
  std::fill_n(summed_marginals_ + count_, kSimplexPad, 1.0);
  loops_->add_rows(table_, assets_, rows_.data() + first, marginals_ + first, count_ - first,
                   sums_.data(), squares_.data());
  summed_ = count_;
}

// Holds assets whose slope from the pivot exceeds `level`. Returns false if there are none.
bool SimplexSolver::admit(double level) {
  if (summed_ < count_) sum_rows(summed_);
  const Index pivot = members_[held_ - 1];
  const double* const pivot_column = columns_[held_ - 1];
  const auto list_suspects = [&](simd::Drift drift) {
    const Index listed =
        loops_->screen(sums_.data(), squares_.data(), assets_, sums_[pivot] + drift.pivot + level,
                       drift.squares, suspects_.data());
    return std::remove_if(suspects_.begin(), suspects_.begin() + listed,
                          [&](Index j) { return is_held_[j] != 0 || eligible_[j] == 0; });
  };
  const auto better = [&](Index a, Index b) {
    return sums_[a] > sums_[b] || (sums_[a] == sums_[b] && a < b);
  };

  // Check suspects one by one, likeliest first, while that is cheaper than summing every row again.
  const auto first = suspects_.begin();
  auto last = list_suspects(loops_->drift(marginals_, summed_marginals_, pivot_column, count_));
  const Index batch = std::clamp<Index>(held_ / 4, 1, std::max<Index>(most_held_ - held_, 1));
  for (bool likeliest = true; batch == 1; likeliest = false, --last) {
    if (first == last) return false;
    if (!likeliest) {
      Index ungathered = 0;
      for (auto j = first; j != last; ++j) ungathered += count_ - gathered_[*j] + count_ / 8;
      if (ungathered > count_ * (assets_ / 8 + 1)) break;
    }
    std::iter_swap(std::min_element(first, last, better), last - 1);
    if (loops_->slope(marginals_, column(last[-1]), pivot_column, count_) > level) {
      hold(last[-1], 0);
      return true;
    }
  }

  sum_rows(0);
  last = list_suspects({});
  const auto admitted = first + std::min<Index>(batch, last - first);
  std::partial_sort(first, admitted, last, better);
  for (auto j = first; j != admitted; ++j) hold(*j, 0);
  return first != last;
}

// Solves curvature * moves = slopes by L D L', and returns the squared Newton decrement. A move
// that the earlier ones already span (identical assets, fewer rows than assets) is left at zero,
// and so is one that would sell an asset of weight zero.
double SimplexSolver::newton_direction() {
  constexpr double kRidge = 1e-13;
  const Index n = held_ - 1;
  std::fill_n(inverse_pivots_.begin(), n, 1.0);
  for (;;) {
    double decrement = 0;
    for (Index a = 0; a < n; ++a) {
      const double* const given = curvature_ + triangle(a);
      double* const row = factor_ + triangle(a);
      for (Index c = 0; c < a; ++c) row[c] = given[c] - dot(row, factor_ + triangle(c), c);
      double pivot = given[a];
      for (Index c = 0; c < a; ++c) {
        pivot -= row[c] * row[c] * inverse_pivots_[c];
        row[c] *= inverse_pivots_[c];
      }
      pivot = std::max(pivot, kRidge * given[a]);
      inverse_pivots_[a] = inverse_pivots_[a] != 0 && std::isnormal(pivot) ? 1 / pivot : 0;
      moves_[a] = slopes_[a] - dot(row, moves_.data(), a);
      decrement += square(moves_[a]) * inverse_pivots_[a];
    }
    for (Index a = 0; a < n; ++a) moves_[a] *= inverse_pivots_[a];
    moves_[n] = 0;
    bool feasible = true;
    for (Index a = n - 1; a >= 0; --a) {
      for (Index c = 0; c < a; ++c) moves_[c] -= factor_[triangle(a) + c] * moves_[a];
      moves_[n] -= moves_[a];
      if (weights_[a] == 0 && moves_[a] < 0) {
        inverse_pivots_[a] = 0;
        feasible = false;
      }
    }
    if (feasible) return decrement;
  }
}

// A step that changes no row's growth by more than half is sure to gain; a longer one is damped.
void SimplexSolver::step(double largest_effect) {
  const double decrement = newton_direction();
  double length = 1;
  double distance = 0;
  Index emptied = -1;
  for (Index a = 0; a < held_; ++a) {
    if (a + 1 < held_) distance += std::abs(moves_[a]);
    if (weights_[a] + length * moves_[a] < 0) {
      length = -weights_[a] / moves_[a];
      emptied = a;
    }
  }
  if (!semi_log_ && length * largest_effect * distance > 0.5) {
    const double change = std::min(std::sqrt(decrement), largest_effect * distance);
    if (length * change > 0.5 && 1 / (1 + change) < length) {
      length = 1 / (1 + change);
      emptied = -1;
    }
  }
  for (Index a = 0; a < held_; ++a) weights_[a] += length * moves_[a];
  if (emptied >= 0) weights_[emptied] = 0;
  drop_empty();
}

void SimplexSolver::solve(Index count, double tolerance, const std::function<void()>& pause) {
  constexpr double kRuinousEffect = 64;
  constexpr Index kLongPass = 1 << 20;
  if (count == count_) return;
  count_ = count;
  if (held_ == 0) hold_best_mean();
  const double allowed = tolerance * static_cast<double>(count);
  bool safe = semi_log_;
  bool admitted = false;
  for (Index passes_left = 200 + 20 * most_held_;; --passes_left) {
    for (Index a = 0; a < held_; ++a) columns_[a] = column(members_[a]);
    const double largest_effect =
        loops_->newton_pass({columns_.data(), weights_.data(), held_, count, semi_log_, marginals_,
                             slopes_.data(), curvature_, scratch_});
    ++passes_;
    if (passes_left == 0) return;
    if (pause && count * (held_ * held_ + assets_) > kLongPass) pause();
    if (!safe && largest_effect > kRuinousEffect) {
      avoid_ruin();
      safe = true;
      continue;
    }
    double level = allowed;  // the greatest slope that the certificate allows
    double steepest = 0;
    for (Index a = 0; a + 1 < held_; ++a) {
      level += weights_[a] * slopes_[a];
      steepest = std::max(steepest, slopes_[a]);
    }
    if (steepest > level || admitted) {
      step(largest_effect);
      admitted = false;
    } else {
      admitted = held_ < most_held_ && admit(level);
      if (!admitted) return;
    }
  }
}

void SimplexSolver::weights(std::span<double> out) const {
  std::ranges::fill(out, 0.0);
  for (Index a = 0; a < held_; ++a) out[members_[a]] = weights_[a];
}

double SimplexSolver::gains(std::span<double> out) {
  sum_rows(0);
  double own = 0;
  for (Index a = 0; a < held_; ++a) own += weights_[a] * sums_[members_[a]];
  const double share = 1.0 / static_cast<double>(count_);
  double gap = 0;
  for (Index asset = 0; asset < assets_; ++asset) {
    out[asset] = eligible_[asset] != 0 ? (sums_[asset] - own) * share : 0;
    gap = std::max(gap, out[asset]);
  }
  return gap;
}

}  // namespace analogon
