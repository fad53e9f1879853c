#include "analogon/portfolio/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/portfolio/saving.hpp"

namespace analogon {

double WealthPath::add(double factor, double share) {
  const double log_factor = std::log(factor);
  returns.add(log_wealth > -kInfinity ? factor - 1 : 0, share);
  log_wealth += log_factor;
  peak = std::max(peak, log_wealth);
  deepest = std::max(deepest, peak - log_wealth);
  return log_factor;
}

void FeeCurve::add(const Trade& trade) {
  log_growth += std::log(trade.growth);
  double power = trade.turnover;
  for (Index k = 0; k < std::ssize(powers) && power > 1e-18; ++k, power *= trade.turnover) {
    powers[k] += power;
  }
}

double FeeCurve::log_wealth(double fee) const {
  double lost = 0;
  for (Index k = std::ssize(powers); k > 0; --k)
    lost = fee * (lost + powers[k - 1] / static_cast<double>(k));
  return log_growth - lost;
}

Ledger::Ledger(const std::vector<double>& fees, Index stocks)
    : fees_(fees),
      stocks_(stocks),
      holder_(fees, stocks),
      rebalancer_(fees, stocks),
      paths_(kPaths + fees.size()),
      bought_(fees.size()),
      order_(fees.size()) {}

void Ledger::add(Standings standings, Values relatives, const LedgerEntry& entry) {
  const double share = 1 / static_cast<double>(++periods_);
  buy_and_hold(holder_.held(), standings, stocks_, order_);
  const Trade held = holder_.pass(order_, standings, relatives);
  for (Index j = 0; j < std::ssize(order_); ++j) order_[j] = j < stocks_ ? 1 : 0;
  allocate(order_, rebalancer_.held(), standings, order_);
  paths_[kEqualWeights].add(rebalancer_.pass(order_, standings, relatives).factor(), share);

  if (entry.trade.cost > 0) fees_paid_ += entry.trade.cost * std::exp(paths_[kOurs].log_wealth);
  const double ahead = paths_[kOurs].add(entry.trade.factor(), share) -
                       paths_[kBuyAndHold].add(held.factor(), share);
  excess_.add(std::isfinite(ahead) ? ahead : 0, share);
  paths_[kLate].add(entry.late_factor, share);
  ours_.add(entry.trade);
  holders_.add(held);
  for (Index j = 0; j < std::ssize(bought_); ++j) {
    const bool buys = bought_[j] == 0 && standings[j] == Standing::trading;
    if (buys) bought_[j] = 1;
    paths_[kPaths + j].add(bought_[j] == 0 ? 1 : relatives[j] * (buys ? 1 - fees_[j] : 1), share);
  }
}

Index Ledger::best_asset() const {
  const auto assets = std::span(paths_).subspan(kPaths);
  return std::ranges::max_element(assets, {}, &WealthPath::log_wealth) - assets.begin();
}

double Ledger::cash_return() const {
  return stocks_ < std::ssize(fees_) ? path_of_asset(stocks_).returns.mean : 0;
}

double Ledger::break_even_fee() const {
  const auto ahead = [&](double fee) {
    return ours_.log_wealth(fee) > holders_.log_wealth(fee) + 1e-12;
  };
  double low = 0;
  double high = 0.5;
  if (!ahead(low)) return 0;
  if (ahead(high)) return kInfinity;
  while (high - low > 1e-12)
    (ahead(std::midpoint(low, high)) ? low : high) = std::midpoint(low, high);
  return low;
}

// A ledger with no periods is all zeros.
void Ledger::serialize(const Archive& archive) {
  archive.value("periods", periods_, 0, Index{1} << 53);
  holder_.serialize(archive.scope("buy_and_hold"));
  rebalancer_.serialize(archive.scope("equal_weights"));
  serialize_within(archive, "bought", bought_, 0, 1);
  serialize_within(archive, "powers", ours_.powers, 0, 1e100);
  serialize_within(archive, "buy_and_hold_powers", holders_.powers, 0, 1e100);
  const auto numbers = [&](const char* name, const std::vector<double*>& places, double least,
                           double most) {
    std::vector<double> values(places.size());
    std::ranges::transform(places, values.begin(), [](const double* place) { return *place; });
    serialize_within(archive, name, values, least, most);
    for (Index i = 0; i < std::ssize(places); ++i) *places[i] = values[i];
  };
  std::vector<double*> logs{&ours_.log_growth, &holders_.log_growth};
  std::vector<double*> means{&excess_.mean};
  std::vector<double*> sizes{&fees_paid_, &excess_.squares};
  for (WealthPath& path : paths_) {
    logs.insert(logs.end(), {&path.log_wealth, &path.peak});
    means.push_back(&path.returns.mean);
    sizes.insert(sizes.end(), {&path.deepest, &path.returns.squares});
  }
  numbers("logs", logs, -kInfinity, 1e100);
  numbers("means", means, -1e101, 1e101);
  numbers("sizes", sizes, 0, kInfinity);
}

}  // namespace analogon
