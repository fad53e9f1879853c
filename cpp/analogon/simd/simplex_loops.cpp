#include "analogon/simd/simplex_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

static_assert(kSimplexPad % kDoubles == 0 && kExcessPad % kFloats == 0);

constexpr double kLeastGrowth = 1e-100;  // keeps a ruinous portfolio's marginals finite
constexpr double kMarginalShare = 1.0 / 16;

Doubles load(const double* from) { return Doubles::load_unaligned(from); }

// For the logarithm a move's effect on a row is its difference times w = 1 / p, and the slope adds
// those up. For the expansion the effect is the bare difference, and the slope weighs it by 2 - p.
template <bool kSemiLog>
Doubles marginal(Doubles growth) {
  if constexpr (kSemiLog) return 2.0 - growth;
  return 1.0 / xsimd::max(growth, Doubles(kLeastGrowth));
}

// Few assets are held as a rule, and then every sum stays in a register.
template <Index kMoves, bool kSemiLog>
double few_held(const NewtonPass& pass) {
  constexpr Index kPairs = kMoves * (kMoves + 1) / 2;
  const double* columns[kMoves + 1];
  Doubles weights[kMoves + 1];
  Doubles slopes[kMoves + 1];
  Doubles curvature[kPairs + 1];
  for (Index a = 0; a <= kMoves; ++a) {
    columns[a] = pass.columns[a];
    weights[a] = pass.weights[a];
    slopes[a] = 0.0;
  }
  for (Doubles& sum : curvature) sum = 0.0;
  Doubles largest(0.0);
  double* const marginals = pass.marginals;

  for (Index i = 0, rows = pass.rows; i < rows; i += kDoubles) {
    const Doubles pivot = load(columns[kMoves] + i);
    Doubles growth = weights[kMoves] * pivot;
    Doubles effects[kMoves + 1];
    for (Index a = 0; a < kMoves; ++a) {
      const Doubles relative = load(columns[a] + i);
      growth = xsimd::fma(weights[a], relative, growth);
      effects[a] = relative - pivot;
    }
    const Doubles w = marginal<kSemiLog>(growth);
    w.store_unaligned(marginals + i);
    Doubles size = w * kMarginalShare;
#pragma GCC unroll 8
    for (Index a = 0; a < kMoves; ++a) {
      if constexpr (!kSemiLog) effects[a] *= w;
      slopes[a] += kSemiLog ? effects[a] * w : effects[a];
      size = xsimd::max(size, xsimd::abs(effects[a]));
#pragma GCC unroll 8
      for (Index c = 0; c <= a; ++c) {
        Doubles& sum = curvature[a * (a + 1) / 2 + c];
        sum = xsimd::fma(effects[a], effects[c], sum);
      }
    }
    largest = xsimd::max(largest, size);
  }
  for (Index a = 0; a < kMoves; ++a) pass.slopes[a] += xsimd::reduce_add(slopes[a]);
#pragma GCC unroll 16
  for (Index k = 0; k < kPairs; ++k) pass.curvature[k] += xsimd::reduce_add(curvature[k]);
  return xsimd::reduce_max(largest);
}

// out[c] += effects[a] . effects[c] for kWidth values of c from `first`.
template <Index kWidth>
void add_products(const double* effects, Index a, Index first, Index rows, double* out) {
  Doubles sums[kWidth];
  for (Doubles& sum : sums) sum = 0.0;
  for (Index i = 0; i < rows; i += kDoubles) {
    const Doubles left = load(effects + a * kNewtonChunk + i);
    for (Index c = 0; c < kWidth; ++c) {
      sums[c] = xsimd::fma(left, load(effects + (first + c) * kNewtonChunk + i), sums[c]);
    }
  }
  for (Index c = 0; c < kWidth; ++c) out[first + c] += xsimd::reduce_add(sums[c]);
}

template <bool kSemiLog>
double many_held(const NewtonPass& pass) {
  const Index moves = pass.held - 1;
  Doubles largest(0.0);
  for (Index begin = 0; begin < pass.rows; begin += kNewtonChunk) {
    const Index rows = pass.rows - begin < kNewtonChunk ? pass.rows - begin : kNewtonChunk;
    double* const marginals = pass.marginals + begin;
    for (Index i = 0; i < rows; i += kDoubles) {
      Doubles growth(0.0);
      for (Index a = 0; a <= moves; ++a) {
        growth = xsimd::fma(Doubles(pass.weights[a]), load(pass.columns[a] + begin + i), growth);
      }
      const Doubles w = marginal<kSemiLog>(growth);
      w.store_unaligned(marginals + i);
      largest = xsimd::max(largest, w * kMarginalShare);
    }
    for (Index a = 0; a < moves; ++a) {
      Doubles slope(0.0);
      for (Index i = 0; i < rows; i += kDoubles) {
        const Doubles gap =
            load(pass.columns[a] + begin + i) - load(pass.columns[moves] + begin + i);
        const Doubles weighted = gap * load(marginals + i);
        (kSemiLog ? gap : weighted).store_unaligned(pass.scratch + a * kNewtonChunk + i);
        slope += weighted;
        largest = xsimd::max(largest, xsimd::abs(weighted));
      }
      pass.slopes[a] += xsimd::reduce_add(slope);
      double* const row = pass.curvature + a * (a + 1) / 2;
      Index c = 0;
      for (; c + 4 <= a + 1; c += 4) add_products<4>(pass.scratch, a, c, rows, row);
      for (; c <= a; ++c) add_products<1>(pass.scratch, a, c, rows, row);
    }
  }
  return xsimd::reduce_max(largest);
}

template <bool kSemiLog>
double any_held(const NewtonPass& pass) {
  switch (pass.held) {
    case 1:
      return few_held<0, kSemiLog>(pass);
    case 2:
      return few_held<1, kSemiLog>(pass);
    case 3:
      return few_held<2, kSemiLog>(pass);
    case 4:
      return few_held<3, kSemiLog>(pass);
    case 5:
      return few_held<4, kSemiLog>(pass);
    case 6:
      return few_held<5, kSemiLog>(pass);
    default:
      return many_held<kSemiLog>(pass);
  }
}

double newton_pass(const NewtonPass& pass) {
  return pass.semi_log ? any_held<true>(pass) : any_held<false>(pass);
}

void excess(const double* relatives, Index n, float* out) {
  for (Index i = 0; i < n; ++i) {
    const double z = relatives[i] - 1;
    out[i] = static_cast<float>(z < kLargestFactor ? z : kLargestFactor);
  }
}

template <Index kVectors>
void add_strip(const float* table, Index assets, const std::int32_t* rows, const float* u, Index n,
               double* sums, double* squares) {
  constexpr Index kChains = kVectors <= 2 ? 2 : 1;  // independent sums hide the adder's latency
  Floats sum[kChains][kVectors];
  Floats square[kChains][kVectors];
  for (Index c = 0; c < kChains; ++c) {
    for (Index v = 0; v < kVectors; ++v) sum[c][v] = square[c][v] = 0.0F;
  }
  const auto add_row = [&](Index i, Index chain) {
    const float* row = table + rows[i] * assets;
    const Floats weight(u[i]);
    for (Index v = 0; v < kVectors; ++v) {
      // Without the sum, GCC reads this unaligned vector once for each of its uses.
      const Floats z = Floats::load_unaligned(row + v * kFloats) + 0.0F;
      sum[chain][v] = xsimd::fma(weight, z, sum[chain][v]);
      square[chain][v] = xsimd::fma(z, z, square[chain][v]);
    }
  };
  Index i = 0;
  for (; i + kChains <= n; i += kChains) {
    for (Index c = 0; c < kChains; ++c) add_row(i + c, c);
  }
  if (i < n) add_row(i, 0);
  const auto add = [](Floats part, double* total) {
    float lanes[kFloats];
    part.store_unaligned(lanes);
    for (Index k = 0; k < kFloats; ++k) total[k] += lanes[k];
  };
#pragma GCC unroll 8
  for (Index v = 0; v < kVectors; ++v) {
    add(kChains == 1 ? sum[0][v] : sum[0][v] + sum[kChains - 1][v], sums + v * kFloats);
    add(kChains == 1 ? square[0][v] : square[0][v] + square[kChains - 1][v], squares + v * kFloats);
  }
}

// A wide table is read a few rows at a time, so that each row streams in from memory.
void add_rows(const float* table, Index assets, const std::int32_t* rows, const double* w,
              double* u, Index n, double* sums, double* squares) {
  constexpr Index kWidest = 6;
  constexpr decltype(&add_strip<1>) kStrips[kWidest] = {add_strip<1>, add_strip<2>, add_strip<3>,
                                                        add_strip<4>, add_strip<5>, add_strip<6>};
  const Index vectors = (assets + kFloats - 1) / kFloats;
  const Index block = vectors > 2 * kWidest ? 16 : kSumRows;
  for (Index i = 0; i < n; i += kDoubles) {
    xsimd::clip(load(w + i), Doubles(-kLargestFactor), Doubles(kLargestFactor))
        .store_unaligned(u + i);
  }
  float weights[kSumRows];
  for (Index first = 0; first < n; first += block) {
    const Index count = n - first < block ? n - first : block;
    for (Index i = 0; i < count; ++i) weights[i] = static_cast<float>(u[first + i]);
    for (Index v = 0; v < vectors; v += kWidest) {
      const Index at = v * kFloats;
      kStrips[(vectors - v < kWidest ? vectors - v : kWidest) - 1](
          table + at, assets, rows + first, weights, count, sums + at, squares + at);
    }
  }
}

Drift drift(const double* w, const double* u, const double* pivot, Index n) {
  Doubles squares(0.0);
  Doubles size(0.0);
  Doubles along(0.0);
  for (Index i = 0; i < n; i += kDoubles) {
    const Doubles change = load(w + i) - load(u + i);
    squares += change * change;
    size += load(u + i) * load(u + i);
    along += load(w + i) * (load(pivot + i) - 1.0);
  }
  return {xsimd::reduce_add(squares), xsimd::reduce_add(size), xsimd::reduce_add(along)};
}

Index screen(const double* sums, const double* squares, Index assets, double level, double drift,
             std::int32_t* out) {
  Index count = 0;
  for (Index j = 0; j < assets; j += kDoubles) {
    const Doubles margin = level - load(sums + j);
    const auto safe = (margin * xsimd::abs(margin) >= load(squares + j) * drift) &
                      (load(squares + j) < kLargestFactor * kLargestFactor / 2);
    for (auto lanes = (~safe).mask(); lanes != 0; lanes &= lanes - 1) {
      const Index asset = j + platform::lowest_one(lanes);
      if (asset < assets) out[count++] = static_cast<std::int32_t>(asset);
    }
  }
  return count;
}

double slope(const double* w, const double* column, const double* pivot, Index n) {
  Doubles sum(0.0);
  for (Index i = 0; i < n; i += kDoubles) sum += load(w + i) * (load(column + i) - load(pivot + i));
  return xsimd::reduce_add(sum);
}

DemandTotal demand(const Demand& demand, double price, double* weights) {
  Doubles total(0.0);
  Doubles total_give(0.0);
  for (Index j = 0; j < demand.assets; j += kDoubles) {
    const Doubles pull = load(demand.pull + j) - price;
    const Doubles cost = load(demand.fees + j) * demand.caution;
    const Doubles give = load(demand.give + j);
    const Doubles bought = (pull - cost) * give;
    const Doubles sold = (pull + cost) * give;
    const Doubles wanted = xsimd::min(xsimd::max(load(demand.held + j), bought), sold);
    const Doubles weight =
        xsimd::min(xsimd::max(wanted, load(demand.least + j)), load(demand.most + j));
    weight.store_unaligned(weights + j);
    total += weight;
    total_give += xsimd::select((weight == bought) | (weight == sold), give, Doubles(0.0));
  }
  return {xsimd::reduce_add(total), xsimd::reduce_add(total_give)};
}

PriceRange price_range(const Demand& demand, const double* risk) {
  const Doubles top(kInfinity);
  const Doubles bottom(-kInfinity);
  Doubles low = top;
  Doubles selling = top;
  Doubles high = bottom;
  Doubles guess = bottom;
  Doubles buying = bottom;
  for (Index j = 0; j < demand.assets; j += kDoubles) {
    const Doubles least = load(demand.least + j);
    const Doubles most = load(demand.most + j);
    const Doubles held = load(demand.held + j);
    const auto marginal_at = [&](Doubles weight) {
      return load(demand.pull + j) - weight * load(risk + j);
    };
    const Doubles cost = load(demand.fees + j) * demand.caution;
    const auto movable = least < most;
    low = xsimd::min(low, xsimd::select(movable, marginal_at(most) - cost, top));
    guess = xsimd::max(guess, xsimd::select(movable, marginal_at(most) - cost, bottom));
    high = xsimd::max(high, xsimd::select(movable, marginal_at(least) + cost, bottom));
    buying = xsimd::max(buying, xsimd::select(held < most, marginal_at(held) - cost, bottom));
    buying = xsimd::select((held > most) | (held < least), top, buying);
    selling = xsimd::min(selling, xsimd::select(held > least, marginal_at(held) + cost, top));
  }
  return {xsimd::reduce_min(low), xsimd::reduce_max(high), xsimd::reduce_max(guess),
          xsimd::reduce_max(buying), xsimd::reduce_min(selling)};
}

void negative_correlations(const double* distances, const double* sums, const double* squares,
                           Index n, double cells, double* out) {
  constexpr double kRounding = 1e-12;
  const double sum = sums[n];
  const double square = squares[n];
  const double spread = square * cells - sum * sum;
  const double present = spread > kRounding * square * cells ? spread : kMissing;
  for (Index i = 0; i < n; ++i) {
    const double past = squares[i] * cells - sums[i] * sums[i];
    const double products = (squares[i] + square - distances[i]) / 2;
    const double defined = past > kRounding * squares[i] * cells ? present : kMissing;
    out[i] = (sums[i] * sum - products * cells) / std::sqrt(past * defined);
  }
}

Settled settle(const double* weights, const double* relatives, const double* fees, Index assets,
               double* held) {
  Doubles costs(0.0);
  Doubles growths(0.0);
  Doubles totals(0.0);
  Index j = 0;
  for (; j + kDoubles <= assets; j += kDoubles) {
    const Doubles weight = load(weights + j);
    costs += load(fees + j) * xsimd::abs(weight - load(held + j));
    growths += weight * load(relatives + j);
    totals += weight;
  }
  Settled settled{xsimd::reduce_add(costs), xsimd::reduce_add(growths)};
  double idle = 1 - xsimd::reduce_add(totals);
  for (; j < assets; ++j) {
    settled.cost += fees[j] * std::fabs(weights[j] - held[j]);
    settled.growth += weights[j] * relatives[j];
    idle -= weights[j];
  }
  if (idle > 1e-9) settled.growth += idle;  // less is rounding, which must not survive a total loss
  const double scale = settled.growth > 1e-300 ? 1 / settled.growth : 0;
  for (j = 0; j < assets; ++j) held[j] = weights[j] * relatives[j] * scale;
  return settled;
}

}  // namespace

template <>
const SimplexLoops& compiled<SimplexLoops, kIsa>() {
  static constexpr SimplexLoops kLoops{
      newton_pass,           excess, add_rows, drift, screen, slope, demand, price_range,
      negative_correlations, settle};
  return kLoops;
}

}  // namespace analogon::simd
