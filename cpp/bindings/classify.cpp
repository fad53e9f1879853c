// The Classifier.
#include <pybind11/stl.h>

#include <map>

#include "analogon/classify/classifier.hpp"
#include "bindings/live.hpp"
#include "bindings/rows.hpp"

namespace analogon::bindings {
namespace {

using GridFields =
    std::tuple<std::string, std::vector<Index>, std::vector<double>, bool, bool, Index>;

Classifier make_classifier(const std::vector<GridFields>& grids, std::optional<MixSettings> rule,
                           Index inputs, Index classes, Index max_history, bool sparse) {
  using classify::Family;
  static const std::map<std::string_view, Family> kFamilies{
      {"contexts", Family::contexts},      {"cells", Family::cells},
      {"cycles", Family::cycles},          {"logistic", Family::logistic},
      {"neighbors", Family::neighbors},    {"partition", Family::partition},
      {"kernel", Family::kernel},          {"nearest", Family::nearest},
      {"correlation", Family::correlation}};
  ClassifierSettings settings{{}, rule, inputs, classes, max_history, sparse};
  for (const auto& [family, windows, levels, growing, smooth, most_inputs] : grids) {
    settings.grids.push_back({kFamilies.at(family), windows, levels, growing, smooth, most_inputs});
  }
  return Classifier(settings);
}

// `numbers` is a dict of each known label's class, and `labels` the list of those labels.
class ClassifierShortcut final : public Shortcut {
 public:
  ClassifierShortcut(const py::object& core, py::object names, py::dict numbers, py::list labels)
      : Shortcut(core, std::move(names)),
        model_(core.cast<Classifier*>()),
        numbers_(std::move(numbers)),
        labels_(std::move(labels)) {}

  std::optional<double> outcome(py::handle y) const override {
    double number = 0;
    const bool known = read_cell(PyDict_GetItemWithError(numbers_.ptr(), y.ptr()), number);
    if (!known) PyErr_Clear();
    return known ? std::optional(number) : std::nullopt;
  }
  py::object predict(Values row) override {
    const Index number = model_->predict(row);
    return number < 0 ? py::none() : py::object(labels_[number]);
  }
  void update(double outcome, Values row) override { model_->update(outcome, row, 0); }

 private:
  Classifier* model_;
  py::dict numbers_;
  py::list labels_;
};

// Row i has the bag numbered places[i], or none. With no `columns`, nothing is recorded.
py::tuple run_classifier(Classifier& model, const Array& labels, const Array& inputs,
                         const Bags& bags, const ArrayOf<Index>& places, Index delay,
                         const std::optional<std::vector<Index>>& columns,
                         const py::object& progress) {
  std::vector<Bag> listed(places.size());
  for (std::size_t i = 0; i < listed.size(); ++i) listed[i] = bags[places.data()[i]];
  const Index rows = columns ? labels.size() : 0;
  const Index classes = columns ? std::ssize(*columns) : 0;
  Array predictions(rows);
  Array probabilities({rows, classes});
  Classifier::Results results{{predictions.mutable_data(), static_cast<std::size_t>(rows)},
                              {probabilities.mutable_data(), rows, classes}};
  if (columns) results.columns = *columns;
  require(std::ranges::all_of(results.columns, [&](Index c) { return 0 <= c && c < classes; }),
          "a column is out of range");
  {
    const WithoutGil released;
    std::fill_n(results.probabilities.data, rows * classes, 0);
    model.run({values_of(labels), table_of(inputs), listed, delay}, results, watcher_for(progress));
  }
  return py::make_tuple(predictions, probabilities);
}

// The label, the inputs and the bag's fingerprint of these rows; NaN for a row not kept.
Array recall_labelled(const Classifier& model, const ArrayOf<Index>& rows) {
  const Index inputs = model.settings().inputs;
  Array records({static_cast<Index>(rows.size()), inputs + 2});
  double* out = records.mutable_data();
  for (const Index row : std::span(rows.data(), rows.size())) {
    *out++ = model.label(row);
    for (Index j = 0; j < inputs; ++j) *out++ = model.input(row, j);
    *out++ = fingerprint(model.bag(row));
  }
  return records;
}

// A class that has been given but is still held back has the probability 0.
Array probabilities_of(const Classifier& model) {
  Array probabilities(model.classes_given());
  double* out = probabilities.mutable_data();
  std::fill(std::ranges::copy(model.probabilities(), out).out, out + probabilities.size(), 0);
  return probabilities;
}

py::tuple explain_label(Classifier& model, const Array& inputs, const Bags* bags) {
  const Bag bag = first_bag(bags);
  const classify::Explanation why = model.explain(values_of(inputs), bag);
  py::dict tokens;
  for (std::size_t i = 0; i < why.drivers.tokens.size(); ++i) {
    tokens[py::int_(bag[i].key)] = why.drivers.tokens[i];
  }
  return py::make_tuple(why.names, to_array(why.weights), to_array(why.probabilities), why.teams,
                        why.exponents, why.matcher, why.precedents.window,
                        to_array(why.precedents.rows()), why.drivers.inputs, tokens,
                        to_array(why.drivers.rows));
}

Classifier regrouped(const Classifier& model, const std::vector<Index>& before,
                     const std::vector<Index>& after, bool sparse) {
  ClassifierSettings settings = model.settings();
  require(std::ssize(before) == settings.inputs, "the keys do not fit the columns");
  settings.inputs = std::ssize(after);
  settings.sparse = sparse;
  return model.relearnt(settings, {before, after});
}

}  // namespace

void bind_classify(py::module_ module) {
  bind_rows(module);
  module.attr("LARGEST_INPUT") = classify::Stream::kLargestInput;
  module.attr("MAX_CLASSES") = Classifier::kMostClasses;
  module.attr("MAX_SEASONS") = classify::CycleExpert::kMostGiven;
  module.attr("LONGEST_SEASON") = classify::CycleExpert::kLongest;
  py::class_<Classifier> classifier(module, "Classifier");
  classifier.def(py::init(&make_classifier))
      .def_property_readonly("classes", &Classifier::classes_given)
      .def_property_readonly("most_classes", &Classifier::most_classes)
      .def("seasons", &Classifier::seasons)
      .def("predict",
           [](Classifier& model, py::handle x, py::handle names) {
             const auto row = plain_row(x, names);
             return row ? std::optional(model.predict(*row)) : std::nullopt;
           })
      .def("open_shortcut",
           [](const py::object& core, py::handle lock, py::object names, py::dict numbers,
              py::list labels) {
             open_shortcut(
                 lock, std::make_shared<ClassifierShortcut>(core, std::move(names),
                                                            std::move(numbers), std::move(labels)));
           })
      .def("predict_sparse",
           [](Classifier& model, const std::vector<double>& inputs, const Bags* bags) {
             return model.predict(inputs, first_bag(bags));
           })
      .def("probabilities", &probabilities_of)
      .def("update_sparse",
           [](Classifier& model, double label, const std::vector<double>& inputs, const Bags* bags,
              Index delay,
              Index absent) { model.update(label, inputs, absent, first_bag(bags), delay); })
      .def("settle", &Classifier::settle)
      .def("check_delay", &Classifier::check_delay)
      .def("regrouped", &regrouped)
      .def("update",
           [](Classifier& model, double label, py::handle x, py::handle names, Index absent) {
             const auto row = plain_row(x, names);
             if (row) model.update(label, *row, absent);
             return row.has_value();
           })
      .def("after_gap",
           [](Classifier copy, Index absent) {
             copy.skip(absent);
             return copy;
           })
      .def("run", &run_classifier)
      .def("recall", &recall_labelled)
      .def("explain", &explain_label);
  def_sequential(classifier);
}

}  // namespace analogon::bindings
