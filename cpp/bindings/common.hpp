// Conversions that the bindings of every area share.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "analogon/support/archive.hpp"
#include "analogon/support/driver.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::bindings {

namespace py = pybind11;

template <class T>
using ArrayOf = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Array = ArrayOf<double>;

// Views of an array, which must outlive them. They throw if it has other dimensions.
Values values_of(const Array& array);
Table table_of(const Array& array);

// A NumPy copy of any contiguous container.
template <class Container>
auto to_array(const Container& values) {
  using Element = std::remove_cvref_t<decltype(*std::data(values))>;
  return ArrayOf<Element>(std::ssize(values), std::data(values));
}

// Releases the GIL while it lives. Use it in place of pybind11's, which aborts the process if
// Python exits while a daemon thread computes.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* thread_;
};

// Holds the GIL while it lives, within a WithoutGil.
class WithGil {
 public:
  WithGil();
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil();

 private:
  PyGILState_STATE before_;
};

// Runs once Python has ended, and before the process frees the constants and the BLAS buffers that
// a daemon thread may be using. It waits at most a second for those threads to come to rest.
void await_daemon_threads();

// A watcher for a run that has released the GIL. It raises KeyboardInterrupt on Ctrl-C, and calls
// `progress`, which must outlive it, with the rows done unless it is None.
Watcher watcher_for(const py::object& progress);

py::dict to_dict(State state);  // the arrays take over its memory
State to_state(const py::dict& arrays);

// What the base of the sequential models in Python asks of a core. Call `restore` on a new object
// only, and discard it if that throws.
template <class Model>
void def_sequential(py::class_<Model>& model_class) {
  model_class.attr("ALGORITHM") = Model::kAlgorithm;
  model_class.def_property_readonly("rows", [](const Model& model) { return model.kept().end; });
  model_class.def_property_readonly("first_row",
                                    [](const Model& model) { return model.kept().first; });
  model_class.def_property_readonly("timeline", &Model::timeline);
  model_class.def("state", [](Model& model) {
    State state;
    model.serialize(Archive::writing(state));
    return to_dict(std::move(state));
  });
  model_class.def("restore", [](Model& model, const py::dict& arrays) {
    const State state = to_state(arrays);
    const WithoutGil released;  // relearning takes as long as a fit
    model.serialize(Archive::reading(state));
  });
}

}  // namespace analogon::bindings
