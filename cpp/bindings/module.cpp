// The private extension analogon._core, with a submodule per area.
#include <pybind11/pybind11.h>

#include <pybind11/stl.h>
#include <exception>

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/support/platform.hpp"
#include "analogon/support/quotas.hpp"
#include "bindings/live.hpp"

namespace py = pybind11;

namespace analogon::bindings {
void bind_classify(py::module_ module);
void bind_gp(py::module_ module);
void bind_forecast(py::module_ module);
void bind_mix(py::module_ module);
void bind_portfolio(py::module_ module);
void bind_timeline(py::module_ module);
void bind_local(py::module_ module);
void bind_prior(py::module_ module);
void bind_panel(py::module_ module);

namespace {

void raise_in_python(const InputError& error) {
  const auto errors = py::module_::import("analogon._data.errors");
  py::list parts;
  for (const auto& part : error.fault) {
    if (const auto* words = std::get_if<std::string>(&part)) parts.append(*words);
    if (const auto* setting = std::get_if<Setting>(&part)) {
      parts.append(errors.attr("Setting")(setting->name, setting->value));
    }
    if (const auto* remedy = std::get_if<Remedy>(&part)) {
      parts.append(errors.attr("Remedy")(remedy->name, remedy->text));
    }
  }
  const auto place = [](std::ptrdiff_t at) { return at < 0 ? std::nullopt : std::optional(at); };
  const auto& [argument, row, column] = error.about;
  const auto type = errors.attr("InputError");
  py::set_error(type, type(argument, errors.attr("Message")(*parts), place(row), place(column)));
}

}  // namespace
}  // namespace analogon::bindings

PYBIND11_MODULE(_core, module) {
  using namespace analogon;

  // Thread-local storage, ours and that for exceptions, is allocated on first use. If that came
  // when memory had run out, the loader would abort in place of a MemoryError.
  [[maybe_unused]] static thread_local volatile int touched = 0;
  touched = std::uncaught_exceptions();

  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      bindings::raise_in_python(error);
    }
  });

  Py_AtExit(&bindings::await_daemon_threads);
  module.def("instruction_set", [] { return simd::name(simd::active()); });
  module.def("select_instruction_set", &simd::select);
  module.def("instruction_sets", [] {
    py::list names;
    for (const auto isa : {simd::Isa::baseline, simd::Isa::avx2, simd::Isa::avx512}) {
      if (simd::supported(isa)) names.append(simd::name(isa));
    }
    return names;
  });
  module.def("cpu_quota", &cpu_quota);
  module.def("memory_quota", &memory_quota);
  module.def("allocation_limit", &platform::allocation_limit);

  bindings::bind_lock(module);
  bindings::bind_gp(module.def_submodule("gp"));
  bindings::bind_mix(module.def_submodule("mix"));
  bindings::bind_classify(module.def_submodule("classify"));
  bindings::bind_portfolio(module.def_submodule("portfolio"));
  bindings::bind_timeline(module.def_submodule("timeline"));
  bindings::bind_local(module.def_submodule("local"));
  bindings::bind_forecast(module.def_submodule("forecast"));
  bindings::bind_prior(module.def_submodule("prior"));
  bindings::bind_panel(module.def_submodule("panel"));
}
