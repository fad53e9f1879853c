#include "analogon/portfolio/portfolio.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

// Checks the settings that size the model, and gives each asset's fee.
std::vector<double> checked_fees(const PortfolioSettings& settings, Index stocks) {
  require(1 <= stocks && stocks <= kMostAssets, "the market has ", stocks,
          " assets; give from 1 to ", kMostAssets);
  require(0 <= settings.sides && settings.sides <= Portfolio::kMostSides, About{"X"}, "has ",
          settings.sides, " columns; give at most ", Portfolio::kMostSides);
  require(0 <= settings.delay && settings.delay <= kLongestDelay &&
              (settings.max_history == 0 || 2 * settings.delay <= settings.max_history),
          About{"delay"}, "is ", settings.delay, "; give from 0 to ", kLongestDelay,
          " periods, and at most half of max_history");
  const bool cash = !std::isnan(settings.cash_return);
  require(cash || !settings.cash_varies, About{"cash_returns"}, "needs a cash asset; pass ",
          Setting{"cash", true});
  std::vector<double> fees = settings.fees;
  if (fees.empty()) fees.assign(stocks, settings.fee);
  require(std::ssize(fees) == stocks, About{"fee"}, "has ", fees.size(),
          " values; give one for each of the ", stocks, " assets");
  for (const double fee : fees) {
    require(0 <= fee && fee < 0.5, About{"fee"}, "is ", fee,
            "; give a fraction of the amount traded, below 0.5: 0.001 is 0.1%");
  }
  if (cash) fees.push_back(0);
  return fees;
}

}  // namespace

Portfolio::Portfolio(const PortfolioSettings& settings, Index stocks)
    : fees_(checked_fees(settings, stocks)),
      sides_(settings.sides),
      quotes_(stocks, settings.cash_return, settings.cash_varies, settings.max_move),
      log_((settings.cash_varies ? 1 : 0) + sides_ + stocks),
      calendar_(settings.rebalance, settings.rebalance_periods),
      side_scores_(sides_),
      mixture_(settings, fees_, stocks),
      exposure_(assets(), stocks, settings.kelly, settings.target_volatility),
      account_(fees_, stocks, settings.delay),
      late_account_(fees_, stocks, settings.delay + 1),
      ledger_(fees_, stocks),
      order_(assets()) {}

void Portfolio::check_open() const {
  require(quotes_.open(),
          "the portfolio has seen no quote yet; call update(prices=...) or run first");
}

ExpertMixture& Portfolio::decided() {
  check_open();
  mixture_.decide();
  return mixture_;
}

void Portfolio::face_decision() {
  if (calendar_.due()) mixture_.face(standings(), ledger_.buy_and_hold_held());
}

double Portfolio::exposure_of(Values weights) const {
  return exposure_.share(weights, calendar_.periods_per_year());
}

Values Portfolio::expose(Values weights, Values held) {
  std::ranges::copy(weights, order_.begin());
  if (!exposure_.full()) exposure_.scale(exposure_of(weights), order_);
  fill(held, standings(), order_);
  return order_;
}

Values Portfolio::predict() {
  check_open();
  if (calendar_.due()) return expose(mixture_.decide(), account_.ordered());
  std::ranges::copy(account_.ordered(), order_.begin());
  fill(account_.ordered(), standings(), order_);
  return order_;
}

// The experts know nothing of the exposure, so they are shown the holdings without it. Money that
// is in no asset, as after a deposit, is shown as if it had followed their own decision.
std::vector<double> Portfolio::without_exposure(Values holdings, double invested) {
  std::vector<double> whole(holdings.begin(), holdings.end());
  const double idle = 1 - std::reduce(holdings.begin(), holdings.end());
  if (idle == 1 || (exposure_.full() && idle < 1e-9)) return whole;
  std::vector<double> decision(assets());
  allocate(mixture_.decide(), decision, standings(), decision);
  const double share = std::max({exposure_of(mixture_.decide()), invested, 1e-300});
  exposure_.scale(1 / share, whole);
  const double fresh = std::clamp(idle / share, 0.0, std::max(1 - invested / share, 0.0));
  if (assets() > stocks()) whole.back() = std::max(whole.back() - fresh, 0.0);
  for (Index j = 0; j < assets(); ++j) whole[j] += fresh * decision[j];
  return whole;
}

Values Portfolio::predict(Values holdings) {
  require(std::ssize(holdings) == assets() && all_between(holdings, 0, 1), About{"holdings"},
          "must be a weight from 0 to 1 for each of the ", assets(), " assets");
  check_open();
  const double invested = std::reduce(holdings.begin(), holdings.begin() + stocks());
  if (!calendar_.due()) {  // only someone who holds no stock has a trade to make
    std::ranges::copy(invested > 0 ? holdings : account_.ordered(), order_.begin());
    fill(holdings, standings(), order_);
    return order_;
  }
  return expose(mixture_.decide(without_exposure(holdings, invested)), holdings);
}

Orders Portfolio::orders(const Positions& positions, OrderLimits limits) {
  require(std::ssize(positions.shares) == stocks() && std::ssize(positions.prices) == stocks(),
          "give shares and a price for each of the ", stocks(), " assets");
  const double wealth = positions.wealth();
  require(0 < wealth && wealth < kInfinity, "the shares and the cash are worth ", wealth,
          "; give something to invest");
  std::vector<double> holdings(assets());
  // Cash beyond the model's own is a deposit, and no position.
  holdings.back() = std::min(positions.cash / wealth, account_.ordered().back());
  for (Index j = 0; j < stocks(); ++j) holdings[j] = positions.value(j) / wealth;
  return whole_orders(positions, predict(holdings), fees_, limits);
}

LedgerEntry Portfolio::learn(const QuoteBatch& batch, Index row, Standings before,
                             Values relatives) {
  const bool decided = calendar_.due();
  const Values order = decided ? Values(order_) : Values();
  const LedgerEntry entry{account_.pass(order, before, relatives),
                          late_account_.pass(order, before, relatives).factor()};
  log_wealth_ += std::log(entry.trade.factor());
  calendar_.pass(batch, row, Day::period);
  exposure_.learn(relatives);
  mixture_.pass({before, relatives, standings(), side_scores_.scores()}, decided, calendar_.due());
  return entry;
}

class Portfolio::BatchRun {
 public:
  BatchRun(Portfolio& model, const QuoteBatch& batch, PortfolioRows& out, int threads)
      : model_(model),
        panel_(model.mixture_.panel()),
        batch_(batch),
        out_(out),
        trial_(model.quotes_),
        trial_scores_(model.side_scores_) {
    constexpr Index kLeastShared = 64;  // rows that repay starting threads
    threads_ =
        panel_.scans() && model.calendar_.every_period() && rows() >= kLeastShared ? threads : 1;
    if (threads_ > 1) scores_.resize(rows() * model.sides_);
    out.openings = 0;
  }
  BatchRun(const BatchRun&) = delete;
  BatchRun& operator=(const BatchRun&) = delete;
  ~BatchRun() {
    if (threads_ > 1) panel_.look_ahead({}, 1);
    if (threads_ > 1) model_.mixture_.reconsider();
  }

  Index rows() const { return batch_.quotes.rows; }

  void check(Index row) {
    for (const double side : sides(row)) {
      require(!(std::abs(side) > kLargestSide), About{"X", row}, "is ", side,
              "; give a number up to 1e100 in size, or NaN");
    }
    trial_scores_.learn(sides(row));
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
    if (day != Day::period || threads_ == 1) return;
    const auto scores = std::span(scores_).subspan(row * model_.sides_, model_.sides_);
    std::ranges::copy(trial_scores_.scores(), scores.begin());
    periods_.push_back({standings, relatives, {}, scores});
  }

  void predict(Index row) {
    const bool open = model_.quotes_.open();
    day_ = model_.quotes_.begin(batch_, row);
    if (!open) model_.face_decision();
    if (day_ == Day::period && threads_ > 1 && panel_.may_look_ahead()) {
      panel_.look_ahead(std::span(periods_).subspan(done_), threads_);
      model_.mixture_.reconsider();
    }
    const Values order = day_ == Day::period ? model_.predict() : model_.account_.ordered();
    if (out_.decisions.rows > 0) std::ranges::copy(order, out_.decisions.row(row).begin());
  }

  void update(Index row) {
    const std::span<double> relatives = out_.relatives.row(row);
    const Standings before = out_.standings.row(row);
    const bool period = day_ == Day::period;
    if (day_ != Day::holiday) model_.quotes_.read(batch_, row, relatives);
    if (day_ == Day::opening) model_.calendar_.pass(batch_, row, day_);
    model_.side_scores_.learn(sides(row));
    const LedgerEntry entry =
        period ? model_.learn(batch_, row, before, relatives) : LedgerEntry{{}, 1};
    if (day_ != Day::opening) model_.ledger_.add(before, relatives, entry);
    if (day_ != Day::holiday) model_.face_decision();
    model_.log_.append(batch_.extras.row(row), batch_.quotes.row(row), model_.mixture_.outcomes(),
                       panel_.oldest());

    std::ranges::copy(period ? model_.account_.weights() : model_.held(),
                      out_.weights.row(row).begin());
    out_.turnover[row] = entry.trade.turnover;
    out_.log_wealth[row] = model_.log_wealth_;
    if (!out_.entries.empty()) out_.entries[row] = entry;
    done_ += period ? 1 : 0;
  }

 private:
  Values sides(Index row) const { return batch_.extras.row(row).last(model_.sides_); }

  Portfolio& model_;
  Panel& panel_;
  const QuoteBatch& batch_;
  PortfolioRows& out_;
  Quotes trial_;
  SideScores trial_scores_;
  int threads_;
  std::vector<Period> periods_;  // for the threads to look ahead in
  std::vector<double> scores_;
  Index done_ = 0;
  Day day_ = Day::opening;
};

void Portfolio::run(const QuoteBatch& batch, PortfolioRows& rows, int threads,
                    const Watcher& watcher) {
  quotes_.check_kind(batch);
  calendar_.check(batch);
  const Index extras = log_.width() - stocks();
  require(batch.extras.columns == extras && (extras == 0 || batch.extras.rows == batch.quotes.rows),
          "each row needs ", extras, " values of side information and cash returns, as at first");
  BatchRun batch_run(*this, batch, rows, threads);
  drive(batch_run, watcher);
}

// All of it is record: the pooled views learn from periods that need not be kept. What only a
// setting needs is saved only under that setting.
void Portfolio::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  quotes_.serialize(record.scope("quotes"));
  log_.serialize(record.scope("log"));
  if (!calendar_.every_period() || exposure_.targets())
    calendar_.serialize(record.scope("calendar"));
  side_scores_.serialize(record.scope("sides"));
  mixture_.serialize(record, !calendar_.due());
  exposure_.serialize(record.scope("exposure"));
  account_.serialize(record.scope("account"));
  late_account_.serialize(record.scope("late_account"));
  ledger_.serialize(record.scope("ledger"));
  record.value("account_log_wealth", log_wealth_);
  record.value("log_capital", log_capital_);
  record.check(log_wealth_ < kInfinity && log_capital_ < kInfinity, "account_log_wealth");
  timeline_.serialize(archive.scope("time"), kept());
  if (archive.loading()) face_decision();
}

}  // namespace analogon
