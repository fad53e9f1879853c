// The Forecaster.
#include "bindings/forecast.hpp"

#include <pybind11/stl.h>

#include <bit>

#include "analogon/forecast/limits.hpp"
#include "analogon/forecast/paths.hpp"
#include "analogon/support/errors.hpp"
#include "bindings/live.hpp"
#include "bindings/rows.hpp"

namespace analogon::bindings {
namespace {

// Written in place, so never converted.
using Output = py::array_t<double, py::array::c_style>;

TableView<double> view_of(Output& table) {
  require(table.ndim() == 2, "expected an array of 2 dimensions, got ", table.ndim());
  return {table.mutable_data(), table.shape(0), table.shape(1)};
}

std::span<double> span_of(Output& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

py::tuple forecast(Forecaster& model, const Array& inputs) {
  const Table table = table_of(inputs);
  Output means(table.rows);
  Output quantiles({table.rows, std::ssize(model.settings().quantiles)});
  const std::vector<prior::Distribution> steps =
      model.forecast(table, span_of(means), view_of(quantiles));
  Output distributions({static_cast<Index>(steps.size()), kDistributionSize});
  for (Index h = 0; h < std::ssize(steps); ++h) write_row(steps[h], view_of(distributions).row(h));
  return py::make_tuple(means, quantiles, distributions);
}

Output sample(const Array& distributions, Index count, std::uint64_t seed) {
  const std::vector<prior::Distribution> steps = distributions_of(table_of(distributions));
  Output paths({count, static_cast<Index>(steps.size())});
  const TableView<double> rows = view_of(paths);
  {
    const WithoutGil released;
    sample_paths(steps, seed, rows);
  }
  return paths;
}

Output total(const Array& distributions, const Array& levels) {
  const Values given = values_of(levels);
  require(std::ranges::all_of(given, [](double level) { return 0 < level && level < 1; }),
          "levels must lie between 0 and 1");
  Output quantiles(levels.size());
  total_quantiles(distributions_of(table_of(distributions)), given, span_of(quantiles));
  return quantiles;
}

Output surprises(const Backtest& run) {
  Output probabilities(run.rows());
  const std::span<double> out = span_of(probabilities);
  const py::object no_progress = py::none();
  {
    const WithoutGil released;
    run.surprises(out, watcher_for(no_progress));
  }
  return probabilities;
}

void run(Forecaster& model, const Array& outcomes, const Array& inputs, Output means,
         Output quantiles, const py::object& progress) {
  const TableView<double> mean_rows = view_of(means);
  const TableView<double> quantile_rows = view_of(quantiles);
  const WithoutGil released;
  model.run(values_of(outcomes), table_of(inputs), mean_rows, quantile_rows, watcher_for(progress));
}

void fit_rows(Forecaster& model, const Array& outcomes, const Array& inputs,
              const py::object& progress) {
  const WithoutGil released;
  model.fit(values_of(outcomes), table_of(inputs), watcher_for(progress));
}

Backtest run_lazily(Forecaster& model, const Array& outcomes, const Array& inputs,
                    const py::object& progress) {
  const WithoutGil released;
  return model.run(values_of(outcomes), table_of(inputs), watcher_for(progress));
}

py::tuple forecasts(const Backtest& run, Index first_step, Index steps, bool with_quantiles) {
  require(0 < steps && steps <= run.settings().horizon, "steps must be within the horizon");
  Output means({run.rows(), steps});
  Output quantiles({run.rows(), with_quantiles ? steps * std::ssize(run.settings().quantiles) : 0});
  const TableView<double> mean_rows = view_of(means);
  const TableView<double> quantile_rows = view_of(quantiles);
  const py::object no_progress = py::none();
  {
    const WithoutGil released;
    run.forecasts(first_step, mean_rows, quantile_rows, watcher_for(no_progress));
  }
  return py::make_tuple(means, quantiles);
}

// Each row of `times` is an instant, its local reading and its row.
std::unique_ptr<Forecaster> revised(const Forecaster& model, const Array& records,
                                    const ArrayOf<Index>& times, std::vector<Index> categories) {
  require(times.ndim() == 2 && times.shape(1) == 3, "times needs three columns");
  std::vector<DatedRow> dated;
  dated.reserve(times.shape(0));
  for (Index i = 0; i < times.shape(0); ++i) {
    dated.push_back({{times.at(i, 0), times.at(i, 1)}, times.at(i, 2)});
  }
  const py::object no_progress = py::none();
  const WithoutGil released;
  return std::make_unique<Forecaster>(
      model.revised(table_of(records), dated, std::move(categories), watcher_for(no_progress)));
}

class ForecasterShortcut final : public Shortcut {
 public:
  ForecasterShortcut(const py::object& core, py::object names)
      : Shortcut(core, std::move(names)), model_(core.cast<Forecaster*>()) {}

  std::optional<double> outcome(py::handle y) const override {
    double number = 0;
    return read_cell(y.ptr(), number) ? std::optional(number) : std::nullopt;
  }
  py::object predict(Values row) override { return py::float_(model_->predict(row)); }
  void update(double outcome, Values row) override { model_->update(outcome, row); }

 private:
  Forecaster* model_;
};

}  // namespace

void write_row(const prior::Distribution& distribution, std::span<double> row) {
  std::ranges::copy(std::bit_cast<DistributionRow>(distribution), row.begin());
}

std::vector<prior::Distribution> distributions_of(Table table) {
  require(table.columns == kDistributionSize, "these are no distributions");
  std::vector<prior::Distribution> steps;
  for (Index h = 0; h < table.rows; ++h) {
    DistributionRow row{};
    std::ranges::copy(table.row(h), row.begin());
    steps.push_back(std::bit_cast<prior::Distribution>(row));
  }
  return steps;
}

std::vector<ClockChange> changes_of(const ClockPairs& pairs) {
  std::vector<ClockChange> changes;
  for (const auto& [local_time, by] : pairs) changes.push_back({local_time, by});
  return changes;
}

Array recall(const History& given, const ArrayOf<Index>& rows) {
  Output records({static_cast<Index>(rows.size()), given.columns()});
  for (Index i = 0; i < rows.size(); ++i) given.copy_row(rows.data()[i], view_of(records).row(i));
  return records;
}

py::tuple to_tuple(const ForecastExplanation& why) {
  std::vector<Index> rows;
  std::vector<double> weights;
  for (const Precedent& match : why.precedents.matches) {
    rows.push_back(match.row);
    weights.push_back(match.weight);
  }
  return py::make_tuple(why.prediction, why.names, to_array(why.forecasts), to_array(why.weights),
                        why.matcher, why.precedents.window, to_array(rows), to_array(weights),
                        py::make_tuple(why.parts.level, why.parts.trend, why.parts.season,
                                       why.parts.calendar, to_array(why.parts.inputs)));
}

void bind_forecast(py::module_ module) {
  module.attr("LARGEST_VALUE") = kLargestValue;
  module.attr("MAX_HORIZON") = kMostHorizon;
  module.attr("MAX_SEASON") = kLongestSeason;
  module.attr("MAX_SEASONS") = kMostSeasons;

  py::class_<GridSettings>(module, "Grid")
      .def(py::init<std::string, std::vector<Index>, std::vector<double>, double, bool, bool, Index,
                    bool, bool>());
  py::class_<Backtest>(module, "Backtest")
      .def("forecasts", &forecasts)
      .def("surprises", &surprises);
  module.def("sample", &sample);
  module.def("total", &total);
  py::list families;
  for (const Family* family : all_families()) families.append(family->name);
  module.attr("FAMILIES") = py::tuple(families);
  module.attr("MAX_CATEGORIES") = kMostCategories;

  py::class_<Forecaster> forecaster(module, "Forecaster");
  forecaster
      .def(py::init([](std::vector<GridSettings> grids, std::optional<MixSettings> rule,
                       std::vector<double> seasons, Index horizon, std::vector<double> quantiles,
                       std::vector<bool> past_only, Index max_history, bool calendar_seasons,
                       bool calendar_effects, std::vector<Index> categories, double low,
                       double high) {
        return std::make_unique<Forecaster>(ForecastSettings{std::move(grids),
                                                             rule,
                                                             std::move(seasons),
                                                             horizon,
                                                             std::move(quantiles),
                                                             std::move(past_only),
                                                             max_history,
                                                             calendar_seasons,
                                                             calendar_effects,
                                                             std::move(categories),
                                                             {low, high}});
      }))
      .def_property_readonly("past_only",
                             [](const Forecaster& model) { return model.settings().past_only; })
      .def("seasons", &Forecaster::seasons)
      .def("predict",
           [](Forecaster& model, const Array& inputs) { return model.predict(values_of(inputs)); })
      .def("update", [](Forecaster& model, double outcome,
                        const Array& inputs) { model.update(outcome, values_of(inputs)); })
      .def("open_shortcut",
           [](const py::object& core, py::handle lock, py::object names) {
             open_shortcut(lock, std::make_shared<ForecasterShortcut>(core, std::move(names)));
           })
      .def("check", [](const Forecaster& model, double outcome,
                       const Array& inputs) { model.check(outcome, values_of(inputs)); })
      .def("forecast", &forecast)
      .def("run", &run, py::arg(), py::arg(), py::arg().noconvert(), py::arg().noconvert(),
           py::arg())
      .def("fit", &fit_rows)
      .def("backtest", &run_lazily)
      .def_property_readonly("has_prior",
                             [](const Forecaster& model) { return model.settings().has_prior(); })
      .def("surprise",
           [](Forecaster& model, double outcome, const Array& inputs) {
             return model.surprise(outcome, values_of(inputs));
           })
      .def("outliers", [](const Forecaster& model) { return to_array(model.outliers()); })
      .def("expect",
           [](Forecaster& model, const ClockPairs& pairs) { model.expect(changes_of(pairs)); })
      .def("recall", [](const Forecaster& model,
                        const ArrayOf<Index>& rows) { return recall(model.given(), rows); })
      .def_property_readonly("first_held",
                             [](const Forecaster& model) { return model.given().first(); })
      .def("revised", &revised)
      .def("explain", [](Forecaster& model, const Array& inputs) {
        return to_tuple(model.explain(table_of(inputs)));
      });
  def_sequential(forecaster);
}

}  // namespace analogon::bindings
