// The log-optimal solver, the portfolio model and the figures of a backtest.
#include "analogon/portfolio/portfolio.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analogon/portfolio/yardsticks.hpp"
#include "analogon/simplex/log_optimal.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {
namespace {

using Codes = ArrayOf<std::uint8_t>;

template <class T>
std::vector<T> list_of(const py::handle& items) {
  std::vector<T> values;
  for (const py::handle item : items) values.push_back(item.cast<T>());
  return values;
}

std::map<std::string, int> family_numbers() {
  using enum MarketFamily;
  const auto number = [](MarketFamily family) { return static_cast<int>(family); };
  return {{"anchor", number(anchor)},
          {"pooled", number(pooled)},
          {"partition", number(partition)},
          {"kernel", number(kernel)},
          {"nearest", number(nearest)},
          {"correlation", number(correlation)},
          {"olmar", number(olmar)},
          {"pamr", number(pamr)},
          {"exponentiated_gradient", number(exponentiated_gradient)},
          {"online_newton", number(online_newton)},
          {"universal", number(universal)}};
}

MarketFamily family_numbered(int number) {
  const auto has_it = [&](const auto& family) { return family.second == number; };
  require(std::ranges::any_of(family_numbers(), has_it), "there is no choice numbered ", number);
  return static_cast<MarketFamily>(number);
}

Rebalance rebalance_named(std::string_view name) {
  static const std::map<std::string_view, Rebalance> kNames{{"periods", Rebalance::periods},
                                                            {"weekly", Rebalance::weekly},
                                                            {"monthly", Rebalance::monthly},
                                                            {"quarterly", Rebalance::quarterly}};
  return kNames.at(name);
}

Quote quote_named(std::string_view name) {
  static const std::map<std::string_view, Quote> kNames{
      {"prices", Quote::prices}, {"relatives", Quote::relatives}, {"returns", Quote::returns}};
  return kNames.at(name);
}

MarketGrid grid_of(const py::handle& grid) {
  return {family_numbered(grid["family"].cast<int>()),
          list_of<Index>(grid["windows"]),
          list_of<double>(grid["levels"]),
          grid["all_history"].cast<bool>(),
          grid["growing"].cast<bool>(),
          grid["memory"].cast<Index>(),
          list_of<double>(grid["cautions"]),
          grid["prior"].cast<double>(),
          grid["credence"].cast<double>(),
          grid["most_cells"].cast<Index>()};
}

PortfolioSettings settings_of(const py::dict& given) {
  PortfolioSettings settings;
  for (const py::handle grid : given["grids"]) settings.grids.push_back(grid_of(grid));
  const auto read = [&]<class T>(const char* name, T& setting) { setting = given[name].cast<T>(); };
  read("mix", settings.mix);
  settings.fees = list_of<double>(given["fees"]);
  read("max_weight", settings.max_weight);
  read("cash_return", settings.cash_return);
  read("max_move", settings.max_move);
  read("semi_log", settings.semi_log);
  read("max_history", settings.max_history);
  read("delay", settings.delay);
  settings.rebalance = rebalance_named(given["rebalance"].cast<std::string>());
  read("rebalance_periods", settings.rebalance_periods);
  read("kelly", settings.kelly);
  read("target_volatility", settings.target_volatility);
  read("cash_varies", settings.cash_varies);
  read("sides", settings.sides);
  return settings;
}

// A ledger's entry crosses as a row: the cost, the growth, the turnover and the late factor.
constexpr Index kEntryWidth = 4;

py::tuple backtest(Portfolio& model, std::string_view kind, const Array& quotes,
                   const Array& finals, const Array& extras, const ArrayOf<Index>& local_times,
                   double periods_per_year, bool with_decisions, int threads,
                   const py::object& progress) {
  const QuoteBatch batch{quote_named(kind),
                         table_of(quotes),
                         table_of(finals),
                         table_of(extras),
                         {local_times.data(), static_cast<std::size_t>(local_times.size())},
                         periods_per_year};
  const Index rows = batch.quotes.rows;
  const Index assets = model.assets();
  Array weights({rows, assets});
  Array relatives({rows, assets});
  Codes standings({rows, assets});
  Array decisions = with_decisions ? Array({rows, assets}) : weights;
  std::vector<double> turnover(rows);
  std::vector<LedgerEntry> entries(rows);
  Array log_wealth(rows);
  PortfolioRows out{{weights.mutable_data(), rows, assets},
                    {relatives.mutable_data(), rows, assets},
                    {reinterpret_cast<Standing*>(standings.mutable_data()), rows, assets},
                    turnover,
                    {log_wealth.mutable_data(), static_cast<std::size_t>(rows)},
                    0,
                    entries,
                    {decisions.mutable_data(), with_decisions ? rows : 0, assets}};
  const Watcher watcher = rows > 1 ? watcher_for(progress) : Watcher{};
  {
    const WithoutGil release;
    model.run(batch, out, threads, watcher);
  }
  Array table({rows, kEntryWidth});
  double* cell = table.mutable_data();
  for (const auto& [trade, late] : entries) {
    cell = std::ranges::copy(std::array{trade.cost, trade.growth, trade.turnover, late}, cell).out;
  }
  return py::make_tuple(out.openings, weights, decisions, relatives, standings, table, log_wealth);
}

Array recall_quotes(const Portfolio& model, const ArrayOf<Index>& rows) {
  const Index width = model.log().width();
  Array kept({static_cast<Index>(rows.size()), width});
  for (Index i = 0; i < rows.size(); ++i) {
    const Index row = rows.data()[i];
    require(model.log().first() <= row && row < model.log().end(), "row ", row, " is not kept");
    std::ranges::copy(model.log().quotes(row), kept.mutable_data() + i * width);
  }
  return kept;
}

// The rows of the expert's precedents, and their relatives.
py::tuple precedents(Portfolio& model, Index expert) {
  std::vector<Precedent> found = model.precedents(expert);
  std::erase_if(found, [&](const Precedent& p) { return model.log().row_of(p.row) < 0; });
  ArrayOf<Index> rows(std::ssize(found));
  Array followed({static_cast<Index>(found.size()), model.assets()});
  for (Index i = 0; i < std::ssize(found); ++i) {
    const auto [period, weight, asset, relative] = found[i];
    rows.mutable_data()[i] = model.log().row_of(period);
    for (Index j = 0; j < model.assets(); ++j) {
      followed.mutable_data()[i * model.assets() + j] = asset < 0    ? model.history().at(j, period)
                                                        : j == asset ? relative
                                                                     : kMissing;
    }
  }
  return py::make_tuple(rows, followed);
}

py::tuple figures_of(const WealthPath& path) {
  return py::make_tuple(path.log_wealth, path.returns.mean, path.returns.squares, path.deepest);
}

py::dict figures_of(const Ledger& ledger) {
  using namespace py::literals;
  const Index best = ledger.best_asset();
  const py::dict paths("portfolio"_a = figures_of(ledger.path(Ledger::kOurs)),
                       "late"_a = figures_of(ledger.path(Ledger::kLate)),
                       "buy_and_hold"_a = figures_of(ledger.path(Ledger::kBuyAndHold)),
                       "best_asset"_a = figures_of(ledger.path_of_asset(best)),
                       "equal_weights"_a = figures_of(ledger.path(Ledger::kEqualWeights)));
  return py::dict("periods"_a = ledger.periods(), "paths"_a = paths, "best_asset"_a = best,
                  "excess"_a = py::make_tuple(ledger.excess().mean, ledger.excess().squares),
                  "cash_return"_a = ledger.cash_return(), "turnover"_a = ledger.turnover(),
                  "fees_paid"_a = ledger.fees_paid(), "break_even_fee"_a = ledger.break_even_fee());
}

py::tuple orders(Portfolio& model, const Array& shares, const Array& prices, double cash,
                 double lot, double least_value) {
  const Orders found =
      model.orders({values_of(shares), values_of(prices), cash}, {lot, least_value});
  return py::make_tuple(to_array(found.trades), found.fees, found.cash);
}

template <Standing kStanding>
bool stands(const Portfolio& model, Index stock) {
  return 0 <= stock && stock < model.stocks() && model.standings()[stock] == kStanding;
}

void bind_model(py::module_& module) {
  py::class_<Portfolio> model(module, "Portfolio");
  model
      .def(py::init([](const py::dict& settings, Index stocks) {
        return std::make_unique<Portfolio>(settings_of(settings), stocks);
      }))
      .def_property_readonly("log_capital", &Portfolio::log_capital)
      .def("figures", [](const Portfolio& p) { return figures_of(p.ledger()); })
      .def("fees", [](const Portfolio& p) { return to_array(p.fees()); })
      .def("orders", orders)
      .def_property_readonly("log_wealth", &Portfolio::log_wealth)
      .def("held", [](const Portfolio& p) { return to_array(p.held()); })
      .def("halted", stands<Standing::halted>)
      .def("trading", stands<Standing::trading>)
      .def("prior", [](const Portfolio& p) { return to_array(p.prior()); })
      .def("shares", [](Portfolio& p) { return to_array(p.shares()); })
      .def("experts_log_wealth",
           [](const Portfolio& p) { return to_array(p.experts_log_wealth()); })
      .def("proposals", [](Portfolio& p) { return to_array(p.proposals()); })
      .def("predict",
           [](Portfolio& p, const Array& holdings) {
             const Values held = values_of(holdings);
             Values weights;
             {
               const WithoutGil release;
               weights = held.empty() ? p.predict() : p.predict(held);
             }
             return to_array(weights);
           })
      .def("run", backtest)
      .def("recall", recall_quotes)
      .def("precedents", precedents);
  def_sequential(model);
}

// The figures of a run, and each yardstick's logarithm of wealth by period.
py::tuple review(const Array& relatives, const Codes& standings, Index stocks, const Array& fees,
                 const Array& entries) {
  const Table table = table_of(relatives);
  const Table rows = table_of(entries);
  require(standings.size() == relatives.size() && 0 < stocks && stocks <= table.columns &&
              fees.size() == table.columns && rows.rows == table.rows &&
              rows.columns == kEntryWidth,
          "the standings, fees and entries do not fit the relatives");
  Periods periods{table,
                  {reinterpret_cast<const Standing*>(standings.data()), table.rows, table.columns},
                  stocks,
                  {fees.data(), fees.data() + fees.size()},
                  {}};
  for (Index i = 0; i < rows.rows; ++i) {
    const Values row = rows.row(i);
    periods.entries.push_back({{{row[0], row[1]}, row[2]}, row[3]});
  }
  const Yardsticks found = [&] {
    const WithoutGil release;
    return yardsticks(periods);
  }();
  const py::dict figures = figures_of(found.ledger);
  figures["paths"]["best_constant"] = figures_of(found.best_constant);
  py::list paths;
  for (const auto& path : found.log_wealth) paths.append(to_array(path));
  return py::make_tuple(figures, paths);
}

}  // namespace

void bind_portfolio(py::module_ module) {
  const py::dict families;
  for (const auto& [name, number] : family_numbers()) families[py::str(name)] = number;
  module.attr("FAMILIES") = families;
  module.def("log_optimal",
             [](const Array& relatives, bool semi_log, double tolerance, const Array& start) {
               const Table table = table_of(relatives);
               const Values first = values_of(start);
               const py::object nobody = py::none();
               Job job(1, watcher_for(nobody));
               LogOptimal best;
               {
                 const WithoutGil release;
                 best = log_optimal(table, semi_log, tolerance, first, &job);
               }
               return py::make_tuple(to_array(best.weights), best.gap, best.growth, best.passes);
             });
  module.def("wander_like_prices",
             [](const Array& values) { return wander_like_prices(table_of(values)); });
  bind_model(module);
  module.def("yardsticks", review);
}

}  // namespace analogon::bindings
