// The log-optimal solver, the portfolio model and the figures of a backtest.
#include "analogon/portfolio/portfolio.hpp"

#include <algorithm>
#include <cmath>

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

template <class Enum>
Enum numbered(int number, Enum last) {
  require(0 <= number && number <= static_cast<int>(last), "there is no choice numbered ", number);
  return static_cast<Enum>(number);
}

MarketGrid grid_of(const py::handle& grid) {
  return {numbered(grid["family"].cast<int>(), MarketFamily::correlation),
          list_of<Index>(grid["windows"]),
          list_of<double>(grid["levels"]),
          grid["all_history"].cast<bool>(),
          grid["growing"].cast<bool>(),
          grid["memory"].cast<Index>(),
          list_of<double>(grid["cautions"]),
          grid["prior"].cast<double>()};
}

py::tuple backtest(Portfolio& model, int kind, const Array& quotes, const Array& finals,
                   const py::object& locate, int threads, const py::object& progress) {
  const QuoteBatch batch{numbered(kind, Quote::returns), table_of(quotes), table_of(finals),
                         [&locate](Index row, Index stock) {
                           const py::gil_scoped_acquire gil;
                           return locate(row, stock).cast<std::string>();
                         }};
  const Index rows = batch.quotes.rows;
  const Index assets = model.assets();
  Array weights({rows, assets});
  Array relatives({rows, assets});
  Codes standings({rows, assets});
  Array turnover(rows);
  Array log_wealth(rows);
  PortfolioRows out{{weights.mutable_data(), rows, assets},
                    {relatives.mutable_data(), rows, assets},
                    {reinterpret_cast<Standing*>(standings.mutable_data()), rows, assets},
                    {turnover.mutable_data(), static_cast<std::size_t>(rows)},
                    {log_wealth.mutable_data(), static_cast<std::size_t>(rows)}};
  const Watcher watcher = rows > 1 ? watcher_for(progress) : Watcher{};
  {
    const py::gil_scoped_release release;
    model.run(batch, out, threads, watcher);
  }
  return py::make_tuple(out.openings, weights, relatives, standings, turnover, log_wealth);
}

Array recall_quotes(const Portfolio& model, const ArrayOf<Index>& rows) {
  const Index stocks = model.stocks();
  Array kept({rows.size(), stocks});
  for (Index i = 0; i < rows.size(); ++i) {
    const Index row = rows.data()[i];
    require(model.log().first() <= row && row < model.log().end(), "row ", row, " is not kept");
    std::ranges::copy(model.log().quotes(row), kept.mutable_data() + i * stocks);
  }
  return kept;
}

// The rows of the expert's precedents, and their relatives.
py::tuple precedents(Portfolio& model, Index expert) {
  std::vector<Precedent> found = model.precedents(expert);
  std::erase_if(found, [&](const Precedent& p) { return model.log().row_of(p.row) < 0; });
  ArrayOf<Index> rows(std::ssize(found));
  Array followed({std::ssize(found), model.assets()});
  for (Index i = 0; i < std::ssize(found); ++i) {
    const auto [period, asset, relative] = found[i];
    rows.mutable_data()[i] = model.log().row_of(period);
    for (Index j = 0; j < model.assets(); ++j) {
      followed.mutable_data()[i * model.assets() + j] = asset < 0    ? model.history().at(j, period)
                                                        : j == asset ? relative
                                                                     : kMissing;
    }
  }
  return py::make_tuple(rows, followed);
}

void bind_model(py::module_& module) {
  py::class_<Portfolio> model(module, "Portfolio");
  model
      .def(py::init([](const py::list& grids, const MixSettings& mix, double fee, double max_weight,
                       double cash_return, double max_move, bool semi_log, Index max_history,
                       Index stocks) {
        PortfolioSettings settings{{},          mix,      fee,      max_weight,
                                   cash_return, max_move, semi_log, max_history};
        for (const py::handle grid : grids) settings.grids.push_back(grid_of(grid));
        return std::make_unique<Portfolio>(settings, stocks);
      }))
      .def_property_readonly("log_wealth", &Portfolio::log_wealth)
      .def("held", [](const Portfolio& p) { return to_array(p.held()); })
      .def("halted",
           [](const Portfolio& p, Index stock) {
             return 0 <= stock && stock < p.stocks() && p.standings()[stock] == Standing::halted;
           })
      .def("prior", [](const Portfolio& p) { return to_array(p.prior()); })
      .def("shares", [](const Portfolio& p) { return to_array(p.shares()); })
      .def("experts_log_wealth",
           [](const Portfolio& p) { return to_array(p.experts_log_wealth()); })
      .def("proposals", [](const Portfolio& p) { return to_array(p.proposals()); })
      .def("predict",
           [](Portfolio& p, const Array& holdings) {
             const Values held = values_of(holdings);
             Values weights;
             {
               const py::gil_scoped_release release;
               weights = held.empty() ? p.predict() : p.predict(held);
             }
             return to_array(weights);
           })
      .def("run", backtest)
      .def("recall", recall_quotes)
      .def("precedents", precedents);
  def_sequential(model);
}

Periods periods_of(const Array& relatives, const Codes& standings, Index stocks) {
  const Table table = table_of(relatives);
  require(standings.size() == relatives.size() && 0 <= stocks && stocks <= table.columns,
          "the standings do not fit the relatives");
  return {table,
          {reinterpret_cast<const Standing*>(standings.data()), table.rows, table.columns},
          stocks};
}

Trades trades_of(const Array& turnover, const Array& growth) {
  require(turnover.size() == growth.size(), "the turnover does not fit the growth");
  return {{turnover.data(), turnover.data() + turnover.size()},
          {growth.data(), growth.data() + growth.size()}};
}

void bind_figures(py::module_& module) {
  module.def("yardsticks", [](const Array& relatives, const Codes& standings, Index stocks) {
    const Periods periods = periods_of(relatives, standings, stocks);
    Yardsticks found;
    {
      const py::gil_scoped_release release;
      found = yardsticks(periods);
    }
    py::list trades;
    for (const Trades& each : found.trades) {
      trades.append(py::make_tuple(to_array(each.turnover), to_array(each.growth)));
    }
    return py::make_tuple(trades, found.best_asset);
  });
  module.def("growths", [](const Array& weights, const Array& relatives) {
    require(weights.size() == relatives.size() && weights.shape(0) == relatives.shape(0),
            "the weights do not fit the relatives");
    return to_array(growths(table_of(weights), table_of(relatives)));
  });
  module.def("log_wealth", [](const Array& turnover, const Array& growth, double fee) {
    return to_array(trades_of(turnover, growth).log_wealth(fee));
  });
  module.def("break_even_fee", [](const Array& turnover, const Array& growth,
                                  const Array& rival_turnover, const Array& rival_growth) {
    return break_even_fee(trades_of(turnover, growth), trades_of(rival_turnover, rival_growth));
  });
  module.def("path_figures", [](const Array& log_wealth) {
    const auto [mean, deviation, drawdown] = path_figures(values_of(log_wealth));
    return py::make_tuple(mean, deviation, drawdown);
  });
}

}  // namespace

void bind_portfolio(py::module_ module) {
  module.def("log_optimal",
             [](const Array& relatives, bool semi_log, double tolerance, const Array& start) {
               const Table table = table_of(relatives);
               const Values first = values_of(start);
               const py::object nobody = py::none();
               const Watcher watcher = watcher_for(nobody);
               LogOptimal best;
               {
                 const py::gil_scoped_release release;
                 best = log_optimal(table, semi_log, tolerance, first, [&] { watcher(0); });
               }
               return py::make_tuple(to_array(best.weights), best.gap, best.growth, best.passes);
             });
  module.def("wander_like_prices",
             [](const Array& values) { return wander_like_prices(table_of(values)); });
  bind_model(module);
  bind_figures(module);
}

}  // namespace analogon::bindings
