#include "bindings/common.hpp"

#include "analogon/support/errors.hpp"

namespace analogon::bindings {
namespace {

template <class T>
std::vector<T> to_vector(const py::handle& object) {
  const auto array = object.cast<ArrayOf<T>>();
  return {array.data(), array.data() + array.size()};
}

}  // namespace

Values values_of(const Array& array) {
  require(array.ndim() == 1, "expected an array of 1 dimension, got ", array.ndim());
  return {array.data(), static_cast<std::size_t>(array.size())};
}

Table table_of(const Array& array) {
  require(array.ndim() == 2, "expected an array of 2 dimensions, got ", array.ndim());
  return {array.data(), array.shape(0), array.shape(1)};
}

Watcher watcher_for(const py::object& progress) {
  return [&progress](Index done) {
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!progress.is_none()) progress(done);
  };
}

py::dict to_dict(State state) {
  const auto as_array = []<class T>(std::vector<T>& values) -> py::object {
    auto held = std::make_unique<std::vector<T>>(std::move(values));
    const py::capsule owner(held.get(),
                            [](void* own) { delete static_cast<std::vector<T>*>(own); });
    const std::vector<T>& kept = *held.release();
    return ArrayOf<T>(static_cast<py::ssize_t>(kept.size()), kept.data(), owner);
  };
  py::dict arrays;
  for (auto& [name, saved] : state) arrays[py::str(name)] = std::visit(as_array, saved);
  return arrays;
}

State to_state(const py::dict& arrays) {
  State state;
  for (const auto& [key, array] : arrays) {
    const auto name = py::str(key).cast<std::string>();
    if (py::isinstance<py::array_t<double>>(array)) {
      state[name] = to_vector<double>(array);
    } else if (py::isinstance<py::array_t<std::int64_t>>(array)) {
      state[name] = to_vector<std::int64_t>(array);
    } else {
      reject("the saved model was altered: its entry '", name, "' is neither float64 nor int64");
    }
  }
  return state;
}

}  // namespace analogon::bindings
