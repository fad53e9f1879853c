#include "bindings/common.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#include "analogon/support/errors.hpp"
#include "analogon/support/parallel.hpp"

namespace analogon::bindings {
namespace {

template <class T>
std::vector<T> to_vector(const py::handle& object) {
  const auto array = object.cast<ArrayOf<T>>();
  return {array.data(), array.data() + array.size()};
}

// For a call of Python's C API that may take the GIL. Once Python is exiting, that ends a daemon
// thread by unwinding its stack, which destructors cannot survive. The thread sleeps instead until
// the process ends, as Python itself has it from 3.14 on.
template <class Call>
auto sleeping_at_exit(const Call& call) noexcept {
  try {
    return call();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

std::atomic<int> computing = 0;  // threads of Python's that have released the GIL

}  // namespace

WithoutGil::WithoutGil() : thread_(PyEval_SaveThread()) { ++computing; }

WithoutGil::~WithoutGil() {
  --computing;
  sleeping_at_exit([this] { PyEval_RestoreThread(thread_); });
}

WithGil::WithGil() {
  --computing;
  before_ = sleeping_at_exit([] { return PyGILState_Ensure(); });
}

WithGil::~WithGil() {
  PyGILState_Release(before_);
  ++computing;
}

void await_daemon_threads() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while ((!dismiss_workers() || computing > 0) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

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
    const WithGil gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (progress.is_none()) return;
    const py::int_ count(done);
    const auto call = [&] { return PyObject_CallOneArg(progress.ptr(), count.ptr()); };
    if (!py::reinterpret_steal<py::object>(sleeping_at_exit(call))) throw py::error_already_set();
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
