#include "analogon/portfolio/exposure.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/portfolio/moves.hpp"
#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

constexpr Index kVolatilityRows = 100;
constexpr Index kLeastVolatilityRows = 5;  // with fewer the risk is unknown, and nothing is held
constexpr double kVolatilityDecay = 0.97;  // a half-life of about a month of trading days

}  // namespace

Exposure::Exposure(Index assets, Index stocks, double kelly, double volatility)
    : assets_(assets), stocks_(stocks), kelly_(kelly), volatility_(volatility) {
  require(0 < kelly && kelly <= 1 && volatility > 0,
          "give a Kelly fraction above 0 and up to 1, and a target volatility above 0");
}

double Exposure::share(Values weights, double periods_per_year) const {
  if (!targets()) return kelly_;
  if (std::ssize(returns_) < kLeastVolatilityRows * stocks_) return 0;
  const auto dot = simd::loops<simd::VectorLoops>().dot;
  double squares = 0;
  double count = 0;
  for (Index at = 0; at < std::ssize(returns_); at += stocks_) {
    squares = kVolatilityDecay * squares + square(dot(weights.data(), &returns_[at], stocks_));
    count = kVolatilityDecay * count + 1;
  }
  return std::min(kelly_, volatility_ / std::sqrt(periods_per_year * squares / count));
}

void Exposure::scale(double factor, std::span<double> weights) const {
  double invested = 0;
  for (double& weight : weights.first(stocks_)) invested += weight *= factor;
  if (assets_ > stocks_) weights[stocks_] = std::max(1 - invested, 0.0);
}

void Exposure::learn(Values relatives) {
  if (!targets()) return;
  if (std::ssize(returns_) >= kVolatilityRows * stocks_) {
    returns_.erase(returns_.begin(), returns_.begin() + stocks_);
  }
  for (const double relative : relatives.first(stocks_)) returns_.push_back(relative - 1);
}

void Exposure::serialize(const Archive& archive) {
  if (!targets()) return;
  archive.growing("returns", returns_);
  archive.check(std::ssize(returns_) % stocks_ == 0 && all_between(returns_, -1, 1e100), "returns");
}

}  // namespace analogon
