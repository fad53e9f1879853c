#include "analogon/simd/smoothing_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

Doubles load(const double* values, Index i) { return Doubles::load_unaligned(values + i); }

Doubles clamp(Doubles value, double least, double most) {
  return xsimd::min(xsimd::max(value, Doubles(least)), Doubles(most));
}

// A gain of 0 switches its component off; any other is at least `least`.
Doubles gain(Doubles given, double least) {
  return xsimd::select(given > 0.0, xsimd::max(given, Doubles(least)), given);
}

Doubles season_sum(const SeasonPhase* seasons, Index count, Index i) {
  Doubles sum(0.0);
  for (Index k = 0; k < count; ++k) sum += load(seasons[k].indexes, i);
  return sum;
}

Doubles with_season(const Smoothers& bank, Index i, Doubles level, Doubles season) {
  const Doubles size = xsimd::max(level, Doubles(0.0));
  return level + season * xsimd::select(load(bank.is_ratio, i) > 0.0, size, Doubles(1.0));
}

void observe(const Smoothers& bank, const SmoothingStep& step) {
  constexpr double kKeep = 0.998;
  const Doubles zero(0.0);
  const Doubles one(1.0);
  for (Index i = 0; i < bank.count; i += kDoubles) {
    const auto ratio = load(bank.is_ratio, i) > 0.0;
    const Doubles trend = load(bank.damping, i) * load(bank.trend, i);
    const Doubles expected = load(bank.level, i) + trend;
    const Doubles season = season_sum(step.seasons, step.season_count, i);
    const Doubles error = step.outcome - with_season(bank, i, expected, season);

    const Doubles alpha = gain(load(bank.alpha, i), step.least_alpha);
    const Doubles rise =
        alpha * error / xsimd::select(ratio, xsimd::max(season + 1.0, Doubles(0.2)), one);
    const Doubles level = expected + rise;
    level.store_unaligned(bank.level + i);
    (trend + gain(load(bank.beta, i), step.least_beta) * rise).store_unaligned(bank.trend + i);

    const Doubles rest = (1.0 - alpha) * error;
    const Doubles share = clamp(rest / xsimd::select(level > 0.0, level, one), -1, 1);
    const Doubles change = xsimd::select(ratio, xsimd::select(level > 0.0, share, zero), rest);
    for (Index k = 0; k < step.season_count; ++k) {
      const SeasonPhase& phase = step.seasons[k];
      (load(phase.indexes, i) + gain(load(phase.gamma, i), phase.least_gain) * change)
          .store_unaligned(phase.indexes + i);
    }

    const Doubles before = load(bank.error, i);
    const Doubles weighted = before * step.weight;
    (load(bank.error_squares, i) * kKeep + weighted * before)
        .store_unaligned(bank.error_squares + i);
    (load(bank.error_products, i) * kKeep + weighted * error)
        .store_unaligned(bank.error_products + i);
    error.store_unaligned(bank.error + i);
  }
}

void project(const Smoothers& bank, bool first, double trust, const SeasonPhase* seasons,
             Index season_count, double* path, double* forecasts) {
  double* levels = path;
  double* trends = path + bank.count;
  double* errors = path + 2 * bank.count;
  double* persistences = path + 3 * bank.count;
  for (Index i = 0; i < bank.count; i += kDoubles) {
    if (first) {
      const Doubles squares = load(bank.error_squares, i) + 1e-30;
      clamp(load(bank.error_products, i) * trust / squares, -0.9, 0.98)
          .store_unaligned(persistences + i);
    }
    const Doubles trend = load(first ? bank.trend : trends, i) * load(bank.damping, i);
    const Doubles level = load(first ? bank.level : levels, i) + trend;
    const Doubles error = load(first ? bank.error : errors, i) * load(persistences, i);
    trend.store_unaligned(trends + i);
    level.store_unaligned(levels + i);
    error.store_unaligned(errors + i);
    (with_season(bank, i, level, season_sum(seasons, season_count, i)) + error)
        .store_unaligned(forecasts + i);
  }
}

void score(double* losses, const double* forecasts, Index n, double outcome, double keep,
           double weight) {
  constexpr double kWorst = 1e6;  // in error variances: a smoother that strayed can come back
  for (Index i = 0; i < n; i += kDoubles) {
    const Doubles error = load(forecasts, i) - outcome;
    (load(losses, i) * keep + xsimd::min(error * error * weight, Doubles(kWorst)))
        .store_unaligned(losses + i);
  }
}

double blend(const double* losses, const double* forecasts, Index n, double sharpness) {
  constexpr double kSlight = 1e-9;  // losses below this, in error variances, are as good as 0
  Doubles lowest = load(losses, 0);
  for (Index i = kDoubles; i < n; i += kDoubles) lowest = xsimd::min(lowest, load(losses, i));
  const double least = xsimd::reduce_min(lowest);
  const double slope = sharpness / (8 * (least + kSlight));
  Doubles total(0.0);
  Doubles sum(0.0);
  for (Index i = 0; i < n; i += kDoubles) {
    Doubles weight = 1.0 / ((load(losses, i) - least) * slope + 1.0);
    for (int squaring = 0; squaring < 3; ++squaring) weight *= weight;
    total += weight;
    sum += weight * (load(forecasts, i) - forecasts[0]);  // equal forecasts blend exactly
  }
  return forecasts[0] + xsimd::reduce_add(sum) / xsimd::reduce_add(total);
}

}  // namespace

template <>
const SmoothingLoops& compiled<SmoothingLoops, kIsa>() {
  static constexpr SmoothingLoops kLoops{observe, project, score, blend};
  return kLoops;
}

}  // namespace analogon::simd
