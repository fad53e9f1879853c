#include "bindings/rows.hpp"

#include <pybind11/stl.h>

#include <cmath>

#include "analogon/regress/regressor.hpp"
#include "analogon/support/random.hpp"

namespace analogon::bindings {
namespace {

// Python's own hash differs from process to process. This one is saved, and so must never change:
// FNV-1a of a string's UTF-8, of a tuple's parts, or of the repr of anything else.
std::uint64_t hash_of(const py::handle& name) {
  constexpr std::uint64_t kPrime = 0x100000001b3U;
  std::uint64_t bits = 0xcbf29ce484222325U;
  if (PyUnicode_Check(name.ptr()) != 0) {
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(name.ptr(), &size);
    if (text == nullptr) {  // a lone surrogate
      PyErr_Clear();
      return hash_of(py::repr(name));
    }
    for (Py_ssize_t i = 0; i < size; ++i)
      bits = (bits ^ static_cast<unsigned char>(text[i])) * kPrime;
  } else if (PyTuple_Check(name.ptr()) != 0) {
    for (const py::handle part : name) bits = (bits ^ hash_of(part)) * kPrime;
  } else if (py::hasattr(name, "dtype")) {  // a NumPy scalar
    return hash_of(name.attr("item")());
  } else {
    // Equal numbers are one name, as they are one key of a dict.
    double number = 0;
    const bool small = read_cell(name.ptr(), number) && std::abs(number) < 0x1p53;
    bits = ~hash_of(small ? py::repr(py::float_(number)) : py::repr(name));
  }
  return Random::scramble(bits);
}

Index key_of(const py::handle& name) { return static_cast<Index>(hash_of(name)); }

// False, and nothing is added, unless every value is a plain number that is not too large.
bool append_bag(Bags& bags, const py::dict& features) {
  thread_local std::vector<Token> tokens;
  tokens.clear();
  for (const auto [name, cell] : features) {
    double value = 0;
    if (!read_cell(cell.ptr(), value) || std::abs(value) > Token::kLargest) return false;
    tokens.push_back({key_of(name), value});
  }
  make_bag(tokens);
  bags.append(tokens);
  return true;
}

Array fingerprints_of(const Bags& bags) {
  Array prints(bags.end());
  for (Index row = 0; row < bags.end(); ++row) prints.mutable_data()[row] = fingerprint(bags[row]);
  return prints;
}

void bind_regressor(const py::module_& module) {
  using Inputs = const std::vector<double>&;
  py::class_<RowRegressor>(module, "RowRegressor")
      .def(py::init<Index, Index>())
      .def_property_readonly("rows", &RowRegressor::rows)
      .def("check", [](const RowRegressor& model, double outcome,
                       Inputs inputs) { model.check(outcome, inputs); })
      .def("predict", [](RowRegressor& model, Inputs inputs,
                         const Bags* bags) { return model.predict(inputs, first_bag(bags)); })
      .def("update", [](RowRegressor& model, double outcome, Inputs inputs,
                        const Bags* bags) { model.update(outcome, inputs, first_bag(bags)); })
      .def("regrouped", &RowRegressor::regrouped)
      .def("state",
           [](RowRegressor& model) {
             State state;
             model.serialize(Archive::writing(state));
             return to_dict(state);
           })
      .def("restore", [](RowRegressor& model, const py::dict& arrays) {
        const State state = to_state(arrays);
        model.serialize(Archive::reading(state));
      });
}

}  // namespace

bool read_cell(PyObject* cell, double& out) {
  if (cell == nullptr) return false;
  if (PyFloat_Check(cell) != 0) {
    out = PyFloat_AS_DOUBLE(cell);
    return true;
  }
  int overflow = 1;
  if (PyLong_Check(cell) != 0)
    out = static_cast<double>(PyLong_AsLongLongAndOverflow(cell, &overflow));
  return overflow == 0;
}

void bind_rows(py::module_ module) {
  module.def("key_of", &key_of);
  py::class_<Bags>(module, "Bags")
      .def(py::init([] { return Bags(); }))
      .def("append", &append_bag)
      .def("fingerprints", &fingerprints_of);
  bind_regressor(module);
}

}  // namespace analogon::bindings
