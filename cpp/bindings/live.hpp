// A model's lock, and the steps of a live loop that need not take it.
//
// A step of a microsecond cannot afford a lock, checks in Python and pybind11's dispatcher. So once
// Python has seen a plain step through, it leaves a Shortcut with the lock, and later steps go
// straight to the core while holding the GIL. Whoever takes the lock may change the model, so that
// ends the shortcut.
#pragma once

#include <optional>

#include "bindings/common.hpp"

namespace analogon::bindings {

// One row: None, an array of doubles, a list or tuple of Python numbers, or a dict of those under
// exactly `names`. Anything else is for the Python layer to read. It lasts until the next call.
std::optional<Values> plain_row(py::handle x, py::handle names);

// Each call either does a whole step or, like the core, refuses it and changes nothing.
class Shortcut {
 public:
  Shortcut(py::object core, py::object names) : core_(std::move(core)), names_(std::move(names)) {}
  Shortcut(const Shortcut&) = delete;
  Shortcut& operator=(const Shortcut&) = delete;
  virtual ~Shortcut() = default;

  std::optional<Values> row(py::handle x) const { return plain_row(x, names_); }
  virtual std::optional<double> outcome(py::handle y) const = 0;
  virtual py::object predict(Values row) = 0;
  virtual void update(double outcome, Values row) = 0;

 private:
  py::object core_;  // kept alive for the subclass
  py::object names_;
};

// Call it last, while holding the lock. It does nothing in a nested call, whose caller may go on to
// change the model.
void open_shortcut(py::handle lock, std::shared_ptr<Shortcut> shortcut);

void bind_lock(py::module_& module);

}  // namespace analogon::bindings
