#include "analogon/portfolio/expert_mixture.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "analogon/portfolio/account.hpp"
#include "analogon/portfolio/saving.hpp"
#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {

std::vector<double> ExpertMixture::priors(const PortfolioSettings& settings, Index stocks) {
  require(settings.max_weight * static_cast<double>(stocks) >= 1 - 1e-12 ||
              (settings.max_weight > 0 && !std::isnan(settings.cash_return)),
          About{"max_weight"}, "is ", settings.max_weight, ", so ", stocks,
          " assets cannot hold all the money; give at least 1/", stocks, ", or pass ",
          Setting{"cash", true});
  Index experts = 0;
  for (const MarketGrid& grid : settings.grids) {
    check(grid);
    experts += grid.views() * std::ssize(grid.cautions);
    if (grid.family == MarketFamily::pooled)
      experts += grid.windows.back();  // a lag takes as much memory as an expert
  }
  require(experts >= 1 && experts * stocks <= kMostPositions, experts, " experts on ", stocks,
          " assets: give at least one expert, and at most ", kMostPositions,
          " experts times assets");
  require(experts * stocks * settings.delay <= 4 * kMostPositions, About{"delay"}, "is ",
          settings.delay, ", too long for the orders of ", experts, " experts on ", stocks,
          " assets to be kept; give a shorter one, or fewer experts");

  std::vector<double> priors;
  for (const MarketGrid& grid : settings.grids) {
    const Index first = std::ssize(priors);
    double total = 0;
    for (Index view = 0; view < grid.views(); ++view) {
      const double prior = grid.weight_of(view);
      priors.insert(priors.end(), grid.cautions.size(), prior);
      total += prior * static_cast<double>(grid.cautions.size());
    }
    for (double& prior : std::span(priors).subspan(first)) prior *= grid.prior / total;
  }
  return Prior(priors).weights;
}

ExpertMixture::ExpertMixture(const PortfolioSettings& settings, const std::vector<double>& fees,
                             Index stocks)
    : settings_(settings),
      fees_(fees),
      largest_fee_(std::ranges::max(fees)),
      stocks_(stocks),
      priors_(priors(settings, stocks)),
      rule_(settings.mix, priors_),
      panel_(settings, assets(), stocks, largest_fee_ > 0 || settings.max_weight < 1),
      holding_periods_(assets(), settings.delay),
      trader_(fees),
      held_(assets()),
      accounts_(priors_.size() * assets()),
      experts_log_wealth_(priors_.size()),
      standings_(assets()),
      buy_and_hold_(assets()),
      shares_(priors_.size()),
      proposals_(accounts_.size()),
      weights_(assets()),
      costs_(priors_.size() + 1),
      factors_(costs_.size()),
      losses_(priors_.size()) {
  for (Index g = 0; g < std::ssize(settings.grids); ++g) {
    for (Index view = 0; view < settings.grids[g].views(); ++view) {
      for (const double caution : settings.grids[g].cautions)
        experts_.push_back({g, view, caution});
    }
  }
}

void ExpertMixture::face(Standings standings, Values buy_and_hold_held) {
  std::ranges::copy(standings, standings_.begin());
  buy_and_hold(buy_and_hold_held, standings, stocks_, buy_and_hold_);
  reconsider();
}

void ExpertMixture::survey() {
  if (surveyed_) return;
  panel_.work_out(standings_, buy_and_hold_);
  trader_.set_risks(panel_.moves().risks());
  halted_.clear();
  for (Index j = 0; j < assets(); ++j) {
    const double most = j < stocks_ ? std::min(settings_.max_weight, 1.0) : 1;
    trader_.set_bounds(j, 0, standings_[j] == Standing::trading ? most : 0);
    if (standings_[j] == Standing::halted) halted_.push_back(j);
  }
  all_trading_ = std::ranges::count(standings_, Standing::trading) == assets();
  weigh();
  surveyed_ = true;
}

// By wealth, an anchor of prior q has the share q S / W, and W >= q S follows if fees are linear.
// They are not quite, and other rules promise nothing. So the share is held up to f q S / W, where
// f allows for two full trades: one that takes W under the floor, and one into the anchor alone.
void ExpertMixture::weigh() {
  rule_.weigh(shares_);
  if (rule_.randomized()) {
    const Index drawn = rule_.draw(shares_, panel_.periods());
    std::ranges::fill(shares_, 0.0);
    shares_[drawn] = 1;
  }
  for (Index e = 0; e < experts(); ++e) {
    if (settings_.grids[experts_[e].grid].family != MarketFamily::anchor) continue;
    const double floor = kAnchorFloor * priors_[e] / square(1 - 2 * largest_fee_);
    const double least = std::min(floor * std::exp(experts_log_wealth_[e] - log_wealth_), 1.0);
    if (!(shares_[e] < least)) continue;
    const double rest = (1 - least) / (1 - shares_[e]);
    for (double& share : shares_) share *= rest;
    shares_[e] = least;
  }
}

void ExpertMixture::trade(Values gains, Values target, Values held, double caution,
                          std::span<double> out) {
  for (const Index j : halted_) trader_.set_bounds(j, held[j], held[j]);
  trader_.trade(gains, target, held, caution, out);
}

void ExpertMixture::keep_within_cap(Values held, std::span<double> out) {
  if (settings_.max_weight >= 1) return;
  if (std::ranges::max(out.first(stocks_)) > settings_.max_weight) {
    trade({}, out, held, 0, out);
  }
}

void ExpertMixture::propose(const Expert& expert, Values held, std::span<double> out) {
  const auto [g, view, caution] = expert;
  const MarketGrid& grid = settings_.grids[g];
  if (grid.doubted() && panel_.periods() > 0) {
    const Evidence& evidence = panel_.evidence(g);
    // The way back to buy-and-hold repays its fee over many periods, so a view with little evidence
    // has a lower threshold for trading.
    const double lowered = caution * std::sqrt(evidence.probability(view));
    return trade(evidence.gains(view), {}, held, lowered, out);
  }
  if (grid.family == MarketFamily::pooled && !grid.doubted()) {
    return trade(panel_.pooled(g).gains(view), {}, held, caution, out);
  }
  if (grid.updates()) {
    allocate(panel_.update_rule(g).weights(), held, standings_, out);
    return keep_within_cap(held, out);
  }
  const bool anchored = grid.family == MarketFamily::anchor || grid.doubted();
  Views& views = panel_.matched(g);
  if (!anchored && views.matches[view] > 0) {
    const Values gains = views.gains(view);
    const Values target = views.target(view);
    if (!gains.empty()) return trade(gains, target, held, caution, out);
    if (all_trading_) return static_cast<void>(std::ranges::copy(target, out.begin()));
    return allocate(target, held, standings_, out);
  }
  // With no match an expert holds equal weights, as published, but sees no gain to pay a fee for.
  if (anchored || caution * largest_fee_ > 0) {
    buy_and_hold(held, standings_, stocks_, out);
  } else if (all_trading_) {
    std::ranges::fill(out, 1.0 / static_cast<double>(assets()));
  } else {
    allocate({}, held, standings_, out);
  }
  keep_within_cap(held, out);
}

void ExpertMixture::mix(Values accounts, Values held) {
  const auto add_scaled = simd::loops<simd::VectorLoops>().add_scaled;
  constexpr double kNegligible = 1e-200;  // products of less could be subnormal, and slow
  std::ranges::fill(weights_, 0.0);
  for (Index e = 0; e < experts(); ++e) {
    const std::span<double> out = row_of(proposals_, e);
    propose(experts_[e], accounts.subspan(e * assets(), assets()), out);
    if (shares_[e] > kNegligible) add_scaled(weights_.data(), shares_[e], out.data(), assets());
  }
  allocate(weights_, held, standings_, weights_);
  keep_within_cap(held, weights_);
}

Values ExpertMixture::decide() {
  survey();
  if (!decided_) mix(accounts_, held_);
  decided_ = true;
  return weights_;
}

// The experts' accounts are redrawn to add up to the holdings: each keeps what it can of its own
// positions, and takes a slice of what the holdings have in excess. Without a fee nothing hangs on
// the accounts, except positions that cannot be sold.
Values ExpertMixture::decide(Values holdings) {
  survey();
  std::vector<double> accounts = accounts_;
  if (largest_fee_ > 0) {
    using Column = Eigen::Map<const Eigen::VectorXd>;
    Eigen::Map<Eigen::MatrixXd> table(accounts.data(), assets(), experts());
    const Column held(holdings.data(), assets());
    const Eigen::VectorXd pooled = table * Column(shares_.data(), experts());
    table.array().colwise() *=
        (held.array() < pooled.array()).select(held.array() / pooled.array(), 1.0);
    const Eigen::VectorXd excess = (held - pooled).cwiseMax(0.0);
    const Eigen::RowVectorXd freed = (1 - table.colwise().sum().array()).max(0.0);
    if (excess.sum() > 0) table.noalias() += excess / excess.sum() * freed;
  }
  decided_ = false;
  mix(accounts, holdings);
  return weights_;
}

std::vector<Precedent> ExpertMixture::precedents(Index expert) {
  require(0 <= expert && expert < experts(), "there is no expert number ", expert);
  decide();
  const Values stocks = row_of(proposals_, expert).first(stocks_);
  return panel_.precedents(standings_, experts_[expert].grid, experts_[expert].view,
                           std::ranges::max_element(stocks) - stocks.begin());
}

void ExpertMixture::pass(const Period& period, bool first, bool last) {
  holding_periods_.pass(period, first);
  if (last) end_bar({standings_, holding_periods_.bar(), period.after, period.sides});
}

void ExpertMixture::end_bar(const Period& bar) {
  decide();
  for (Index e = 0; e <= experts(); ++e) {
    const Settlement settled =
        e < experts() ? settle(row_of(proposals_, e), bar.relatives, fees_, row_of(accounts_, e))
                      : settle(weights_, bar.relatives, fees_, held_);
    costs_[e] = settled.cost;
    factors_[e] = settled.factor();
  }
  std::vector<Period> outcomes;
  if (settings_.delay == 0) {
    score(shares_);
  } else {
    std::vector<double>& weights =
        waiting_.emplace_back(Decision{shares_, costs_, proposals_}).weights;
    weights.insert(weights.end(), weights_.begin(), weights_.end());
    for (Index i = 0; i < holding_periods_.ended(); ++i) {
      score_late(waiting_.front(), holding_periods_.holdings()[i]);
      waiting_.pop_front();
      outcomes.push_back(holding_periods_.holdings()[i].period());
    }
  }
  panel_.learn(bar, outcomes);
  holding_periods_.drop_ended();
  reconsider();
}

// An order drifts until it is filled. Its fee is reckoned at the prices of the decision.
void ExpertMixture::score_late(Decision& decision, const HoldingPeriods::Holding& holding) {
  for (Index e = 0; e <= experts(); ++e) {
    const std::span<double> weights = row_of(decision.weights, e);
    drift(holding.waited, weights);
    factors_[e] =
        settle(weights, holding.relatives, fees_, weights).growth * (1 - decision.costs[e]);
  }
  score(decision.shares);
}

// Learns the factors of a decision in which the experts had these shares.
void ExpertMixture::score(Values shares) {
  double mixed = 0;
  for (Index e = 0; e < experts(); ++e) {
    // Experts with no match are many, and all alike.
    const bool repeated = e > 0 && factors_[e] == factors_[e - 1];
    losses_[e] = repeated ? losses_[e - 1] : -std::log(factors_[e]);
    experts_log_wealth_[e] -= losses_[e];
    mixed += shares[e] * factors_[e];
  }
  if (mixed > 1e-100 && settings_.mix.gradient) {
    rule_.learn_regrets(rule_.measure(Values(factors_).first(experts()), mixed, -1 / mixed));
  } else if (mixed > 1e-100) {
    rule_.learn(losses_, -std::log(mixed));
  }
  log_wealth_ += std::log(factors_.back());
}

void ExpertMixture::Decision::serialize(const Archive& archive) {
  serialize_within(archive, "shares", shares, 0, kMostWeight);
  serialize_within(archive, "costs", costs, 0, 1);
  serialize_within(archive, "weights", weights, 0, kMostWeight);
}

void ExpertMixture::serialize(const Archive& archive, bool within_bar) {
  panel_.serialize(archive.scope("panel"));
  rule_.serialize(archive.scope("rule"));
  serialize_within(archive, "held", held_, 0, kMostWeight);
  serialize_within(archive, "accounts", accounts_, 0, kMostWeight);
  serialize_within(archive, "experts_log_wealth", experts_log_wealth_, -kInfinity, 1e300);
  archive.value("log_wealth", log_wealth_);
  archive.check(log_wealth_ < kInfinity, "log_wealth");
  const Index waiting = panel_.periods() - panel_.known();
  serialize_waiting(archive, waiting_, waiting,
                    {shares_, costs_, std::vector<double>(costs_.size() * assets())});
  holding_periods_.serialize(archive.scope("holding"), waiting + (within_bar ? 1 : 0), within_bar);
  if (!within_bar) return;
  serialize_standings(archive, "standings", standings_);
  serialize_within(archive, "buy_and_hold", buy_and_hold_, 0, kMostWeight);
}

}  // namespace analogon
