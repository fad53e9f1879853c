#include "analogon/forecast/mixture.hpp"

#include "analogon/support/saved.hpp"
namespace analogon {
namespace {

// The band at or below a step, and the step's share of the way to the next.
std::pair<Index, double> band_of(Index step) {
  const double place = std::log2(static_cast<double>(std::min<Index>(step, 1000)));
  return {static_cast<Index>(place), place - std::floor(place)};
}

}  // namespace

Mixture::Shares Mixture::shares(Index step, double start) const {
  const double kStartWeight = TUNE("SW", 25);  // in squared spreads of disagreement
  const auto share = [&](Index loss) {
    double products = kStartWeight * start, squares = kStartWeight;
    for (Index other = 1; other <= kSteps; ++other) {
      const double nearness = square(square(static_cast<double>(std::min(step, other)) / static_cast<double>(std::max(step, other))));
      products += nearness * numbers_[kProducts + loss * kSteps + other - 1];
      squares += nearness * numbers_[kSquares + loss * kSteps + other - 1];
    }
    return std::clamp(products / squares, 0.0, 1.0);
  };
  return {share(0), share(1)};
}

// Iteratively reweighted least squares, with one iteration for each outcome.
void Mixture::learn_shares(Index step, double start, const prior::Distribution& prior, double disagreement, double outcome) {
  constexpr double kKeep = 0.998;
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

void Mixture::calibrate(Index step, prior::Distribution& forecast) const {
  const auto stretch = [&, place = band_of(step)](Index side) {
    const double* logs = &numbers_[kStretches + side * kBands + place.first];
    return std::exp(std::lerp(logs[0], logs[1], place.second));
  };
  forecast.stretch(0, stretch(0), stretch(1));
}

// Robbins and Monro's steps, on how often the outcome passed the knots at 80%, 90% and 95%.
void Mixture::learn_spread(Index step, const prior::Distribution& calibrated, double outcome) {
  const double kGain = TUNE("CG", 2.5);
  const double kStartCount = TUNE("CN", 60);
  constexpr double kMostCount = 400;
  if (!(calibrated.spread() > 0)) return;
  std::array<double, 2> slopes{};
  for (Index k = 3; k <= 5; ++k) {
    const double low = calibrated.knots[k], high = calibrated.knots[prior::kKnots - 1 - k];
    if (low > calibrated.bounds.low && low < calibrated.bounds.high) slopes[0] += (outcome < low ? 1 : 0) - prior::kLevels[k];
    if (high > calibrated.bounds.low && high < calibrated.bounds.high) slopes[1] += (outcome > high ? 1 : 0) - prior::kLevels[k];
  }
  const auto [band, further] = band_of(step);
  for (const auto& [place, weight] : {std::pair(band, 1 - further), {band + 1, further}}) {
    double& count = numbers_[kCounts + place];
    count = std::min(count + weight, kMostCount);
    // Errors further ahead overlap, and so are fewer than they seem.
    const double rate = weight * kGain / (count + kStartCount * (1 + TUNE("CO", 0.5) * static_cast<double>(place)));
    for (const Index side : {0, 1}) {
      double& stretch = numbers_[kStretches + side * kBands + place];
      stretch = std::clamp(stretch + rate * slopes[side], -8.0, 8.0);
    }
  }
}

void Mixture::serialize(const Archive& archive) {
  finite_numbers(archive, "numbers", numbers_);
  const auto within = [&](Index begin, Index count, double least, double most) {
    return std::ranges::all_of(std::span(numbers_).subspan(begin, count), [&](double x) { return least <= x && x <= most; });
  };
  archive.check(within(kSquares, 2 * kSteps, 0, 1e300) && within(kStretches, 2 * kBands, -8, 8) && within(kCounts, kBands, 0, 1e9), "numbers");
}

}  // namespace analogon
