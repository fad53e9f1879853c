// Gaussian processes. The Python side holds a lock around every call on a model.
#include <pybind11/stl.h>

#include "analogon/gp/algebra.hpp"
#include "analogon/support/errors.hpp"
#include "bindings/gp_values.hpp"

namespace analogon::gp {
namespace {

using namespace bindings;

constexpr Names<Shape, 6> kShapes{{{"squared_exponential", Shape::squared_exponential},
                                   {"matern12", Shape::matern12},
                                   {"matern32", Shape::matern32},
                                   {"matern52", Shape::matern52},
                                   {"periodic", Shape::periodic},
                                   {"linear", Shape::linear}}};
constexpr Names<Prior, 5> kPriors{{{"zero", Prior::zero},
                                   {"level", Prior::level},
                                   {"constant", Prior::constant},
                                   {"functions", Prior::functions},
                                   {"trend", Prior::trend}}};
constexpr Names<SolverKind, 4> kSolvers{{{"auto", SolverKind::automatic},
                                         {"dense", SolverKind::dense},
                                         {"state_space", SolverKind::state_space},
                                         {"inducing", SolverKind::inducing}}};

// Column-major, so its memory is the transpose's.
Array to_transpose(const Matrix& matrix) {
  return Array({matrix.columns, matrix.rows}, matrix.data);
}

template <class Query>
Array queried(const Query& query) {
  return to_bounds([&] {
    const WithoutGil release;
    return query();
  }());
}

// The capsule's name is its C signature, which the caller has checked.
template <class Function>
void take_routine(const py::dict& capsules, const char* name, Function& routine) {
  routine = reinterpret_cast<Function>(capsules[name].cast<py::capsule>().get_pointer());
}

void use_routines(const py::dict& capsules) {
  Lapack routines{};
  take_routine(capsules, "dgemm", routines.dgemm);
  take_routine(capsules, "dgemv", routines.dgemv);
  take_routine(capsules, "dsyrk", routines.dsyrk);
  take_routine(capsules, "dtrsm", routines.dtrsm);
  take_routine(capsules, "dtrsv", routines.dtrsv);
  take_routine(capsules, "dpotrf", routines.dpotrf);
  take_routine(capsules, "dsytrd", routines.dsytrd);
  take_routine(capsules, "dstedc", routines.dstedc);
  take_routine(capsules, "dormtr", routines.dormtr);
  use_lapack(routines);
}

Kernel kernel_from(const py::list& factors, std::vector<std::vector<Index>> terms) {
  Kernel kernel{{}, std::move(terms)};
  for (const py::handle entry : factors) {
    kernel.factors.push_back(
        {named(kShapes, entry["shape"].cast<std::string>()),
         entry["inputs"].cast<std::vector<Index>>(), entry["variance"].cast<double>(),
         entry["length"].cast<Numbers>(), entry["period"].cast<double>(),
         entry["origin"].cast<Numbers>(), entry["hold_variance"].cast<bool>(),
         entry["hold_length"].cast<bool>(), entry["hold_period"].cast<bool>()});
  }
  return kernel;
}

Array kernel_matrix(const Kernel& kernel, const Array& a, const Array& b) {
  const Table left = table_of(a), right = table_of(b);
  require(left.rows > 0 && left.columns == right.columns, "give points with equal columns");
  kernel.check(left.columns, true);
  Array matrix({left.rows, right.rows});
  kernel.evaluate(kernel.features(right, left.row(0)), kernel.features(left, left.row(0)),
                  {matrix.mutable_data(), right.rows, left.rows, right.rows});
  return matrix;
}

Rows rows_of(const Array& x, const Array& y, const Array& basis, const Array& noise,
             const Array& subjects) {
  return {table_of(x), values_of(y), table_of(basis), values_of(noise), values_of(subjects)};
}

void bind_tuning(py::module_& module) {
  py::class_<Kernel>(module, "Kernel")
      .def(py::init(&kernel_from))
      .def("numbers", &numbers_of)
      .def("matrix", &kernel_matrix);

  py::class_<Sample>(module, "Sample")
      .def(py::init([](const Array& x, const Array& y, const Array& basis, const Array& noise,
                       const Array& subjects, std::string_view prior) {
        return Sample(rows_of(x, y, basis, noise, subjects), named(kPriors, prior));
      }));

  py::class_<Method>(module, "Method")
      .def(py::init([](std::string_view kind, const Array& inducing) {
        return Method{named(kSolvers, kind), flat(inducing)};
      }))
      .def_property_readonly("kind",
                             [](const Method& self) { return name_of(kSolvers, self.kind); })
      .def_property_readonly("inducing",
                             [](const Method& self) { return to_array(self.inducing); });

  py::class_<FitOptions>(module, "FitOptions")
      .def(py::init([](const std::vector<std::pair<Kernel, Numbers>>& entries, const Method& method,
                       Index inducing, bool optimize, bool hold_noise, Numbers length_factors,
                       bool learn_scale, bool learn_noise) {
        FitOptions options{{},          method,
                           inducing,    {optimize, hold_noise, std::move(length_factors)},
                           learn_scale, learn_noise};
        for (const auto& [kernel, noises] : entries) options.kernels.push_back({kernel, noises});
        return options;
      }));

  module.def("learn", [](const Sample& sample, const FitOptions& options, int threads,
                         const py::object& progress) {
    const Learnt learnt =
        released(threads, progress, [&](Job& job) { return learn(sample, options, job); });
    py::list results;
    for (const Tuned& tuned : learnt.tuned) {
      results.append(py::make_tuple(tuned.values.kernel, tuned.values.noises[0], tuned.converged));
    }
    return py::make_tuple(results, learnt.method, state_of(learnt.adaptation));
  });
  module.def("likely_kernels", [](const Numbers& likelihoods, double margin) {
    require(!likelihoods.empty(), "give a likelihood");
    return likely_kernels(likelihoods, margin);
  });
}

void bind_posterior(py::module_& module) {
  py::class_<Posterior>(module, "Posterior")
      .def(py::pickle([](const Posterior& self) { return to_array(self.numbers()); },
                      [](const Array& numbers) { return Posterior(values_of(numbers)); }))
      .def("mean", [](const Posterior& self) { return queried([&] { return self.mean(); }); })
      .def("variance",
           [](const Posterior& self, bool observation, const Array& noise) {
             const Target target{observation, values_of(noise)};
             return queried([&] { return self.variance(target); });
           })
      .def("interval",
           [](const Posterior& self, double level, bool observation, const Array& noise) {
             const Target target{observation, values_of(noise)};
             return queried([&] { return self.interval(level, target); });
           })
      .def("probability_above", [](const Posterior& self, const Array& thresholds, bool observation,
                                   const Array& noise) {
        const Target target{observation, values_of(noise)};
        const Values limits = values_of(thresholds);
        return queried([&] { return self.probability_above(limits, target); });
      });
}

void bind_model(py::module_& module) {
  py::class_<Model>(module, "Model")
      // Takes the sample's rows, and leaves it empty.
      .def(py::init([](Sample& sample, const std::vector<std::pair<Kernel, double>>& entries,
                       const Method& method, double c, bool raw, const AdaptationState& adaptation,
                       bool infer_range, int threads, const py::object& progress) {
        std::vector<Choice> choices;
        choices.reserve(entries.size());
        for (const auto& [kernel, noise] : entries) choices.push_back({kernel, noise});
        return released(threads, progress, [&](Job& job) {
          auto model = std::make_unique<Model>(std::move(sample), choices, method, Settings{c, raw},
                                               adaptation_of(adaptation), job);
          if (infer_range) model->infer_range(job);
          return model;
        });
      }))
      .def("update",
           [](Model& self, const Array& x, const Array& y, const Array& basis, const Array& noise,
              const Array& subjects, int threads, const py::object& progress) {
             const Rows rows = rows_of(x, y, basis, noise, subjects);
             released(threads, progress, [&](Job& job) { self.update(rows, job); });
           })
      .def("posterior",
           [](Model& self, const Array& x, const Array& basis, bool variances, int threads,
              const py::object& progress) {
             const Table points = table_of(x), functions = table_of(basis);
             return released(threads, progress, [&](Job& job) {
               return self.posterior(points, functions, variances, job);
             });
           })
      .def("covariance",
           [](Model& self, const Array& x, int threads) {
             const Table points = table_of(x);
             return to_transpose(released(threads, py::none(), [&](Job& job) {
               return self.base_covariance(0, points, job);
             }));
           })
      .def("adaptation", [](const Model& self) { return state_of(self.adaptation()); })
      .def("keep", &Model::keep)
      .def("size", [](const Model& self) { return self.sample().size(); })
      .def("jitter",
           [](const Model& self) {
             double most = 0;
             for (Index i = 0; i < self.choices(); ++i) most = std::max(most, self.jitter(i));
             return most;
           })
      .def("solvers",
           [](const Model& self) {
             py::list kinds;
             for (Index i = 0; i < self.choices(); ++i)
               kinds.append(name_of(kSolvers, self.solver_kind(i)));
             return kinds;
           })
      .def("diagnostics",
           [](Model& self) {
             return released(1, py::none(), [&](Job& job) {
               std::pair<Numbers, Numbers> found;
               for (Index i = 0; i < self.choices(); ++i) {
                 found.first.push_back(self.likelihood(i, job));
                 found.second.push_back(self.missed_variance(i, job));
               }
               return found;
             });
           })
      .def("gradient",
           [](Model& self) {
             return released(1, py::none(),
                             [&](Job& job) { return self.likelihood_gradient(0, job); });
           })
      .def("rows", [](const Model& self) {
        const Sample& sample = self.sample();
        return py::make_tuple(to_table(self.given_x()), to_array(sample.y()),
                              to_table(sample.basis()), to_array(sample.noise()),
                              to_array(sample.subjects()));
      });
}

}  // namespace
}  // namespace analogon::gp

namespace analogon::bindings {

void bind_gp(py::module_ module) {
  using namespace gp;
  module.def("use_lapack", &use_routines);
  module.attr("SOLVERS") = names_in(kSolvers);
  bind_tuning(module);
  bind_posterior(module);
  bind_model(module);
  bind_study(module);
}

}  // namespace analogon::bindings
