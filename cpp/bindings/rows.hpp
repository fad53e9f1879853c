// Rows of named features: their bags, and the regressor that the river adapter runs on them.
#pragma once

#include "analogon/learn/bags.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {

// Whether the cell, which may be null, is a Python float or a small enough int.
bool read_cell(PyObject* cell, double& out);

inline Bag first_bag(const Bags* bags) { return bags == nullptr ? Bag{} : (*bags)[0]; }

void bind_rows(py::module_ module);

}  // namespace analogon::bindings
