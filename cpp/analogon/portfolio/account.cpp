#include "analogon/portfolio/account.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/portfolio/saving.hpp"
#include "analogon/simd/simplex_loops.hpp"

namespace analogon {

Settlement settle(Values weights, Values relatives, Values fees, std::span<double> held) {
  const auto [cost, growth] = simd::loops<simd::SimplexLoops>().settle(
      weights.data(), relatives.data(), fees.data(), std::ssize(held), held.data());
  return {cost, growth};
}

// No weight changes, so any numbers serve as the fees.
void drift(Values relatives, std::span<double> weights) {
  settle(weights, relatives, relatives, weights);
}

void allocate(Values target, Values held, Standings standings, std::span<double> out) {
  double free = 1;
  double wanted = 0;
  double trading = 0;
  for (Index j = 0; j < std::ssize(out); ++j) {
    if (standings[j] == Standing::halted) free -= held[j];
    if (standings[j] != Standing::trading) continue;
    trading += 1;
    if (!target.empty()) wanted += target[j];
  }
  free = std::max(free, 0.0);
  const bool equal = !(wanted > 1e-300);
  const double scale = free / (equal ? trading : wanted);
  for (Index j = 0; j < std::ssize(out); ++j) {
    if (standings[j] == Standing::trading) {
      out[j] = equal ? scale : target[j] * scale;
    } else {
      out[j] = standings[j] == Standing::halted ? held[j] : 0;
    }
  }
}

void fill(Values held, Standings standings, std::span<double> order) {
  double free = 1;
  double wanted = 0;
  double paid_out = 0;
  for (Index j = 0; j < std::ssize(order); ++j) {
    if (standings[j] == Standing::trading) {
      wanted += order[j];
      continue;
    }
    if (standings[j] == Standing::gone) paid_out += order[j];
    order[j] = standings[j] == Standing::halted ? held[j] : 0;
    free -= order[j];
  }
  const double available = std::clamp(free, 0.0, wanted + paid_out);
  if (!(wanted > 1e-300) || std::abs(available - wanted) < 1e-12) return;
  for (Index j = 0; j < std::ssize(order); ++j) {
    if (standings[j] == Standing::trading) order[j] *= available / wanted;
  }
}

void buy_and_hold(Values held, Standings standings, Index stocks, std::span<double> out) {
  const bool invested = std::ranges::any_of(held, [](double weight) { return weight > 0; });
  if (invested) return allocate(held, held, standings, out);
  for (Index j = 0; j < std::ssize(out); ++j) out[j] = j < stocks ? 1 : 0;
  allocate(out, held, standings, out);
}

Account::Account(std::vector<double> fees, Index stocks, Index delay)
    : fees_(std::move(fees)),
      stocks_(stocks),
      delay_(delay),
      held_(fees_.size()),
      weights_(fees_.size()) {}

Trade Account::pass(Values order, Standings standings, Values relatives) {
  const bool waits = opened_ && delay_ > 0 && !order.empty();
  if (waits) orders_.push_back({0, {order.begin(), order.end()}});
  opened_ = opened_ || !order.empty();
  if (!orders_.empty() && orders_.front().age >= delay_) {
    weights_.swap(orders_.front().weights);
    orders_.pop_front();
  } else {
    std::ranges::copy(waits || order.empty() ? held_ : order, weights_.begin());
  }
  fill(held_, standings, weights_);
  for (Order& waiting : orders_) {
    drift(relatives, waiting.weights);
    ++waiting.age;
  }
  double turnover = 0;
  for (Index j = 0; j < stocks_; ++j) turnover += std::abs(weights_[j] - held_[j]);
  return {settle(weights_, relatives, fees_, held_), turnover};
}

void Account::Order::serialize(const Archive& archive) {
  archive.value("age", age, 0, 2 * kLongestDelay);
  serialize_within(archive, "weights", weights, 0, kMostWeight);
}

void Account::serialize(const Archive& archive) {
  archive.value("opened", opened_);
  serialize_within(archive, "held", held_, 0, kMostWeight);
  Index orders = std::ssize(orders_);
  archive.value("orders", orders, 0, delay_);
  serialize_waiting(archive, orders_, orders, {0, held_});
}

}  // namespace analogon
