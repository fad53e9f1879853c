#include "analogon/portfolio/quotes.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/portfolio/saving.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

constexpr Remedy kFromPercent{"percent", "divide by 100"};

const char* name_of(Quote kind) {
  if (kind == Quote::prices) return "prices";
  return kind == Quote::relatives ? "relatives" : "returns";
}

template <class... Parts>
[[noreturn]] void reject_cell(const QuoteBatch& batch, Index row, Index stock,
                              const Parts&... reason) {
  reject(About{name_of(batch.kind), row, stock}, "is ", batch.quotes.row(row)[stock], reason...);
}

// How a column's first positive values move, in units of the first. Independent rows give
// steps = 2 * spread.
struct Motion {
  double count, changes, mean, steps, spread;
};

Motion motion_of(Table values, Index column) {
  constexpr Index kMostRows = 256;
  double count = 0, sum = 0, squares = 0, steps = 0, changes = 0, first = 0, last = 0;
  for (Index row = 0; row < values.rows && count < kMostRows; ++row) {
    const double value = values.row(row)[column];
    if (!(value > 0)) continue;
    if (count++ == 0) first = value;
    const double level = value / first - 1;
    sum += level;
    squares += square(level);
    steps += square(level - last);
    changes += level != last ? 1 : 0;
    last = level;
  }
  return {count, changes, first * (1 + sum / count), steps, squares - square(sum) / count};
}

// Regimes are flat between their jumps, and a slow drift in returns stays within a percent or two.
bool wanders(const Motion& motion) {
  return motion.count >= 30 && motion.steps < 0.25 * motion.spread &&
         motion.spread > square(0.02) * motion.count;
}

// A pegged currency also stays at 1, but within a tenth of a percent.
bool scatters_about_one(const Motion& motion) {
  return motion.count >= 50 && motion.steps > 1.2 * motion.spread &&
         motion.spread > square(0.001) * motion.count && std::abs(motion.mean - 1) < 0.05;
}

bool most_columns(Table values, bool (*test)(const Motion&)) {
  const Index sampled = std::min<Index>(values.columns, 5);
  Index found = 0;
  for (Index i = 0; i < sampled && 2 * (i - found) < sampled; ++i) {
    const Motion motion = motion_of(values, i * values.columns / sampled);
    found += motion.changes > motion.count / 2 && test(motion) ? 1 : 0;
  }
  return 2 * found > sampled;
}

}  // namespace

void serialize_standings(const Archive& archive, std::string_view name,
                         std::span<Standing> standings) {
  std::vector<Index> codes(standings.size());
  std::ranges::transform(standings, codes.begin(), [](auto s) { return static_cast<Index>(s); });
  serialize_within(archive, name, codes, 0, static_cast<double>(Standing::gone));
  std::ranges::transform(codes, standings.begin(), [](auto c) { return static_cast<Standing>(c); });
}

bool wander_like_prices(Table values) { return most_columns(values, wanders); }

Quotes::Quotes(Index stocks, double cash_return, bool cash_varies, double max_move)
    : cash_return_(cash_return),
      cash_varies_(cash_varies),
      max_move_(max_move),
      prices_(stocks, kMissing),
      standings_(stocks, Standing::unlisted) {
  if (!std::isnan(cash_return)) standings_.push_back(Standing::trading);
}

void Quotes::check_kind(const QuoteBatch& batch) const {
  const Table& quotes = batch.quotes;
  require(quotes.columns == stocks(), About{name_of(batch.kind)}, "has ", quotes.columns,
          " assets, but the model has ", stocks(), "; give NaN for an asset with no quote");
  require(batch.finals.rows == 0 ||
              (batch.finals.rows == quotes.rows && batch.finals.columns == quotes.columns),
          "the final returns must have the shape of the quotes");
  if (max_move_ == kInfinity) return;
  const auto refuse_if = [&](bool suspect, const auto&... fault) {
    require(!suspect, About{name_of(batch.kind)}, fault..., ". If they are right, pass ",
            Setting{"max_move", kInfinity}, " to turn this check off");
  };
  if (batch.kind == Quote::prices) {
    return refuse_if(most_columns(quotes, scatters_about_one),
                     "look like relatives: they scatter about 1 and never wander; pass them as ",
                     Setting{"relatives"});
  }

  const Values cells(quotes.data, quotes.rows * quotes.columns);
  const auto count = [&](auto test) { return std::ranges::count_if(cells, test); };
  const Index quoted = count([](double value) { return !std::isnan(value); });
  const auto mostly = [&](auto test) { return 2 * count(test) > std::max<Index>(quoted, 2); };
  if (batch.kind == Quote::returns) {
    return refuse_if(mostly([](double value) { return value > 0.5; }),
                     "are mostly above 0.5, a gain of 50% in one period, so they look like "
                     "relatives, prices or percentages; pass them as ",
                     Setting{"relatives"}, " or ", Setting{"prices"}, ", or ", kFromPercent);
  }
  refuse_if(mostly([](double value) { return value != 0 && value < 0.2; }),
            "are mostly below 0.2, so they look like returns; pass them as ", Setting{"returns"});
  refuse_if(mostly([](double value) { return value > 2; }) || wander_like_prices(quotes),
            "look like prices: they are far from 1, or wander from row to row; pass them as ",
            Setting{"prices"});
}

bool Quotes::is_delisted(const QuoteBatch& batch, Index row, Index stock) const {
  const bool listed =
      standings_[stock] == Standing::trading || standings_[stock] == Standing::halted;
  return listed && batch.finals.rows > 0 && !std::isnan(batch.finals.row(row)[stock]);
}

// Tables pad a dead asset's column with zeros, or with its last price.
void Quotes::check_still_gone(const QuoteBatch& batch, Index row, Index stock) const {
  const double relative = relative_of(batch, row, stock);
  const bool unknown = batch.kind == Quote::prices && std::isnan(prices_[stock]);
  if (relative == 0 || (relative == 1 && !unknown)) return;
  reject_cell(batch, row, stock,
              ", but that asset is dead: it fell to 0 earlier, or was delisted. If a 0 stood for a "
              "missing price, leave that cell empty (NaN) and ",
              kRefit, "; if not, leave this one empty");
}

double Quotes::cash_relative(const QuoteBatch& batch, Index row) const {
  if (!cash_varies_) return 1 + cash_return_;
  const double earned = batch.extras.row(row)[0];
  if (std::abs(earned) <= 0.5) return 1 + earned;
  reject(About{"cash_returns", row}, "is ", earned,
         "; give the return of cash in every period, such as 0.0001");
}

Day Quotes::begin(const QuoteBatch& batch, Index row) {
  if (batch.kind == Quote::prices && !priced_) return Day::opening;
  bool quoted = false;
  for (Index stock = 0; stock < stocks(); ++stock) {
    const bool absent = std::isnan(batch.quotes.row(row)[stock]);
    if (standings_[stock] == Standing::gone) {
      if (!absent) check_still_gone(batch, row, stock);
      continue;
    }
    if (absent && !is_delisted(batch, row, stock)) continue;
    if (open_) return Day::period;
    standings_[stock] = Standing::trading;
    quoted = true;
  }
  open_ = open_ || quoted;
  return quoted ? Day::period : Day::holiday;
}

double Quotes::relative_of(const QuoteBatch& batch, Index row, Index stock) const {
  const double quote = batch.quotes.row(row)[stock];
  const double relative = batch.kind == Quote::returns     ? 1 + quote
                          : batch.kind == Quote::relatives ? quote
                          : quote <= 0                     ? quote
                          : std::isnan(prices_[stock])     ? 1
                                                           : quote / prices_[stock];
  if (relative >= 0 && relative <= max_move_ && relative < 1e100 && quote < kInfinity)
    return relative;
  if (std::isinf(quote))
    reject_cell(batch, row, stock, "; give a finite number, or NaN for no quote");
  if (relative < 0 && batch.kind == Quote::returns) {
    reject_cell(batch, row, stock, ", a loss of more than everything. If these are percentages, ",
                kFromPercent, "; if log returns, pass exp(them) as ", Setting{"relatives"});
  }
  if (relative < 0) {
    reject_cell(batch, row, stock, ", which is negative. If these are returns, pass them as ",
                Setting{"returns"});
  }
  reject_cell(batch, row, stock, ", so the price grew ", relative,
              "-fold in one period. Look for a reverse split, a change of units or another kind of "
              "quote; if it is right, raise ",
              Setting{"max_move"}, ", which is ", max_move_);
}

void Quotes::read(const QuoteBatch& batch, Index row, std::span<double> relatives) {
  const bool opening = batch.kind == Quote::prices && !priced_;
  for (Index stock = 0; stock < stocks(); ++stock) {
    const double quote = batch.quotes.row(row)[stock];

    Standing& standing = standings_[stock];
    relatives[stock] = 1;
    if (!std::isnan(quote)) {
      if (standing == Standing::gone) {
        check_still_gone(batch, row, stock);
        continue;
      }
      const double relative = relative_of(batch, row, stock);
      if (opening && open_ && relative == 0) {
        reject_cell(batch, row, stock,
                    ", an opening price; give this loss as a relative of 0 first");
      }
      relatives[stock] = relative;
      standing = relative > 0 ? Standing::trading : Standing::gone;
      const double price = batch.kind == Quote::prices ? quote : prices_[stock] * relative;
      prices_[stock] = 0 < price && price < kInfinity ? price : kMissing;
    } else if (is_delisted(batch, row, stock)) {
      relatives[stock] = 1 + batch.finals.row(row)[stock];
      standing = Standing::gone;
    } else if (standing == Standing::trading && !opening) {
      standing = Standing::halted;
    }
  }
  if (assets() > stocks()) relatives[stocks()] = opening ? 1 : cash_relative(batch, row);
  priced_ = priced_ || std::ranges::any_of(prices_, [](double price) { return price > 0; });
  open_ = open_ || priced_;
}

void Quotes::serialize(const Archive& archive) {
  archive.value("open", open_);
  archive.value("priced", priced_);
  archive.fixed("prices", prices_);
  archive.check(std::ranges::none_of(prices_, [](double p) { return p <= 0 || p == kInfinity; }),
                "prices");
  serialize_standings(archive, "standings", std::span(standings_).first(stocks()));
}

}  // namespace analogon
