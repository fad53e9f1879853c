#include "analogon/portfolio/portfolio.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/portfolio/account.hpp"
#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {

std::vector<double> Portfolio::priors(const PortfolioSettings& settings, Index stocks) {
  require(1 <= stocks && stocks <= kMostAssets, "the market has ", stocks,
          " assets; give from 1 to ", kMostAssets);
  require(0 <= settings.fee && settings.fee < 0.5, "fee is ", settings.fee,
          "; give a fraction of the amount traded, below 0.5: 0.001 is 0.1%");
  require(settings.max_weight * static_cast<double>(stocks) >= 1 - 1e-12 ||
              (settings.max_weight > 0 && !std::isnan(settings.cash_return)),
          "max_weight is ", settings.max_weight, ", so ", stocks,
          " assets cannot hold all the money; give at least 1/", stocks, ", or pass cash=True");
  Index experts = 0;
  for (const MarketGrid& grid : settings.grids) {
    check(grid);
    experts += grid.views() * std::ssize(grid.cautions);
    if (grid.family == MarketFamily::pooled)
      experts += grid.windows.back();  // a lag weighs as much
  }
  require(experts >= 1 && experts * stocks <= kMostPositions, experts, " experts on ", stocks,
          " assets: give at least one expert, and at most ", kMostPositions,
          " experts times assets");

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

Portfolio::Portfolio(const PortfolioSettings& settings, Index stocks)
    : settings_(settings),
      priors_(priors(settings, stocks)),
      rule_(settings.mix, priors_),
      quotes_(stocks, settings.cash_return, settings.max_move),
      log_(stocks),
      panel_(settings.grids, assets(), stocks, Schedule(settings.max_history), settings.semi_log,
             settings.fee > 0 || settings.max_weight < 1),
      trader_(assets(), stocks),
      held_(assets()),
      accounts_(priors_.size() * assets()),
      experts_log_wealth_(priors_.size()),
      shares_(priors_.size()),
      proposals_(accounts_.size()),
      weights_(assets()),
      factors_(priors_.size()),
      losses_(priors_.size()) {
  for (Index g = 0; g < std::ssize(settings.grids); ++g) {
    for (Index view = 0; view < settings.grids[g].views(); ++view) {
      for (const double caution : settings.grids[g].cautions)
        experts_.push_back({g, view, caution});
    }
  }
}

void Portfolio::survey() {
  if (surveyed_) return;
  require(quotes_.open(),
          "the portfolio has seen no quote yet; call update(prices=...) or run first");
  panel_.work_out(standings());
  trader_.set_risks(panel_.moves().risks());
  halted_.clear();
  for (Index j = 0; j < assets(); ++j) {
    const double most = j < quotes_.stocks() ? std::min(settings_.max_weight, 1.0) : 1;
    trader_.set_bounds(j, 0, standings()[j] == Standing::trading ? most : 0);
    if (standings()[j] == Standing::halted) halted_.push_back(j);
  }
  all_trading_ = std::ranges::count(standings(), Standing::trading) == assets();
  weigh();
  surveyed_ = true;
}

// By wealth, an anchor of prior q has the share q S / W, and W >= q S follows if fees are linear.
// They are not quite, and other rules promise nothing. So the share is held up to f q S / W, where
// f allows for two full trades: one that takes W under the floor, and one into the anchor alone.
void Portfolio::weigh() {
  rule_.weigh(shares_);
  if (rule_.randomized()) {
    const Index drawn = rule_.draw(shares_, periods());
    std::ranges::fill(shares_, 0.0);
    shares_[drawn] = 1;
  }
  for (Index e = 0; e < experts(); ++e) {
    if (settings_.grids[experts_[e].grid].family != MarketFamily::anchor) continue;
    const double floor = kAnchorFloor * priors_[e] / square(1 - 2 * settings_.fee);
    const double least = std::min(floor * std::exp(experts_log_wealth_[e] - log_wealth_), 1.0);
    if (!(shares_[e] < least)) continue;
    const double rest = (1 - least) / (1 - shares_[e]);
    for (double& share : shares_) share *= rest;
    shares_[e] = least;
  }
}

void Portfolio::trade(Values gains, Values target, Values held, double cost,
                      std::span<double> out) {
  for (const Index j : halted_) trader_.set_bounds(j, held[j], held[j]);
  trader_.trade(gains, target, held, cost, out);
}

void Portfolio::keep_within_cap(Values held, std::span<double> out) {
  if (settings_.max_weight >= 1) return;
  if (std::ranges::max(out.first(quotes_.stocks())) > settings_.max_weight) {
    trade({}, out, held, 0, out);
  }
}

void Portfolio::propose(const Expert& expert, Values held, std::span<double> out) {
  const MarketFamily family = settings_.grids[expert.grid].family;
  const double cost = expert.caution * settings_.fee;
  if (family == MarketFamily::pooled) {
    return trade(panel_.pooled(expert.grid).gains(expert.view), {}, held, cost, out);
  }
  Views& views = panel_.matched(expert.grid);
  if (family != MarketFamily::anchor && views.matches[expert.view] > 0) {
    const Values gains = views.gains(expert.view);
    const Values target = views.target(expert.view);
    if (!gains.empty()) return trade(gains, target, held, cost, out);
    if (all_trading_) return static_cast<void>(std::ranges::copy(target, out.begin()));
    return allocate(target, held, standings(), out);
  }
  // With no match an expert holds equal weights, as published, but sees no gain to pay a fee for.
  if (family == MarketFamily::anchor || cost > 0) {
    buy_and_hold(held, standings(), quotes_.stocks(), out);
  } else if (all_trading_) {
    std::ranges::fill(out, 1.0 / static_cast<double>(assets()));
  } else {
    allocate({}, held, standings(), out);
  }
  keep_within_cap(held, out);
}

void Portfolio::decide(Values accounts, Values held) {
  const auto add_scaled = simd::loops<simd::VectorLoops>().add_scaled;
  constexpr double kNegligible = 1e-200;  // products of less could be subnormal, and slow
  std::ranges::fill(weights_, 0.0);
  for (Index e = 0; e < experts(); ++e) {
    const std::span<double> out = row_of(proposals_, e);
    propose(experts_[e], accounts.subspan(e * assets(), assets()), out);
    if (shares_[e] > kNegligible) add_scaled(weights_.data(), shares_[e], out.data(), assets());
  }
  allocate(weights_, held, standings(), weights_);
  keep_within_cap(held, weights_);
}

Values Portfolio::predict() {
  survey();
  if (!decided_) decide(accounts_, held_);
  decided_ = true;
  return weights_;
}

// The experts' accounts are redrawn to add up to the holdings: each keeps what it can of its own
// positions, and takes a slice of what the holdings have in excess. Without a fee nothing hangs on
// the accounts, except positions that cannot be sold.
Values Portfolio::predict(Values holdings) {
  require(std::ssize(holdings) == assets() && all_between(holdings, 0, 1),
          "holdings must be a weight from 0 to 1 for each of the ", assets(), " assets");
  survey();
  std::vector<double> accounts = accounts_;
  if (settings_.fee > 0) {
    std::vector<double> pooled(assets());
    for (Index e = 0; e < experts(); ++e) {
      for (Index j = 0; j < assets(); ++j) pooled[j] += shares_[e] * row_of(accounts, e)[j];
    }
    double excess = 0;
    for (Index j = 0; j < assets(); ++j) excess += std::max(holdings[j] - pooled[j], 0.0);
    for (Index e = 0; e < experts(); ++e) {
      const std::span<double> account = row_of(accounts, e);
      double freed = 1;
      for (Index j = 0; j < assets(); ++j) {
        if (holdings[j] < pooled[j]) account[j] *= holdings[j] / pooled[j];
        freed -= account[j];
      }
      for (Index j = 0; j < assets() && excess > 0 && freed > 0; ++j) {
        account[j] += freed * std::max(holdings[j] - pooled[j], 0.0) / excess;
      }
    }
  }
  decided_ = false;
  decide(accounts, holdings);
  return weights_;
}

std::vector<Precedent> Portfolio::precedents(Index expert) {
  require(0 <= expert && expert < experts(), "there is no expert number ", expert);
  predict();
  const Values stocks = proposal(expert).first(quotes_.stocks());
  return panel_.precedents(standings(), experts_[expert].grid, experts_[expert].view,
                           std::ranges::max_element(stocks) - stocks.begin());
}

// Settles every account, after predict(), and returns the mixture's turnover.
double Portfolio::learn(Values relatives, Standings before) {
  const Index stocks = quotes_.stocks();
  double mixed = 0;
  for (Index e = 0; e < experts(); ++e) {
    factors_[e] =
        settle(proposal(e), relatives, stocks, row_of(accounts_, e)).factor(settings_.fee);
    // Experts with no match are many, and all alike.
    const bool repeated = e > 0 && factors_[e] == factors_[e - 1];
    losses_[e] = repeated ? losses_[e - 1] : -std::log(factors_[e]);
    experts_log_wealth_[e] -= losses_[e];
    mixed += shares_[e] * factors_[e];
  }
  if (mixed > 1e-100 && settings_.mix.gradient) {
    rule_.learn_regrets(rule_.measure(factors_, mixed, -1 / mixed));
  } else if (mixed > 1e-100) {
    rule_.learn(losses_, -std::log(mixed));
  }
  const Settlement settled = settle(weights_, relatives, stocks, held_);
  log_wealth_ += std::log(settled.factor(settings_.fee));
  panel_.learn(relatives, before, standings());
  surveyed_ = decided_ = false;
  return settled.turnover;
}

class Portfolio::BatchRun {
 public:
  BatchRun(Portfolio& model, const QuoteBatch& batch, PortfolioRows& out, int threads)
      : model_(model), batch_(batch), out_(out), trial_(model.quotes_) {
    constexpr Index kLeastShared = 64;  // rows that repay starting threads
    threads_ = model.panel_.scans() && rows() >= kLeastShared ? threads : 1;
    out.openings = 0;
  }
  BatchRun(const BatchRun&) = delete;
  BatchRun& operator=(const BatchRun&) = delete;
  ~BatchRun() {
    if (threads_ > 1) model_.panel_.look_ahead({}, 1);
    if (threads_ > 1) model_.surveyed_ = model_.decided_ = false;
  }

  Index rows() const { return batch_.quotes.rows; }

  void check(Index row) {
    const Day day = trial_.begin(batch_, row);
    const std::span<Standing> standings = out_.standings.row(row);
    const std::span<double> relatives = out_.relatives.row(row);
    if (day == Day::holiday) {
      std::ranges::fill(standings, Standing::halted);
      std::ranges::fill(relatives, 1.0);
      return;
    }
    std::ranges::copy(trial_.standings(), standings.begin());
    trial_.read(batch_, row, relatives);
    if (day == Day::opening) ++out_.openings;
    if (day == Day::period && threads_ > 1) periods_.push_back({standings, relatives});
  }

  void predict(Index row) {
    day_ = model_.quotes_.begin(batch_, row);
    if (day_ == Day::period && threads_ > 1 && !model_.panel_.looked_ahead()) {
      model_.panel_.look_ahead(std::span(periods_).subspan(done_), threads_);
      model_.surveyed_ = model_.decided_ = false;
    }
    const Values weights = day_ == Day::period ? model_.predict() : model_.held();
    std::ranges::copy(weights, out_.weights.row(row).begin());
  }

  void update(Index row) {
    const std::span<double> relatives = out_.relatives.row(row);
    if (day_ != Day::holiday) model_.quotes_.read(batch_, row, relatives);
    if (day_ == Day::opening) model_.surveyed_ = model_.decided_ = false;
    out_.turnover[row] = day_ == Day::period ? model_.learn(relatives, out_.standings.row(row)) : 0;
    model_.log_.append(batch_.quotes.row(row), model_.periods(), model_.panel_.oldest());
    out_.log_wealth[row] = model_.log_wealth_;
    done_ += day_ == Day::period ? 1 : 0;
  }

 private:
  Portfolio& model_;
  const QuoteBatch& batch_;
  PortfolioRows& out_;
  Quotes trial_;
  int threads_;
  std::vector<Period> periods_;
  Index done_ = 0;
  Day day_ = Day::opening;
};

void Portfolio::run(const QuoteBatch& batch, PortfolioRows& rows, int threads,
                    const Watcher& watcher) {
  quotes_.check_kind(batch);
  BatchRun batch_run(*this, batch, rows, threads);
  drive(batch_run, watcher);
}

// All of it is record: the pooled views learn from periods that need not be kept.
void Portfolio::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  quotes_.serialize(record.scope("quotes"));
  log_.serialize(record.scope("log"));
  panel_.serialize(record.scope("panel"));
  rule_.serialize(record.scope("rule"));
  record.fixed("held", held_);
  record.fixed("accounts", accounts_);
  record.value("log_wealth", log_wealth_);
  record.fixed("experts_log_wealth", experts_log_wealth_);
  record.check(all_between(held_, 0, 1 + 1e-9), "held");
  record.check(all_between(accounts_, 0, 1 + 1e-9), "accounts");
  record.check(log_wealth_ < kInfinity, "log_wealth");
  record.check(all_between(experts_log_wealth_, -kInfinity, 1e300), "experts_log_wealth");
  timeline_.serialize(archive.scope("time"), kept());
}

}  // namespace analogon
