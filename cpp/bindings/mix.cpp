// The settings of a rule and a loss, which every sequential model takes.
#include <string>

#include "analogon/mix/settings.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {

void bind_mix(py::module_ module) {
  py::class_<MixSettings>(module, "MixSettings")
      .def(py::init([](const std::string& rule, const std::string& loss, double quantile,
                       double rate, double bound, double share, double discount, double penalty,
                       Index horizon, std::uint64_t seed, bool gradient, bool guard) {
             const MixSettings settings{rule_named(rule),
                                        {loss_named(loss), quantile},
                                        rate,
                                        bound,
                                        share,
                                        discount,
                                        penalty,
                                        horizon,
                                        seed,
                                        gradient,
                                        guard};
             settings.check();
             return settings;
           }),
           py::arg("rule"), py::arg("loss") = "squared", py::arg("quantile") = 0.5,
           py::arg("rate") = 0.0, py::arg("bound") = 0.0, py::arg("share") = 0.0,
           py::arg("discount") = 1.0, py::arg("penalty") = 1.0, py::arg("horizon") = 0,
           py::arg("seed") = 0, py::arg("gradient") = true, py::arg("guard") = true);
}

}  // namespace analogon::bindings
