#include <doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

#include "analogon/portfolio/portfolio.hpp"
#include "analogon/simplex/log_optimal.hpp"

namespace analogon::portfolio_tests {

namespace {

std::vector<double> random_relatives(Index rows, Index assets, double spread) {
  std::mt19937 random(7);
  std::vector<double> cells(rows * assets);
  for (double& cell : cells) cell = std::exp(spread * (std::ldexp(random(), -31) - 1));
  return cells;
}

// max_j mean_i x_ij / (b . x_i) - 1
double certificate(Table relatives, Values weights) {
  std::vector<double> sums(relatives.columns);
  for (Index i = 0; i < relatives.rows; ++i) {
    const Values row = relatives.row(i);
    const double growth = std::inner_product(row.begin(), row.end(), weights.begin(), 0.0);
    for (Index j = 0; j < relatives.columns; ++j) sums[j] += row[j] / growth;
  }
  return std::ranges::max(sums) / static_cast<double>(relatives.rows) - 1;
}

// A late listing, a halt, a holiday and a bankruptcy.
std::vector<double> eventful_market(Index rows, Index stocks) {
  std::vector<double> cells = random_relatives(rows, stocks, 0.05);
  for (Index row = 0; row < 10; ++row) {
    cells[row * stocks] = cells[(row + 30) * stocks + 1] = kMissing;
  }
  std::fill_n(cells.begin() + 45 * stocks, stocks, kMissing);
  for (Index row = 60; row < rows; ++row) cells[row * stocks + 2] = 0;
  return cells;
}

struct Traded {
  Traded(Portfolio& model, Table quotes, int threads)
      : weights(quotes.rows * model.assets()),
        relatives(weights.size()),
        standings(weights.size()),
        turnover(quotes.rows),
        log_wealth(quotes.rows) {
    PortfolioRows rows{{weights.data(), quotes.rows, model.assets()},
                       {relatives.data(), quotes.rows, model.assets()},
                       {standings.data(), quotes.rows, model.assets()},
                       turnover,
                       log_wealth};
    model.run({Quote::relatives, quotes, {}}, rows, threads);
  }

  std::vector<double> weights, relatives;
  std::vector<Standing> standings;
  std::vector<double> turnover, log_wealth;
};

PortfolioSettings every_market_family() {
  PortfolioSettings settings;
  settings.grids = {{MarketFamily::anchor, {}, {}},
                    {MarketFamily::pooled, {1, 3}, {}},
                    {MarketFamily::partition, {1, 2}, {1, 2}},
                    {MarketFamily::kernel, {1, 2}, {0.1, 0.3}},
                    {MarketFamily::nearest, {1, 4}, {0.1, 0.5}, true},
                    {MarketFamily::correlation, {2}, {0.3, 0}}};
  settings.fee = 0.001;
  return settings;
}

}  // namespace

TEST_CASE("the log-optimal gap is true at every size about a vector's width") {
  for (const Index rows : {1, 7, 8, 9, 257, 600}) {
    for (const Index assets : {1, 2, 7, 8, 9, 17, 49, 101}) {
      for (const double spread : {0.02, 1.5, 60.0}) {
        std::vector<double> cells = random_relatives(rows, assets, spread);
        for (Index at = 0; assets > 1 && at < std::ssize(cells); at += 11) cells[at] = 0;
        const Table table{cells.data(), rows, assets};
        const LogOptimal best = log_optimal(table);
        REQUIRE(std::reduce(best.weights.begin(), best.weights.end()) == doctest::Approx(1));
        REQUIRE(best.gap <= 1.001 * kUsualGap);
        REQUIRE(std::abs(certificate(table, best.weights) - best.gap) < 1e-12);
      }
    }
  }
}

TEST_CASE("each nested set is solved as if alone") {
  constexpr Index kRows = 700;
  for (const Index assets : {3, 20, 70}) {
    const std::vector<double> cells = random_relatives(kRows, assets, 0.4);
    MarketRecord record(assets, assets);
    for (Index i = 0; i < kRows; ++i) record.append(Table{cells.data(), kRows, assets}.row(i));
    std::vector<const double*> columns;
    std::vector<std::int32_t> rows(kRows);
    std::iota(rows.begin(), rows.end(), 0);
    const std::vector<std::uint8_t> eligible(assets, 1);
    std::vector<double> weights(assets);
    SimplexSolver solver(assets, false);
    solver.begin(record.table(0, columns), rows, eligible);
    for (const Index count : {1, 2, 2, 9, 30, 31, 300, 700}) {
      solver.solve(count);
      solver.weights(weights);
      REQUIRE(certificate({cells.data(), count, assets}, weights) <= 1.001 * kUsualGap);
    }
  }
}

TEST_CASE("a portfolio on threads equals one that is saved and loaded as it goes") {
  constexpr Index kRows = 100;
  for (const Index stocks : {3, 4, 5, 9}) {
    PortfolioSettings settings = every_market_family();
    if (stocks == 4 || stocks == 5) {
      settings.grids[1].credence = settings.grids[3].credence = 0.25;
      settings.grids.push_back({MarketFamily::olmar, {}, {5, 10}});
      settings.grids.push_back({MarketFamily::pamr, {}, {0.5}});
      settings.grids.push_back({MarketFamily::exponentiated_gradient, {}, {0.05}});
      settings.grids.push_back({MarketFamily::online_newton, {}, {1, 0.125}});
      settings.grids.push_back({MarketFamily::universal, {}, {20}});
      settings.delay = 2;
      settings.rebalance_periods = stocks == 4 ? 1 : 3;
      settings.target_volatility = 0.2;
      settings.max_history = 16;
    }
    if (stocks == 9) {
      settings.max_weight = 0.3;
      settings.cash_return = 1e-4;
      settings.max_history = 32;
    }
    const std::vector<double> cells = eventful_market(kRows, stocks);
    Portfolio whole(settings, stocks);
    const Traded expected(whole, {cells.data(), kRows, stocks}, 3);

    State state;
    for (Index row = 0; row < kRows; row += 20) {
      Portfolio resumed(settings, stocks);
      if (row > 0) resumed.serialize(Archive::reading(state));
      const Traded found(resumed, {cells.data() + row * stocks, 20, stocks}, 1);
      REQUIRE(std::equal(found.weights.begin(), found.weights.end(),
                         expected.weights.begin() + row * whole.assets()));
      state = {};
      resumed.serialize(Archive::writing(state));
    }

    for (Index expert = 0; expert < whole.experts(); ++expert) {
      for (const Precedent& found : whole.precedents(expert)) REQUIRE(found.row < whole.periods());
    }
    std::vector<double> holdings(whole.assets());
    holdings[0] = 1;
    const Values next = whole.predict(holdings);
    const double invested = std::reduce(next.begin(), next.end());
    REQUIRE((settings.delay > 0 ? invested <= kMostWeight : invested == doctest::Approx(1)));
  }
}

TEST_CASE("the anchor alone is the yardstick of buy-and-hold") {
  const std::vector<double> cells = eventful_market(80, 5);
  PortfolioSettings settings = every_market_family();
  settings.grids.resize(1);
  Portfolio model(settings, 5);
  const Traded run(model, {cells.data(), 80, 5}, 1);
  CHECK(model.ledger().path(Ledger::kBuyAndHold).log_wealth == doctest::Approx(model.log_wealth()));
}

TEST_CASE("a bad quote late in a batch leaves the portfolio as it was") {
  std::vector<double> cells = eventful_market(80, 4);
  cells.back() = -1;
  Portfolio model(every_market_family(), 4);
  CHECK_THROWS_AS(Traded(model, {cells.data(), 80, 4}, 2), std::invalid_argument);
  CHECK(model.periods() == 0);
}

}  // namespace analogon::portfolio_tests
