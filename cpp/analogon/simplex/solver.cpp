#include "analogon/simplex/solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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
      sums_(assets + simd::kExcessPad),
      squares_(assets + simd::kExcessPad),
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

void SimplexSolver::begin(const Relatives& table, std::span<const std::int32_t> rows,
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
  const double* const from = table_.columns[asset];
  const Index step = table_.step;
#pragma GCC unroll 4
  for (Index i = gathered_[asset], n = count_; i < n; ++i) values[i] = from[rows_[i] * step];
  std::fill_n(values + count_, kSimplexPad, 1.0);
  gathered_[asset] = count_;
  return values;
}

// A new asset is put before the pivot, so that the pivot keeps a positive weight.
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
    const auto row = [&](Index asset) { return table_.at(rows_[i], asset); };
    Index best = members_[0];
    for (Index asset = 0; asset < assets_; ++asset) {
      if (eligible_[asset] != 0 && row(asset) > row(best)) best = asset;
    }
    double growth = 0;
    for (Index a = 0; a < held_; ++a) growth += weights_[a] * row(members_[a]);
    if (growth >= share * row(best) / 2) continue;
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
  loops_->add_rows(table_.excess, assets_, rows_.data() + first, marginals_ + first,
                   summed_marginals_ + first, count_ - first, sums_.data(), squares_.data());
  std::fill_n(summed_marginals_ + count_, kSimplexPad, 1.0);
  summed_ = count_;
  fresh_ = first == 0;
}

// The eligible assets, not held, whose slope from the pivot may exceed `level`.
std::span<std::int32_t> SimplexSolver::suspects(double level) {
  if (summed_ < count_) sum_rows(summed_);
  const simd::Drift drift =
      loops_->drift(marginals_, summed_marginals_, column(members_[held_ - 1]), count_);
  const double reach = std::sqrt(drift.squares) + simd::kSumRounding * std::sqrt(drift.size);
  const Index listed =
      loops_->screen(sums_.data(), squares_.data(), assets_, drift.pivot + level,
                     square(reach) * (1 + 2 * simd::kSumRounding), suspects_.data());
  return {suspects_.begin(),
          std::remove_if(suspects_.begin(), suspects_.begin() + listed,
                         [&](Index j) { return is_held_[j] != 0 || eligible_[j] == 0; })};
}

double SimplexSolver::slope_of(Index asset) {
  return loops_->slope(marginals_, column(asset), column(members_[held_ - 1]), count_);
}

// Holds assets whose slope from the pivot exceeds `level`, likeliest first. Returns false if there
// are none.
bool SimplexSolver::admit(double level) {
  const auto likelier = [&](Index a, Index b) {
    return sums_[a] > sums_[b] || (sums_[a] == sums_[b] && a < b);
  };
  const Index before = held_;
  const Index batch = std::clamp<Index>(held_ / 4, 1, most_held_ - held_);
  if (batch > 1) sum_rows(0);
  const std::span<std::int32_t> listed = suspects(level);
  std::ranges::sort(listed, likelier);
  for (Index i = 0; i < std::ssize(listed) && held_ < before + batch; ++i) {
    if (i == 1 && !fresh_) {  // checking all the others may cost more than summing again
      Index cost = 0;
      for (const Index j : listed.subspan(1)) cost += count_ - gathered_[j] + count_ / 8;
      if (cost > count_ * (assets_ / 16 + 2)) {
        sum_rows(0);
        return admit(level);
      }
    }
    if (slope_of(listed[i]) > level) hold(listed[i], 0);
  }
  return held_ > before;
}

// Adds the rows from `first` on to the slopes and the curvature.
void SimplexSolver::pass(Index first) {
  if (first == 0) {
    std::fill_n(slopes_.begin(), held_ - 1, 0.0);
    std::fill_n(curvature_, triangle(held_ - 1), 0.0);
    largest_effect_ = 0;
  }
  for (Index a = 0; a < held_; ++a) columns_[a] = column(members_[a]) + first;
  const double largest =
      loops_->newton_pass({columns_.data(), weights_.data(), held_, count_ - first, semi_log_,
                           marginals_ + first, slopes_.data(), curvature_, scratch_});
  largest_effect_ = std::max(largest_effect_, largest);
  std::fill_n(marginals_ + count_, kSimplexPad, 1.0);
  fresh_ = false;
  ++passes_;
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
void SimplexSolver::step() {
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
  if (!semi_log_ && length * largest_effect_ * distance > 0.5) {
    const double change = std::min(std::sqrt(decrement), largest_effect_ * distance);
    if (length * change > 0.5 && 1 / (1 + change) < length) {
      length = 1 / (1 + change);
      emptied = -1;
    }
  }
  for (Index a = 0; a < held_; ++a) weights_[a] += length * moves_[a];
  if (emptied >= 0) weights_[emptied] = 0;
  drop_empty();
}

void SimplexSolver::solve(Index count, double tolerance, Job* job) {
  constexpr double kRuinousEffect = 64;
  constexpr Index kLongPass = 1 << 20;
  if (count == count_) return;
  Index passed = std::exchange(count_, count);  // the last solve ended with a pass over these rows
  if (held_ == 0) hold_best_mean();
  const double allowed = tolerance * static_cast<double>(count);
  bool safe = semi_log_;
  bool admitted = false;
  for (Index passes_left = 200 + 20 * most_held_;; --passes_left) {
    pass(std::exchange(passed, 0));
    if (passes_left == 0) return;
    if (job != nullptr && count * (held_ * held_ + assets_) > kLongPass) job->watch();
    if (!safe && largest_effect_ > kRuinousEffect) {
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
      step();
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

double SimplexSolver::gap() {
  if (!fresh_) sum_rows(0);
  double own = 0;
  double steepest = 0;
  for (Index a = 0; a + 1 < held_; ++a) {
    own += weights_[a] * slopes_[a];
    steepest = std::max(steepest, slopes_[a]);
  }
  for (const Index asset : suspects(steepest)) steepest = std::max(steepest, slope_of(asset));
  return std::max(steepest - own, 0.0) / static_cast<double>(count_);
}

void SimplexSolver::gains(std::span<double> out) {
  if (!fresh_) sum_rows(0);
  double own = 0;
  for (Index a = 0; a < held_; ++a) own += weights_[a] * sums_[members_[a]];
  const double share = 1.0 / static_cast<double>(count_);
  for (Index asset = 0; asset < assets_; ++asset) {
    out[asset] = eligible_[asset] != 0 ? (sums_[asset] - own) * share : 0;
  }
}

}  // namespace analogon
