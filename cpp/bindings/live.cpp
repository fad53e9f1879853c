#include "bindings/live.hpp"

#include <array>
#include <cstring>

#include "bindings/rows.hpp"

namespace analogon::bindings {
namespace {

struct LockState {
  py::object mutex = py::module_::import("threading").attr("RLock")();
  py::object acquire = mutex.attr("acquire");
  py::object release = mutex.attr("release");
  Index depth = 0;  // of the `with` blocks that hold it
  std::shared_ptr<Shortcut> shortcut;
};

// A type of CPython's own, since pybind11's dispatcher would take as long as a step.
struct Lock {
  PyObject base;
  LockState* state;
};

LockState& state_of(PyObject* self) { return *reinterpret_cast<Lock*>(self)->state; }

PyObject* make_lock(PyTypeObject* type, PyObject* /*arguments*/, PyObject* /*keywords*/) {
  try {
    auto state = std::make_unique<LockState>();
    PyObject* self = PyType_GenericAlloc(type, 0);
    if (self != nullptr) reinterpret_cast<Lock*>(self)->state = state.release();
    return self;
  } catch (const std::exception&) {
    return PyErr_NoMemory();
  }
}

void free_lock(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  delete &state_of(self);
  type->tp_free(self);
  Py_DECREF(type);
}

PyObject* enter(PyObject* self, PyObject* /*unused*/) {
  LockState& lock = state_of(self);
  PyObject* acquired = PyObject_CallNoArgs(lock.acquire.ptr());
  if (acquired == nullptr) return nullptr;
  ++lock.depth;
  lock.shortcut.reset();
  return acquired;
}

PyObject* leave(PyObject* self, PyObject* const* /*error*/, Py_ssize_t /*count*/) {
  --state_of(self).depth;
  return PyObject_CallNoArgs(state_of(self).release.ptr());
}

PyObject* get_mutex(PyObject* self, void* /*unused*/) {
  return Py_NewRef(state_of(self).mutex.ptr());
}

// The arguments are x, and before it y if the step `learns`. NotImplemented leaves it to Python.
template <bool learns>
PyObject* step(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  const LockState& lock = state_of(self);
  const std::shared_ptr<Shortcut> shortcut = lock.shortcut;
  if (!shortcut || count != (learns ? 2 : 1)) Py_RETURN_NOTIMPLEMENTED;
  try {
    const std::optional<double> outcome = learns ? shortcut->outcome(arguments[0]) : 0.0;
    const std::optional<Values> row = shortcut->row(arguments[count - 1]);
    // A key's own hash is Python code, during which another thread may have taken the lock.
    if (!outcome || !row || lock.depth > 0 || lock.shortcut != shortcut) Py_RETURN_NOTIMPLEMENTED;
    if (!learns) return shortcut->predict(*row).release().ptr();
    shortcut->update(*outcome, *row);
    Py_RETURN_NONE;
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  } catch (const std::exception&) {
    Py_RETURN_NOTIMPLEMENTED;  // Python names the fault
  }
}

template <class Function>
PyCFunction as_method(Function* function) noexcept {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

}  // namespace

std::optional<Values> plain_row(py::handle x, py::handle names) {
  thread_local std::vector<double> row;
  bool plain = true;
  if (x.is_none()) return Values{};
  if (PyDict_CheckExact(x.ptr()) != 0) {
    row.resize(PyDict_Size(x.ptr()));
    plain = PyTuple_Check(names.ptr()) != 0 && PyTuple_GET_SIZE(names.ptr()) == std::ssize(row);
    Py_ssize_t place = 0;
    for (Index j = 0; plain && j < std::ssize(row); ++j) {
      // A stream's dicts mostly have the very same keys in the same order, which spares a look-up.
      PyObject* const name = PyTuple_GET_ITEM(names.ptr(), j);
      PyObject* key = nullptr;
      PyObject* cell = nullptr;
      const bool in_order = PyDict_Next(x.ptr(), &place, &key, &cell) != 0 && key == name;
      plain = read_cell(in_order ? cell : PyDict_GetItem(x.ptr(), name), row[j]);
    }
  } else if (PyList_CheckExact(x.ptr()) != 0 || PyTuple_CheckExact(x.ptr()) != 0) {
    row.resize(PySequence_Fast_GET_SIZE(x.ptr()));
    for (Index j = 0; plain && j < std::ssize(row); ++j) {
      plain = read_cell(PySequence_Fast_GET_ITEM(x.ptr(), j), row[j]);
    }
  } else {
    // A subclass, such as a masked array, may mean more than its numbers.
    static const PyTypeObject* const kArrayType = Py_TYPE(Array(0).ptr());
    if (Py_TYPE(x.ptr()) != kArrayType || !py::isinstance<py::array_t<double>>(x)) return {};
    const auto array = py::reinterpret_borrow<py::array>(x);
    plain = array.ndim() == 1;
    row.resize(plain ? array.shape(0) : 0);
    for (Index j = 0; j < std::ssize(row); ++j) {
      std::memcpy(&row[j], static_cast<const char*>(array.data()) + j * array.strides()[0],
                  sizeof(double));
    }
  }
  return plain ? std::optional<Values>(row) : std::nullopt;
}

void open_shortcut(py::handle lock, std::shared_ptr<Shortcut> shortcut) {
  if (Py_TYPE(lock.ptr())->tp_dealloc != free_lock) return;  // it stands in for a damaged model's
  if (state_of(lock.ptr()).depth == 1) state_of(lock.ptr()).shortcut = std::move(shortcut);
}

void bind_lock(py::module_& module) {
  static std::array<PyMethodDef, 5> methods{
      {{"__enter__", enter, METH_NOARGS, nullptr},
       {"__exit__", as_method(leave), METH_FASTCALL, nullptr},
       {"predict", as_method(step<false>), METH_FASTCALL, nullptr},
       {"update", as_method(step<true>), METH_FASTCALL, nullptr}}};
  static std::array<PyGetSetDef, 2> members{{{"mutex", get_mutex, nullptr, nullptr, nullptr}}};
  static std::array<PyType_Slot, 5> slots{{{Py_tp_new, reinterpret_cast<void*>(make_lock)},
                                           {Py_tp_dealloc, reinterpret_cast<void*>(free_lock)},
                                           {Py_tp_methods, methods.data()},
                                           {Py_tp_getset, members.data()}}};
  static PyType_Spec spec{"analogon._core.Lock", sizeof(Lock), 0, Py_TPFLAGS_DEFAULT, slots.data()};
  module.attr("Lock") = py::reinterpret_steal<py::object>(PyType_FromSpec(&spec));
}

}  // namespace analogon::bindings
