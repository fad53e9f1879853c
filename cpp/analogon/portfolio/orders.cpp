#include "analogon/portfolio/orders.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace analogon {

double Positions::wealth() const {
  double total = cash;
  for (Index j = 0; j < std::ssize(shares); ++j) total += value(j);
  return total;
}

Orders whole_orders(const Positions& positions, Values weights, Values fees, OrderLimits limits) {
  const Index stocks = std::ssize(positions.shares);
  Orders orders{std::vector<double>(stocks), 0, positions.cash};
  const auto lot_value = [&](Index j) { return limits.lot * positions.prices[j]; };
  const auto outlay = [&](Index j, double lots) {
    return (lots + fees[j] * std::abs(lots)) * lot_value(j);
  };
  const auto large = [&](Index j, double lots) {
    return lots != 0 && std::abs(lots) * lot_value(j) >= limits.least_value;
  };
  const auto trade = [&](Index j, double lots) {
    orders.trades[j] += lots * limits.lot;
    orders.fees += fees[j] * std::abs(lots) * lot_value(j);
    orders.cash -= outlay(j, lots);
  };

  struct Purchase {
    Index stock;
    double lots;
  };
  std::vector<Purchase> purchases;
  const double wealth = positions.wealth();
  double needed = 0;
  for (Index j = 0; j < stocks; ++j) {
    if (std::isnan(positions.prices[j])) continue;
    const double wanted = (weights[j] * wealth - positions.value(j)) / lot_value(j);
    const double lots = std::max(std::round(wanted), -std::floor(positions.shares[j] / limits.lot));
    if (!large(j, lots)) continue;
    if (lots < 0) {
      trade(j, lots);
    } else {
      purchases.push_back({j, wanted});
      needed += outlay(j, wanted);
    }
  }

  const double affordable = std::min(orders.cash / std::max(needed, 1e-300), 1.0);
  const auto whole = [&](const Purchase& purchase) {
    return std::floor(purchase.lots * affordable);
  };
  for (const Purchase& purchase : purchases) {
    if (large(purchase.stock, whole(purchase))) trade(purchase.stock, whole(purchase));
  }
  std::ranges::stable_sort(purchases, std::greater{}, [&](const Purchase& purchase) {
    return purchase.lots * affordable - whole(purchase);
  });
  for (const Purchase& purchase : purchases) {
    const Index j = purchase.stock;
    const double lots = whole(purchase) + 1;
    const double more = orders.trades[j] > 0 ? 1 : lots;
    if (lots <= std::round(purchase.lots) && large(j, lots) && outlay(j, more) <= orders.cash)
      trade(j, more);
  }
  orders.cash = std::max(orders.cash, 0.0);  // rounding
  return orders;
}

}  // namespace analogon
