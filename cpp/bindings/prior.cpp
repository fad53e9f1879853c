// The prior's network, for the training command and for the tests.
#include <pybind11/stl.h>

#include "analogon/forecast/prior/batch.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/support/parallel.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {
namespace {

using Parameters = ArrayOf<float>;

// One simulated series, from which examples are cut.
struct Simulated {
  std::vector<double> outcomes;
  std::vector<double> effects;
  bool multiplies;
  std::vector<double> seasons;
  std::vector<Index> month_starts;
  Index week;
};

// An example is a row of integers: its series, the first row of its past and the end of that past,
// whether it uses the nearest windows, and then the steps to forecast.
class Examples {
 public:
  static constexpr Index kSteps = 4;  // the place of the first

  explicit Examples(Index count) : series_(count) {}

  void set(Index place, const Array& outcomes, const Array& effects, bool multiplies,
           std::vector<double> seasons, std::vector<Index> month_starts, Index week) {
    const Values y = values_of(outcomes), effect = values_of(effects);
    require(effect.empty() || effect.size() == y.size(), "effects and outcomes differ in length");
    series_.at(place) = {{y.begin(), y.end()}, {effect.begin(), effect.end()}, multiplies,
                         std::move(seasons),   std::move(month_starts),        week};
  }

  // Adds an example to a batch, and its outcomes to `outcomes`.
  void add(std::span<const Index> example, prior::Batch& batch,
           std::vector<double>& outcomes) const {
    const Simulated& series = series_.at(example[0]);
    const Index end = example[2];
    const Index rows = prior::context_rows(series.seasons, end - example[1]);
    std::vector<prior::Target> targets;
    for (const Index ahead : example.subspan(kSteps)) {
      outcomes.push_back(series.outcomes.at(end - 1 + ahead));
      targets.push_back({ahead, series.effects.empty() ? 0 : series.effects[end - 1 + ahead]});
    }
    require(0 < rows && rows <= end, "an example needs a past");
    const Values past = Values(series.outcomes).subspan(end - rows, rows);
    if (std::ranges::all_of(past, [](double y) { return std::isnan(y); })) {
      // A constant 0 has no scale, so it teaches nothing.
      return batch.add({std::array{0.0}}, targets);
    }
    std::vector<Index> month_starts = series.month_starts;
    for (Index& start : month_starts) start -= end - rows;
    const Values effects =
        series.effects.empty() ? Values{} : Values(series.effects).subspan(end - rows, rows);
    batch.add({past, effects, series.multiplies, series.seasons, month_starts, series.week},
              targets, {.windows = example[3] != 0});
  }

 private:
  std::vector<Simulated> series_;
};

TableView<const Index> examples_of(const ArrayOf<Index>& table, const Parameters& parameters) {
  require(table.ndim() == 2 && table.shape(1) > Examples::kSteps,
          "examples need a row each, with steps");
  require(parameters.size() == prior::network().size(), "the network has ", prior::network().size(),
          " parameters");
  return {table.data(), table.shape(0), table.shape(1)};
}

// The gradient of the summed loss, and each target's loss. The examples are dealt into a fixed
// number of parts, so the result does not depend on the threads.
py::tuple gradient(const Examples& examples, const Parameters& given, const ArrayOf<Index>& table,
                   int threads) {
  constexpr Index kParts = 2;
  constexpr Index kChunk = 32;  // examples, whose activations stay in the cache
  const TableView<const Index> rows = examples_of(table, given);
  const Index steps = rows.columns - Examples::kSteps;
  Array losses({rows.rows, steps});
  const std::span<double> all_losses(losses.mutable_data(), losses.size());
  std::array<Singles, kParts> gradients;
  {
    const WithoutGil released;
    const Singles parameters(given.data(), given.data() + given.size());
    parallel_for(kParts, threads, [&](Index part, int /*worker*/) {
      gradients[part].resize(parameters.size());
      prior::Batch batch;
      std::vector<double> outcomes;
      for (Index first = part * kChunk; first < rows.rows; first += kParts * kChunk) {
        batch.clear();
        outcomes.clear();
        for (Index i = first; i < std::min(first + kChunk, rows.rows); ++i)
          examples.add(rows.row(i), batch, outcomes);
        batch.forward({parameters.data()});
        batch.backward({parameters.data()}, outcomes, 0, gradients[part].data(),
                       all_losses.subspan(first * steps, outcomes.size()));
      }
    });
    std::ranges::transform(gradients[0], gradients[1], gradients[0].begin(), std::plus{});
  }
  return py::make_tuple(to_array(gradients[0]), losses);
}

// What the network read and wrote, as flat arrays.
py::dict inspect(const Examples& examples, const Parameters& parameters,
                 const ArrayOf<Index>& table) {
  const TableView<const Index> rows = examples_of(table, parameters);
  prior::Batch batch;
  std::vector<double> outcomes, frames, forecasts;
  for (Index i = 0; i < rows.rows; ++i) examples.add(rows.row(i), batch, outcomes);
  batch.forward({parameters.data()});
  for (Index target = 0; target < batch.size(); ++target) {
    const prior::Frame& frame = batch.frame(target);
    frames.insert(frames.end(), {frame.origin, frame.unit, frame.floor});
    const prior::Distribution forecast = batch.forecast(target);
    forecasts.push_back(forecast.mean);
    forecasts.insert(forecasts.end(), forecast.knots.begin(), forecast.knots.end());
  }
  using py::literals::operator""_a;
  return py::dict("summaries"_a = to_array(batch.pass().summaries),
                  "features"_a = to_array(batch.pass().features),
                  "candidates"_a = to_array(batch.candidates()),
                  "outputs"_a = to_array(batch.pass().outputs()), "frames"_a = to_array(frames),
                  "outcomes"_a = to_array(outcomes), "forecasts"_a = to_array(forecasts));
}

}  // namespace

void bind_prior(py::module_ module) {
  py::list layers;
  for (Index i = 0; i < Network::kLayers; ++i) {
    layers.append(
        py::make_tuple(prior::network().layer(i).outputs, prior::network().layer(i).inputs));
  }
  module.attr("LAYERS") = layers;
  module.attr("LEVELS") = prior::kLevels;
  py::class_<Examples>(module, "Examples")
      .def(py::init<Index>())
      .def("set", &Examples::set)
      .def("gradient", &gradient)
      .def("inspect", &inspect);
}

}  // namespace analogon::bindings
