// The values of Gaussian processes, as Python has them.
#pragma once

#include <pybind11/stl.h>

#include "analogon/gp/fit.hpp"
#include "bindings/names.hpp"

namespace analogon::gp {

namespace py = pybind11;
using bindings::Array;
using Numbers = std::vector<double>;

// Runs work(job) without the GIL.
template <class Work>
auto released(int threads, const py::object& progress, const Work& work) {
  Job job(threads, bindings::watcher_for(progress));
  const bindings::WithoutGil release;
  return work(job);
}

Numbers flat(const Array& array);
Array to_table(Table table);
Array to_bounds(const std::vector<Range>& ranges);  // shape (2, points): lower values, then upper
py::tuple to_pair(Range range);
py::list numbers_of(const Kernel& kernel);

// An adaptation as nested sequences of numbers, which a saved model holds as JSON.
using Sides = std::vector<std::pair<double, double>>;
using WarpState = std::vector<std::tuple<Index, double, double>>;
using ProfileState = std::tuple<Index, Numbers, Numbers>;
using DeviationState = std::tuple<Sides, Numbers, double, double, ProfileState>;
using RangeState = std::tuple<double, double, bool, Sides>;
using AdaptationState =
    std::tuple<WarpState, std::vector<ProfileState>, DeviationState, RangeState>;

Sides state_of(const std::vector<Range>& ranges);
WarpState state_of(const Warp& warp);
AdaptationState state_of(const Adaptation& adaptation);
Region region_of(const Sides& sides);
Adaptation adaptation_of(const AdaptationState& state);

void bind_study(py::module_& module);

}  // namespace analogon::gp
