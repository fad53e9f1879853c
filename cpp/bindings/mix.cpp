// The settings of a rule and a loss, which every sequential model takes, and the Combiner.
#include <pybind11/stl.h>

#include <string>

#include "analogon/combine/combiner.hpp"
#include "analogon/combine/panel_run.hpp"
#include "analogon/support/errors.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {
namespace {

using Integers = ArrayOf<Index>;

Table rows_of(const Array& outcomes, const Array& forecasts) {
  const Table table = table_of(forecasts);
  require(std::ssize(values_of(outcomes)) == table.rows, "y and forecasts differ in length");
  return table;
}

TableView<double> view_of(Array& table) {
  return {table.mutable_data(), table.shape(0), table.shape(1)};
}

Array losses(const MixSettings& settings, const Array& outcomes, const Array& forecasts) {
  const Table table = rows_of(outcomes, forecasts);
  Array found({table.rows, table.columns});
  for (Index row = 0; row < table.rows; ++row) {
    settings.loss.each(table.row(row), outcomes.data()[row], view_of(found).row(row));
  }
  return found;
}

py::object first_fault(const Combiner& model, const Array& outcomes, const Array& forecasts) {
  const Table table = rows_of(outcomes, forecasts);
  for (Index row = 0; row < table.rows; ++row) {
    if (const auto fault = model.aggregator().fault(outcomes.data()[row], table.row(row))) {
      return py::make_tuple(row, fault->column, fault->advice);
    }
  }
  return py::none();
}

void run_batch(Combiner& model, const Combiner::Batch& batch, TableView<double> predictions,
               TableView<double> weights, const py::object& progress) {
  const WithoutGil released;
  model.run(batch, predictions, weights, watcher_for(progress));
}

Array predictions_of(Combiner& model, const Array& outcomes, const Array& forecasts, Index delay,
                     bool dated, const py::object& progress) {
  const Table table = rows_of(outcomes, forecasts);
  Array predictions({table.rows, model.aggregator().parts()});
  run_batch(model, {values_of(outcomes), table, delay, dated}, view_of(predictions), {}, progress);
  return predictions;
}

// The weights that a run would use. The model does not change.
Array weights_of(const Combiner& model, const Array& outcomes, const Array& forecasts,
                 Index delay) {
  const Table table = rows_of(outcomes, forecasts);
  Array weights({table.rows, model.aggregator().weights()});
  Combiner copy = model.without_log();
  run_batch(copy, {values_of(outcomes), table, delay}, {}, view_of(weights), py::none());
  return weights;
}

// The predictions and weights of a panel whose series all start from this model's weights.
py::tuple run_panel(const Combiner& model, const Array& outcomes, const Array& forecasts,
                    const Integers& series, const Integers& issued, const Integers& known,
                    bool pooled) {
  const auto span_of = [](const Integers& column) {
    return std::span(column.data(), static_cast<std::size_t>(column.size()));
  };
  const OutsideForecasts panel{values_of(outcomes), rows_of(outcomes, forecasts), span_of(series),
                               span_of(issued), span_of(known)};
  Array predictions({panel.forecasts.rows, model.aggregator().parts()});
  Array weights({panel.forecasts.rows, model.aggregator().weights()});
  const TableView<double> predicted = view_of(predictions), weighed = view_of(weights);
  const py::object no_progress = py::none();
  {
    const WithoutGil released;
    combine_panel(model.aggregator(), panel, pooled, predicted, weighed, watcher_for(no_progress));
  }
  return py::make_tuple(predictions, weights);
}

// The outcome and forecasts of each period, NaN if it is not logged, and whether it is.
py::tuple recall_periods(Combiner& model, const Integers& rows, const Integers& instants) {
  require(rows.size() == instants.size(), "rows and instants differ in length");
  Array records({static_cast<Index>(rows.size()), model.aggregator().columns() + 1});
  ArrayOf<bool> logged(rows.size());
  for (Index i = 0; i < rows.size(); ++i) {
    const Values record = model.recall(rows.data()[i], instants.data()[i]);
    std::ranges::fill(view_of(records).row(i), kMissing);
    std::ranges::copy(record, view_of(records).row(i).begin());
    logged.mutable_data()[i] = !record.empty();
  }
  return py::make_tuple(records, logged);
}

void bind_combiner(const py::module_& module) {
  py::class_<Combiner> combiner(module, "Combiner");
  combiner
      .def(py::init([](const MixSettings& settings, const Array& prior, Index max_history,
                       const std::vector<double>& levels, Index classes) {
        return Combiner(settings, values_of(prior), max_history, {levels, classes});
      }))
      .def("first_fault", &first_fault)
      .def("predict",
           [](Combiner& model, const Array& row) { return model.predict(values_of(row))[0]; })
      .def(
          "predict_parts",
          [](Combiner& model, const Array& row) { return to_array(model.predict(values_of(row))); })
      .def("weights", [](const Combiner& model) { return to_array(model.weights()); })
      .def("update", [](Combiner& model, double outcome, const Array& row, Index absent,
                        bool dated) { model.update(outcome, values_of(row), absent, dated); })
      .def("run", &predictions_of)
      .def("run_weights", &weights_of)
      .def("run_panel", &run_panel)
      .def("without_log", &Combiner::without_log)
      .def("recall", &recall_periods)
      .def("settle",
           [](Combiner& model, Index row, Index instant, double outcome, const Array& forecasts,
              Index delay) { model.settle(row, instant, outcome, values_of(forecasts), delay); });
  def_sequential(combiner);
}

}  // namespace

void bind_mix(py::module_ module) {
  py::class_<MixSettings>(module, "MixSettings")
      .def(py::init([](const std::string& rule, const std::string& loss, double quantile,
                       double rate, double bound, double share, double discount, double penalty,
                       Index horizon, std::uint64_t seed, bool gradient, bool guard) {
             const MixSettings settings{rule_named(rule),
                                        {loss_named(loss), quantile},
                                        rate,
                                        bound,
                                        share,
                                        discount,
                                        penalty,
                                        horizon,
                                        seed,
                                        gradient,
                                        guard};
             settings.check();
             return settings;
           }),
           py::arg("rule"), py::arg("loss") = "squared", py::arg("quantile") = 0.5,
           py::arg("rate") = 0.0, py::arg("bound") = 0.0, py::arg("share") = 0.0,
           py::arg("discount") = 1.0, py::arg("penalty") = 1.0, py::arg("horizon") = 0,
           py::arg("seed") = 0, py::arg("gradient") = true, py::arg("guard") = true);
  module.def("losses", &losses);
  bind_combiner(module);
}

}  // namespace analogon::bindings
