#include "analogon/simplex/trade.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/simd/simplex_loops.hpp"

namespace analogon {

Trader::Trader(Values fees) : assets_(std::ssize(fees)) {
  const Index padded = (assets_ + simd::kSimplexPad - 1) / simd::kSimplexPad * simd::kSimplexPad;
  for (auto* values : {&risk_, &give_, &least_, &most_, &pull_, &held_, &weights_, &other_}) {
    values->resize(padded);
  }
  fees_.assign(fees.begin(), fees.end());
  fees_.resize(padded);
}

void Trader::set_risks(Values risks) {
  for (Index j = 0; j < assets_; ++j) {
    risk_[j] = risks[j];
    give_[j] = 1 / risks[j];
  }
}

void Trader::trade(Values gains, Values target, Values held, double caution,
                   std::span<double> out) {
  constexpr double kClose = 1e-12;
  constexpr int kMostPasses = 60;
  const auto& loops = simd::loops<simd::SimplexLoops>();
  if (gains.empty()) std::ranges::fill(pull_, 0.0);
  std::ranges::copy(gains, pull_.begin());
  for (Index j = 0; j < std::ssize(target); ++j) pull_[j] += risk_[j] * target[j];
  std::ranges::copy(held, held_.begin());
  const simd::Demand demand{pull_.data(), give_.data(), held_.data(),      least_.data(),
                            most_.data(), fees_.data(), std::ssize(pull_), caution};
  const auto deliver = [&](const std::vector<double>& weights, double total) {
    const double scale = 1 / total;
    for (Index j = 0; j < assets_; ++j) out[j] = weights[j] * scale;
  };

  auto [low, high, price, buying, selling] = loops.price_range(demand, risk_.data());
  if (!(low < high)) return deliver(most_, 1);
  // Where no asset buys or sells, that is likely the answer; if not, it lies between the two.
  price = buying <= selling ? std::clamp(price, buying, selling) : price;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const auto [total, give] = loops.demand(demand, price, weights_.data());
    if (std::abs(total - 1) <= kClose) return deliver(weights_, total);
    (total > 1 ? low : high) = price;
    const double newton = give > 0 ? price + (total - 1) / give : total > 1 ? buying : selling;
    price = low < newton && newton < high ? newton : std::midpoint(low, high);
    if (price == low || price == high) break;
  }

  // Rounding hides the price of assets with next to no risk: blend the two ends of the bracket.
  const double over = loops.demand(demand, std::nextafter(low, -kInfinity), weights_.data()).weight;
  if (over <= 1) return deliver(weights_, 1);
  const double under = loops.demand(demand, std::nextafter(high, kInfinity), other_.data()).weight;
  const double share = under < 1 ? (1 - under) / (over - under) : 0;
  for (Index j = 0; j < assets_; ++j) out[j] = other_[j] + share * (weights_[j] - other_[j]);
}

}  // namespace analogon
