#include "analogon/forecast/mixture.hpp"

#include <limits>
#include <numeric>

#include "analogon/support/saved.hpp"
namespace analogon {
namespace {

// The band at or below a step, and the step's share of the way to the next.
std::pair<Index, double> band_of(Index step) {
  const double place = std::log2(static_cast<double>(std::min<Index>(step, 1000)));
  return {static_cast<Index>(place), place - std::floor(place)};
}

bool intermittent(const prior::Distribution& forecast) {
  return forecast.bounds.low == 0 && forecast.median() == 0;
}

}  // namespace

Mixture::Shares Mixture::shares(Index step, double start) const {
  // The weight of the starting share, in squared spreads of disagreement. It fades as forecasts are
  // scored.
  const double start_weight = 25 / (1 + numbers_[kCounts + band_of(step).first] / 100);
  const auto share = [&](Index loss) {
    double products = start_weight * start, squares = start_weight;
    for (Index other = 1; other <= kSteps; ++other) {
      const double nearness = square(square(static_cast<double>(std::min(step, other)) /
                                            static_cast<double>(std::max(step, other))));
      products += nearness * numbers_[kProducts + loss * kSteps + other - 1];
      squares += nearness * numbers_[kSquares + loss * kSteps + other - 1];
    }
    return std::clamp(products / squares, 0.0, 1.0);
  };
  return {share(0), share(1)};
}

// Iteratively reweighted least squares, with one iteration for each outcome.
void Mixture::learn_shares(Index step, double start, const prior::Distribution& prior,
                           double disagreement, double outcome) {
  constexpr double kKeep = 0.99;
  constexpr double kHuber = 4;         // spreads, past which an error counts by its size
  constexpr double kLeastError = 0.1;  // spreads
  const double spread = prior.spread();
  if (!(spread > 0)) return;
  const Shares now = shares(step, start);
  const double gap = disagreement / spread;
  const auto learn = [&](Index loss, double error, double weight) {
    double& products = numbers_[kProducts + loss * kSteps + step - 1];
    double& squares = numbers_[kSquares + loss * kSteps + step - 1];
    products = kKeep * products + weight * gap * error;
    squares = kKeep * squares + weight * gap * gap;
  };
  const double of_mean = (outcome - prior.mean) / spread;
  const double of_median = (outcome - prior.median()) / spread;
  learn(0, of_mean, kHuber / std::max(std::abs(of_mean - now.mean * gap), kHuber));
  learn(1, of_median, 0.5 / std::max(std::abs(of_median - now.quantiles * gap), kLeastError));
}

void Mixture::calibrate(Index step, const Circumstances& circumstances,
                        prior::Distribution& forecast) const {
  const auto [band, further] = band_of(step);
  const double particular = std::inner_product(circumstances.begin(), circumstances.end(),
                                               &numbers_[kSlopes + circumstances_at(step)], 0.0);
  std::array<double, kParts> parts{};
  for (Index part = 0; part < kParts; ++part) {
    const double* corrections = &numbers_[kCorrections + part * kBands + band];
    parts[part] = std::lerp(corrections[0], corrections[1], further);
    if (part != 2) parts[part] = std::exp(parts[part] + particular);
  }
  // Quantiles up to the level 0.75 take the shoulder's stretch, and those from 0.95 the tail's.
  const double shift = parts[2] * forecast.spread() * std::min(parts[1], parts[3]);
  prior::Knots moves{};
  for (Index k = 0; k < prior::kKnots; ++k) {
    const double outward =
        std::clamp((static_cast<double>(std::abs(k - prior::kMedian)) - 2.5) / 2.5, 0.0, 1.0);
    const double stretch = k < prior::kMedian ? std::lerp(parts[1], parts[0], outward)
                                              : std::lerp(parts[3], parts[4], outward);
    moves[k] = shift + (stretch - 1) * (forecast.knots[k] - forecast.median());
  }
  // The two outer knots move away from the one at 2.5%.
  for (const auto& [side, inner, outward] :
       {std::array<Index, 3>{0, 2, -1}, {1, prior::kKnots - 3, 1}}) {
    const double stretch = std::exp(numbers_[kFarTails + side]);
    for (const Index k : {inner + outward, inner + 2 * outward}) {
      const double from = forecast.knots[inner] + moves[inner];
      moves[k] += (stretch - 1) * (forecast.knots[k] + moves[k] - from);
    }
  }
  // Three sales of the usual size are added to both sums, so few sales change little.
  if (const double sold = numbers_[kSales + 1]; intermittent(forecast) && sold > 0) {
    const double added = 3 * numbers_[kSales + 2] / sold;
    forecast.mean =
        forecast.bounds.clip(forecast.mean * (sold + added) / (numbers_[kSales] + added));
  }
  forecast.move(moves);
}

void Mixture::learn_rate(const prior::Distribution& prior, double outcome) {
  constexpr double kKeep = 0.999;
  if (!intermittent(prior) || outcome < 0) return;
  // An outcome beyond the last knot may be a glitch.
  const double sold = std::min(outcome, std::max(prior.knots.back(), prior.mean));
  const std::array terms{prior.mean, sold, square(sold)};
  for (Index i = 0; i < 3; ++i) numbers_[kSales + i] = kKeep * numbers_[kSales + i] + terms[i];
}

// Robbins and Monro's steps, on how often the outcome passed the knots of each part.
void Mixture::learn_spread(Index step, const Circumstances& circumstances,
                           const prior::Distribution& calibrated, double outcome) {
  // By knot: its part, and the step for a miss. Outward is down for the first two parts.
  constexpr std::array<Index, prior::kKnots> kPartOf{0, 0, 0, 0, 0, 1, 1, 2, 2,
                                                     2, 3, 3, 4, 4, 4, 4, 4};
  constexpr prior::Knots kGains{0, 0, -3, -6, -2, -3, -3, 0.4, 0.4, 0.4, 3, 3, 2, 6, 3, 0, 0};
  constexpr double kStartCount = 80;
  constexpr double kMostCount = 300;
  if (!(calibrated.spread() > 0)) return;
  std::array<double, kParts> slopes{};
  for (Index k = 0; k < prior::kKnots; ++k) {
    const double knot = calibrated.knots[k];
    if (!calibrated.pinned(knot))
      slopes[kPartOf[k]] += kGains[k] * (prior::kLevels[k] - (outcome < knot ? 1 : 0));
  }
  const auto [band, further] = band_of(step);
  for (const auto& [place, weight] : {std::pair(band, 1 - further), {band + 1, further}}) {
    double& count = numbers_[kCounts + place];
    count = std::min(count + weight, kMostCount);
    // Errors further ahead overlap, and so are fewer than they seem.
    const double rate = weight / (count + kStartCount * (1 + static_cast<double>(place)));
    for (Index part = 0; part < kParts; ++part) {
      double& correction = numbers_[kCorrections + part * kBands + place];
      correction = std::clamp(correction + rate * slopes[part], -8.0, 8.0);
    }
  }
  const double widening = (slopes[0] + slopes[1] + slopes[3] + slopes[4]) / 4;
  for (Index i = 0; i < kCircumstances; ++i) {
    double& count = numbers_[kExposures + circumstances_at(step) + i];
    double& slope = numbers_[kSlopes + circumstances_at(step) + i];
    count = std::min(count + square(circumstances[i]), 4 * kMostCount);
    slope = std::clamp(slope + widening * circumstances[i] / (count + 2 * kStartCount), -2.0, 2.0);
  }
  // Outcomes pass the 1% knots too seldom to tell horizons apart. The gain is 1 over that level.
  double& count = numbers_[kFarTails + 2];
  count = std::min(count + 1, 8 * kMostCount);
  for (const Index side : {0, 1}) {
    const double knot = calibrated.knots[side == 0 ? 1 : prior::kKnots - 2];
    if (calibrated.pinned(knot)) continue;
    const double passed = (side == 0 ? outcome < knot : outcome > knot) ? 1 : 0;
    double& stretch = numbers_[kFarTails + side];
    stretch = std::clamp(stretch + (passed / prior::kLevels[1] - 1) / (count + 4 * kMostCount),
                         -2.0, 2.0);
  }
}

void Mixture::temper(double share) {
  for (Index i = 0; i < kParts * kBands; ++i)
    numbers_[kCorrections + i] *= i / kBands == 2 ? 0 : share;
  for (Index i = 0; i < 2 * kCircumstances; ++i) numbers_[kSlopes + i] *= share;
}

void Mixture::serialize(const Archive& archive) {
  finite_numbers(archive, "numbers", numbers_);
  const auto within = [&](Index begin, Index count, double least, double most) {
    return std::ranges::all_of(std::span(numbers_).subspan(begin, count),
                               [&](double x) { return least <= x && x <= most; });
  };
  archive.check(within(kSquares, 2 * kSteps, 0, 1e300) &&
                    within(kCorrections, kParts * kBands, -8, 8) &&
                    within(kCounts, kBands, 0, 1e9) && within(kSlopes, 2 * kCircumstances, -2, 2) &&
                    within(kExposures, 2 * kCircumstances, 0, 1e9) && within(kFarTails, 2, -2, 2) &&
                    within(kFarTails + 2, 4, 0, std::numeric_limits<double>::max()),
                "numbers");
}

}  // namespace analogon
