#include "analogon/time/season_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/order_statistics.hpp"

namespace analogon {
namespace {

using Series = std::vector<double>;

constexpr double kPenaltyToStay = 1.5;   // per phase, for a period that has been found
constexpr double kPenaltyOfSearch = 18;  // the score that a period needs, since many are tried

double dot(Values a, Values b) {
  return simd::loops<simd::VectorLoops>().dot(a.data(), b.data(), std::ssize(a));
}

// Centred on the median, cut to a multiple of the 95th percentile of size, scaled by that, and with
// 0 for a gap.
void make_robust(Series& values) {
  Series known;
  std::ranges::copy_if(values, std::back_inserter(known),
                       [](double v) { return std::isfinite(v); });
  if (known.empty()) known.push_back(0);
  const auto percentile = [&](Index percent) {
    return ranked(known, (std::ssize(known) - 1) * percent / 100);
  };
  const double centre = percentile(50);
  for (double& value : known) value = std::abs(value - centre);
  const double limit = percentile(95) > 0 ? 2 * percentile(95) : percentile(100);
  for (double& value : values) {
    value = std::isfinite(value) && limit > 0 ? std::clamp((value - centre) / limit, -1.0, 1.0) : 0;
  }
  const double mean = std::reduce(values.begin(), values.end()) / std::ssize(values);
  for (double& value : values) value -= mean;
}

Series whitened(Values series) {
  Series levels(series.begin(), series.end());
  make_robust(levels);
  const std::size_t n = series.size() - 1;
  const double variance = dot(levels, levels);
  const double persistence =
      variance > 0 ? dot(Values(levels).first(n), Values(levels).last(n)) / variance : 0;
  Series rest(n);
  for (std::size_t i = 0; i < n; ++i) {
    rest[i] = series[i + 1] - series[i] * std::max(persistence, 0.0);
  }
  make_robust(rest);
  return rest;
}

// Leaves the phase means in `means`, and returns the sum of squares that they explain.
double fold(const Series& values, Index period, Series& means) {
  const auto& loops = simd::loops<simd::VectorLoops>();
  const Index n = std::ssize(values);
  // Short periods are folded at a multiple first, which fills whole vectors.
  const Index wide = period * (63 / period + 1);
  means.assign(wide, 0);
  for (Index i = 0; i < n; i += wide)
    loops.add_scaled(means.data(), 1, &values[i], std::min(wide, n - i));
  for (Index i = wide - 1; i >= period; --i) means[i - period] += means[i];
  const Index cycles = n / period;
  const Index longer = n % period;  // phases with one more row
  const Values sums(means.data(), period);
  const double explained = dot(sums.first(longer), sums.first(longer)) / (cycles + 1) +
                           dot(sums.subspan(longer), sums.subspan(longer)) / cycles;
  for (Index phase = 0; phase < period; ++phase)
    means[phase] *= 1.0 / (phase < longer ? cycles + 1 : cycles);
  return explained;
}

void take_out(Series& values, Index period) {
  if (period > std::ssize(values) / 2) return;
  Series means;
  fold(values, period, means);
  for (Index i = 0; i < std::ssize(values); ++i) values[i] -= means[i % period];
}

// What an autoregression leaves unexplained, by Levinson's recursion.
Series innovations(const Series& values) {
  constexpr Index kOrder = 8;
  const Index n = std::ssize(values);
  Series covariances(kOrder + 1);
  for (Index lag = 0; lag <= kOrder; ++lag) {
    covariances[lag] = dot(Values(values).first(n - lag), Values(values).last(n - lag));
  }
  Series weights;
  double variance = 1.001 * covariances[0];
  for (Index order = 0; order < kOrder && variance > 0; ++order) {
    double reflection = covariances[order + 1];
    for (Index j = 0; j < order; ++j) reflection -= weights[j] * covariances[order - j];
    reflection /= variance;
    const Series before = weights;
    for (Index j = 0; j < order; ++j) weights[j] -= reflection * before[order - 1 - j];
    weights.push_back(reflection);
    variance *= 1 - square(reflection);
  }
  Series rest(values.begin() + kOrder, values.end());
  for (Index j = 0; j < std::ssize(weights); ++j) {
    simd::loops<simd::VectorLoops>().add_scaled(rest.data(), -weights[j], &values[kOrder - 1 - j],
                                                n - kOrder);
  }
  return rest;
}

// The log likelihood ratio of a period, doubled, less a penalty for each phase.
double score(const Series& values, double total, Index period, double penalty, Series& means) {
  const Index n = std::ssize(values);
  const double variance =
      std::max(total - fold(values, period, means), 0.02 * total) / (n - period);
  return n * std::log(total / (n - 1) / variance) + (1 - penalty) * (period - 1);
}

// Every short period is tried, and long ones where they are whole numbers of a season found. With
// `dividing`, only its divisors are.
Index strongest(const Series& values, const std::vector<Index>& seasons, Index dividing) {
  constexpr double kPenaltyPerPhase = 1.8;
  constexpr double kPenaltyUnrelated = 4;
  constexpr double kPriceOfMultiple = 9;
  constexpr Index kLongestFree = 400;
  const Index n = std::ssize(values);
  const double total = dot(values, values);
  if (total < 1e-12 * n) return 0;
  Index best = 0;
  double best_score = kPenaltyOfSearch;
  Series means;
  for (Index period = 2; period <= 2 * n / 5; ++period) {
    if (dividing > 0 && (dividing % period != 0 || period == dividing)) continue;
    const bool related =
        std::ranges::any_of(seasons, [&](Index season) { return period % season == 0; });
    // A season whose size varies shows at the periods beside its own too.
    const bool beside = std::ranges::any_of(
        seasons, [&](Index season) { return 10 * std::abs(period - season) < season; });
    if ((period > kLongestFree && !related) || beside) continue;
    const double penalty = related || seasons.empty() ? kPenaltyPerPhase : kPenaltyUnrelated;
    if (const double found = score(values, total, period, penalty, means); found > best_score) {
      best_score = found;
      best = period;
    }
  }
  // A multiple of the true period often scores a little more by chance.
  for (Index period = 2; 2 * period <= best; ++period) {
    if (best % period != 0 || std::ranges::count(seasons, period) > 0) continue;
    if (score(values, total, period, kPenaltyPerPhase, means) > best_score - kPriceOfMultiple) {
      best = period;
    }
  }
  // An oscillation whose phase drifts folds well at some long period too, but a few lags explain
  // it.
  if (best <= 12 || n < 100) return best;
  const Series rest = innovations(values);
  return score(rest, dot(rest, rest), best, kPenaltyToStay, means) > kPenaltyOfSearch ? best : 0;
}

}  // namespace

std::vector<Index> find_seasons(Values series, const std::vector<Index>& known, Index most) {
  std::vector<Index> found;
  if (series.size() < 8) return found;
  Series rest = whitened(series);
  std::vector<Index> seasons = known;
  for (const Index season : known) take_out(rest, season);
  while (std::ssize(found) < most) {
    Index period = strongest(rest, seasons, 0);
    // A week explains its days too. The day comes first, and the week then only if it adds to it.
    if (period > 12 && seasons.empty()) {
      if (const Index part = strongest(rest, seasons, period); part >= 4) period = part;
    }
    if (period == 0) break;
    // The search may find a harmonic, such as a third of a week. The whole period replaces it if
    // that is a small multiple of a known season.
    for (const Index season : seasons) {
      const Index common = std::lcm(period, season);
      if (common > season && common <= 8 * season && 5 * common <= 2 * std::ssize(rest) &&
          period > 2 * season)
        period = common;
    }
    take_out(rest, period);
    seasons.push_back(period);
    found.push_back(period);
  }
  return found;
}

double exact_period(Values series, Index period) {
  constexpr double kPenaltyPerPhase = 2;
  constexpr double kPriceOfFraction = 12;
  constexpr Index kShortest = 10;
  constexpr Index kMostShifts = 16;  // tried on each side
  if (period < kShortest || std::ssize(series) < 3 * period) return static_cast<double>(period);
  const Series rest = whitened(series);
  const auto rows = static_cast<double>(rest.size());
  const double total = dot(rest, rest) + 1e-12;
  Series sums, counts;
  const auto fit = [&](double length) {
    const Index phases = std::llround(length);
    sums.assign(phases + 1, 0);
    counts.assign(phases + 1, 1e-9);
    double phase = 0.5;
    for (const double value : rest) {
      const auto place = static_cast<Index>(phase * (static_cast<double>(phases) / length));
      sums[place] += value;
      ++counts[place];
      phase += phase + 1 < length ? 1 : 1 - length;
    }
    const double explained =
        std::transform_reduce(sums.begin(), sums.end(), counts.begin(), 0.0, std::plus{},
                              [](double sum, double count) { return sum * sum / count; });
    return -rows * std::log(std::max(1 - explained / total, 0.02)) - kPenaltyPerPhase * length;
  };
  auto best = static_cast<double>(period);
  double best_fit = fit(best) + kPriceOfFraction;
  const auto consider = [&](double length) {
    if (const double found = fit(length); found > best_fit)
      std::tie(best, best_fit) = std::pair(length, found);
  };
  for (Index parts = 2; parts <= 8 && period >= kShortest * parts; ++parts)
    consider(static_cast<double>(period) / static_cast<double>(parts));
  // A shift of this much moves the last cycle by half a row.
  const double centre = best, shift = std::min(0.5 * centre / rows, 0.1);
  for (Index i = -kMostShifts; i <= kMostShifts; ++i) {
    if (std::abs(static_cast<double>(i) * shift) < 0.5)
      consider(centre + static_cast<double>(i) * shift);
  }
  return best;
}

bool shows_season(Values series, const std::vector<Index>& known, Index period) {
  if (std::ssize(series) < 3 * period + 8) return true;
  Series rest = whitened(series);
  for (const Index season : known) {
    if (season % period == 0) return true;  // it would hide this one
    take_out(rest, season);
  }
  Series means;
  const double total = dot(rest, rest);
  return total < 1e-12 * std::ssize(rest) ||
         score(rest, total, period, kPenaltyToStay, means) > kPenaltyOfSearch / 2;
}

}  // namespace analogon
