#include "analogon/simd/mix_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

struct Whole {
  Index at;

  Doubles load(const double* from, double = 0) const { return Doubles::load_unaligned(from + at); }
  void store(double* to, Doubles values) const { values.store_unaligned(to + at); }
};

// The last, incomplete vector. Its spare lanes read as `fill`.
struct Partial {
  Index at;
  Index count;

#if defined(__AVX512F__)
  __mmask8 mask() const { return (1U << count) - 1; }
  Doubles load(const double* from, double fill = 0) const {
    return _mm512_mask_loadu_pd(Doubles(fill), mask(), from + at);
  }
  void store(double* to, Doubles values) const { _mm512_mask_storeu_pd(to + at, mask(), values); }
#else
  Doubles load(const double* from, double fill = 0) const {
    const auto lane = [&](Index i) { return i < count ? from[at + i] : fill; };
#if defined(__AVX2__)
    return {lane(0), lane(1), lane(2), fill};
#else
    return {lane(0), fill};
#endif
  }
  void store(double* to, Doubles values) const {
    double lanes[kDoubles];
    values.store_unaligned(lanes);
    for (Index i = 0; i < kDoubles - 1; ++i) {
      if (i < count) to[at + i] = lanes[i];
    }
  }
#endif
};

template <class Body>
[[gnu::always_inline]] inline void each(Index n, Body body) {
  Index at = 0;
  for (; at + kDoubles <= n; at += kDoubles) body(Whole{at});
  if (at < n) body(Partial{at, n - at});
}

Doubles where_awake(Doubles marks, Doubles values, double otherwise = 0) {
  return xsimd::select(xsimd::isnan(marks), Doubles(otherwise), values);
}

// NaN stays NaN.
Doubles within(Doubles values, double limit) {
  return xsimd::select(xsimd::abs(values) > limit, xsimd::copysign(Doubles(limit), values), values);
}

void divide(double* weights, double total, Index n) {
  const Doubles factor(1 / total);
  each(n, [&](auto lanes) { lanes.store(weights, lanes.load(weights) * factor); });
}

bool all_within(const double* values, double least, double most, Index n) {
  xsimd::batch_bool<double> outside(false);
  each(n, [&](auto lanes) {
    const Doubles value = lanes.load(values, kMissing);
    outside = outside | (value < least) | (value > most);
  });
  return !xsimd::any(outside);
}

double regrets(const double* values, double origin, double slope, double* out, Index n) {
  Doubles largest(0.0);
  each(n, [&](auto lanes) {
    const Doubles regret =
        within(slope * (origin - lanes.load(values, kMissing)), MixLoops::kLargestRegret);
    lanes.store(out, regret);
    largest = xsimd::max(largest, where_awake(regret, xsimd::abs(regret)));
  });
  return xsimd::reduce_max(largest);
}

double blend(const double* weights, const double* values, Index n) {
  Doubles sum(0.0), least(kInfinity), most(-kInfinity);
  each(n, [&](auto lanes) {
    const Doubles value = lanes.load(values, kMissing);
    sum += where_awake(value, lanes.load(weights) * value);
    least = xsimd::min(least, where_awake(value, value, kInfinity));
    most = xsimd::max(most, where_awake(value, value, -kInfinity));
  });
  const double low = xsimd::reduce_min(least);
  const double high = xsimd::reduce_max(most);
  const double mean = xsimd::reduce_add(sum);
  if (low > high) return kMissing;
  return mean < low ? low : (mean > high ? high : mean);
}

void accumulate(double* sums, double keep, double factor, const double* regrets, Index n) {
  each(n, [&](auto lanes) {
    const Doubles regret = lanes.load(regrets);
    lanes.store(sums, keep * lanes.load(sums) + where_awake(regret, factor * regret));
  });
}

void accumulate_both(double* sums, double* squares, double keep, const double* regrets, Index n) {
  each(n, [&](auto lanes) {
    const Doubles marked = lanes.load(regrets);
    const Doubles regret = where_awake(marked, marked);
    lanes.store(sums, keep * lanes.load(sums) + regret);
    lanes.store(squares, keep * keep * lanes.load(squares) + regret * regret);
  });
}

double softmax(const double* logs, double rate, const double* scores, const double* awake,
               double* weights, Index n) {
  constexpr double kLargestLog = 1e300;
  constexpr double kUnderflow = -700;  // below it exp gives subnormal numbers, which are slow
  Doubles most(-kInfinity);
  each(n, [&](auto lanes) {
    const Doubles finite = within(lanes.load(logs) + rate * lanes.load(scores), kLargestLog);
    const Doubles log = where_awake(lanes.load(awake, kMissing), finite, -kInfinity);
    lanes.store(weights, log);
    most = xsimd::max(most, log);
  });
  const double top = xsimd::reduce_max(most);
  const double shift = top == -kInfinity ? 0 : top;
  Doubles sum(0.0);
  each(n, [&](auto lanes) {
    const Doubles log = lanes.load(weights, -kInfinity) - shift;
    const Doubles weight = xsimd::select(
        log > kUnderflow, xsimd::exp(xsimd::max(log, Doubles(kUnderflow))), Doubles(0.0));
    lanes.store(weights, weight);
    sum += weight;
  });
  const double total = xsimd::reduce_add(sum);
  if (total == 0) return kMissing;
  divide(weights, total, n);
  return top + std::log(total);
}

bool polynomial(const double* prior, const double* sums, const double* squares, double floor,
                const double* awake, double* weights, Index n) {
  const auto fill = [&](auto weight_at) {
    Doubles sum(0.0);
    each(n, [&](auto lanes) {
      const Doubles weight = where_awake(lanes.load(awake, kMissing), weight_at(lanes));
      lanes.store(weights, weight);
      sum += weight;
    });
    const double total = xsimd::reduce_add(sum);
    const bool usable = total > 1e-300 && total < kInfinity;
    if (usable) divide(weights, total, n);
    return usable;
  };
  const auto learnt = [&](auto lanes) {
    return lanes.load(prior) * xsimd::max(lanes.load(sums), Doubles(0.0)) /
           (floor + lanes.load(squares));
  };
  return (floor > 0 && fill(learnt)) || fill([&](auto lanes) { return lanes.load(prior); });
}

void share(const double* weights, double keep, const double* prior, double* logs, Index n) {
  each(n, [&](auto lanes) {
    lanes.store(logs, xsimd::log(keep * lanes.load(weights) + (1 - keep) * lanes.load(prior, 1)));
  });
}

void bernstein(double* sums, const double* squares, const double* regrets, const double* prior,
               const double* complexity, double cap, double* logs, Index n) {
  each(n, [&](auto lanes) {
    const Doubles rate =
        xsimd::min(Doubles(cap), xsimd::sqrt(lanes.load(complexity, 1) / lanes.load(squares, 1)));
    const Doubles regret = lanes.load(regrets);
    const Doubles sum = lanes.load(sums) - where_awake(regret, rate * regret * regret);
    lanes.store(sums, sum);
    lanes.store(logs, xsimd::log(lanes.load(prior, 1) * (rate / cap)) + rate * sum);
  });
}

void rotate(double* a, double* b, double cosine, double sine, Index n) {
  each(n, [&](auto lanes) {
    const Doubles first = lanes.load(a);
    const Doubles second = lanes.load(b);
    lanes.store(a, cosine * first + sine * second);
    lanes.store(b, cosine * second - sine * first);
  });
}

bool error_levels(const double* values, double outcome, double rate, double ratio, double* means,
                  double* levels, Index n) {
  constexpr double kLeastMean = 1e-200;  // before it is subnormal, and slow
  Doubles largest(0.0), least(kInfinity);
  each(n, [&](auto lanes) {
    const Doubles error = xsimd::abs(lanes.load(values, kMissing) - outcome);
    const Doubles known = where_awake(error, xsimd::min(error, Doubles(MixLoops::kLargestRegret)));
    const Doubles old = lanes.load(means);
    const Doubles mean =
        xsimd::select(old > kLeastMean, old + rate * (xsimd::min(known, ratio * old) - old), known);
    const Doubles level = where_awake(error, xsimd::max(known, mean), kMissing);
    lanes.store(means, xsimd::select(xsimd::isnan(error), old, mean));
    lanes.store(levels, level);
    largest = xsimd::max(largest, known);
    least = xsimd::min(least, where_awake(error, level, kInfinity));
  });
  const double limit = xsimd::reduce_max(largest) / ratio;
  if (!xsimd::any(least < limit)) return false;
  Doubles lead(0.0);  // of those below the limit over the others
  each(n, [&](auto lanes) {
    const Doubles level = lanes.load(levels, kMissing);
    lead += where_awake(level, xsimd::select(level < limit, Doubles(1.0), Doubles(-1.0)));
  });
  return xsimd::reduce_add(lead) >= 0;
}

}  // namespace

template <>
const MixLoops& compiled<MixLoops, kIsa>() {
  static constexpr MixLoops kLoops{all_within,      regrets, blend,       accumulate,
                                   accumulate_both, softmax, polynomial,  share,
                                   bernstein,       rotate,  error_levels};
  return kLoops;
}

}  // namespace analogon::simd
