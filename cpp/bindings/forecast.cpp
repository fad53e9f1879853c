// The Forecaster.
#include <pybind11/stl.h>

#include "analogon/forecast/forecaster.hpp"
#include "analogon/forecast/limits.hpp"
#include "analogon/support/errors.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {
namespace {

// Written in place, so never converted.
using Output = py::array_t<double, py::array::c_style>;

TableView<double> view_of(Output& table) {
  require(table.ndim() == 2, "expected an array of 2 dimensions, got ", table.ndim());
  return {table.mutable_data(), table.shape(0), table.shape(1)};
}

Family family_named(std::string_view name) {
  constexpr std::array kNames{"Smoothing", "Linear", "Correction", "Analogue",   "SamePhase",
                              "Partition", "Kernel", "Nearest",    "Correlation"};
  const auto* const found = std::ranges::find(kNames, name);
  require(found != kNames.end(), "a Forecaster has no experts of the family ", name);
  return static_cast<Family>(found - kNames.begin());
}

py::tuple forecast(Forecaster& model, const Array& inputs) {
  const Table table = table_of(inputs);
  Output means(table.rows);
  Output quantiles({table.rows, std::ssize(model.settings().quantiles)});
  model.forecast(table, {means.mutable_data(), static_cast<std::size_t>(table.rows)},
                 view_of(quantiles));
  return py::make_tuple(means, quantiles);
}

void run(Forecaster& model, const Array& outcomes, const Array& inputs, Output means,
         Output quantiles, const py::object& progress) {
  const TableView<double> mean_rows = view_of(means);
  const TableView<double> quantile_rows = view_of(quantiles);
  const py::gil_scoped_release released;
  model.run(values_of(outcomes), table_of(inputs), mean_rows, quantile_rows, watcher_for(progress));
}

// The outcome and inputs of these rows as they were given; NaN for a row not kept.
Output recall(const Forecaster& model, const ArrayOf<Index>& rows) {
  Output records({static_cast<Index>(rows.size()), model.given().columns()});
  for (Index i = 0; i < rows.size(); ++i)
    model.given().copy_row(rows.data()[i], view_of(records).row(i));
  return records;
}

py::tuple explain(Forecaster& model, const Array& inputs) {
  const ForecastExplanation why = model.explain(values_of(inputs));
  std::vector<Index> rows;
  std::vector<double> weights;
  for (const Match& match : why.precedents.matches) {
    rows.push_back(match.row);
    weights.push_back(match.weight);
  }
  return py::make_tuple(why.prediction, why.names, to_array(why.forecasts), to_array(why.weights),
                        why.matcher, why.precedents.window, to_array(rows), to_array(weights));
}

}  // namespace

void bind_forecast(py::module_ module) {
  module.attr("LARGEST_VALUE") = kLargestValue;
  module.attr("MAX_HORIZON") = kMostHorizon;
  module.attr("MAX_SEASON") = kLongestSeason;
  module.attr("MAX_SEASONS") = kMostSeasons;

  py::class_<GridSettings>(module, "Grid")
      .def(py::init([](const std::string& family, std::vector<Index> windows,
                       std::vector<double> levels, double forgetting, bool smooth, bool relative,
                       Index candidates) {
        return GridSettings{family_named(family),
                            std::move(windows),
                            std::move(levels),
                            forgetting,
                            smooth,
                            relative,
                            candidates};
      }));

  py::class_<Forecaster> forecaster(module, "Forecaster");
  forecaster
      .def(py::init([](std::vector<GridSettings> grids, std::optional<MixSettings> rule,
                       std::vector<Index> seasons, Index horizon, std::vector<double> quantiles,
                       std::vector<bool> past_only, Index max_history, bool calendar_seasons) {
        return std::make_unique<Forecaster>(ForecastSettings{
            std::move(grids), rule, std::move(seasons), horizon, std::move(quantiles),
            std::move(past_only), max_history, calendar_seasons});
      }))
      .def_property_readonly("past_only",
                             [](const Forecaster& model) { return model.settings().past_only; })
      .def("seasons", &Forecaster::seasons)
      .def("predict_plain", [](Forecaster& model) { return model.predict(); })
      .def("predict",
           [](Forecaster& model, const Array& inputs) { return model.predict(values_of(inputs)); })
      .def("update_plain", [](Forecaster& model, double outcome) { model.update(outcome); })
      .def("update", [](Forecaster& model, double outcome,
                        const Array& inputs) { model.update(outcome, values_of(inputs)); })
      .def("check", [](const Forecaster& model, double outcome,
                       const Array& inputs) { model.check(outcome, values_of(inputs)); })
      .def("forecast", &forecast)
      .def("run", &run, py::arg(), py::arg(), py::arg().noconvert(), py::arg().noconvert(),
           py::arg())
      .def("recall", &recall)
      .def("explain", &explain);
  def_sequential(forecaster);
}

}  // namespace analogon::bindings
