// The Classifier.
#include <pybind11/stl.h>

#include "analogon/sequential/classifier.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {
namespace {

using GridFields = std::tuple<int, std::vector<Index>, std::vector<double>, bool, bool, Index>;

Classifier make_classifier(const std::vector<GridFields>& grids, std::optional<MixSettings> rule,
                           Index inputs, Index classes, Index max_history) {
  ClassifierSettings settings{{}, rule, inputs, classes, max_history};
  for (const auto& [family, windows, levels, growing, smooth, bits] : grids) {
    settings.grids.push_back(
        {static_cast<classify::Family>(family), windows, levels, growing, smooth, bits});
  }
  return Classifier(settings);
}

// With no `columns`, nothing is recorded.
py::tuple run_classifier(Classifier& model, const Array& labels, const Array& inputs,
                         const std::optional<std::vector<Index>>& columns,
                         const py::object& progress) {
  const Index rows = columns ? labels.size() : 0;
  const Index classes = columns ? std::ssize(*columns) : 0;
  Array predictions(rows);
  Array chances({rows, classes});
  Classifier::Results results{{predictions.mutable_data(), static_cast<std::size_t>(rows)},
                              {chances.mutable_data(), rows, classes}};
  if (columns) results.columns = *columns;
  require(std::ranges::all_of(results.columns, [&](Index c) { return 0 <= c && c < classes; }),
          "a column is out of range");
  {
    const py::gil_scoped_release released;
    std::fill_n(results.chances.data, rows * classes, 0);
    model.run(values_of(labels), table_of(inputs), results, watcher_for(progress));
  }
  return py::make_tuple(predictions, chances);
}

// The label and inputs of these rows; NaN for a row not kept.
Array recall_labelled(const Classifier& model, const ArrayOf<Index>& rows) {
  const History& history = model.history();
  Array records({static_cast<Index>(rows.size()), history.columns()});
  double* out = records.mutable_data();
  for (Index i = 0; i < rows.size(); ++i) {
    for (Index c = 0; c < history.columns(); ++c) *out++ = history.at(c, rows.data()[i]);
  }
  return records;
}

py::tuple explain_label(Classifier& model, const Array& inputs) {
  const classify::Explanation why = model.explain(values_of(inputs));
  return py::make_tuple(why.names, to_array(why.weights), to_array(why.chances), why.teams,
                        why.exponents, why.matcher, why.precedents.window,
                        to_array(why.precedents.rows));
}

}  // namespace

void bind_classify(py::module_ module) {
  module.attr("LARGEST_INPUT") = classify::Stream::kLargestInput;
  py::class_<Classifier> classifier(module, "Classifier");
  classifier.def(py::init(&make_classifier))
      .def_property_readonly("rows", &Classifier::rows)
      .def_property_readonly("first_row",
                             [](const Classifier& model) { return model.history().first(); })
      .def_property_readonly("classes", &Classifier::classes)
      .def_property_readonly("most_classes", &Classifier::most_classes)
      .def("predict",
           [](Classifier& model, const Array& inputs) { return model.predict(values_of(inputs)); })
      .def("chances", [](const Classifier& model) { return to_array(model.chances()); })
      .def("update", [](Classifier& model, double label, const Array& inputs,
                        Index absent) { model.update(label, values_of(inputs), absent); })
      .def("after_gap",
           [](Classifier copy, Index absent) {
             copy.skip(absent);
             return copy;
           })
      .def("run", &run_classifier)
      .def("recall", &recall_labelled)
      .def("explain", &explain_label);
  def_state(classifier);
}

}  // namespace analogon::bindings
