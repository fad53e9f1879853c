// Gaussian processes. The Python side holds a lock around every call on a model.
#include <pybind11/stl.h>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/comparison.hpp"
#include "analogon/gp/tuning.hpp"
#include "analogon/support/errors.hpp"
#include "bindings/common.hpp"

namespace analogon::gp {
namespace {

using namespace bindings;
using Numbers = std::vector<double>;

// Runs work(job) without the GIL.
template <class Work>
auto released(int threads, const py::object& progress, const Work& work) {
  Job job(threads, watcher_for(progress));
  const py::gil_scoped_release release;
  return work(job);
}

template <class Enum>
Enum enum_of(int number, Enum last) {
  require(number >= 0 && number <= static_cast<int>(last), "there is no option ", number);
  return static_cast<Enum>(number);
}

Numbers flat(const Array& array) { return {array.data(), array.data() + array.size()}; }

Array to_table(Table table) { return Array({table.rows, table.columns}, table.data); }

// Column-major, so its memory is the transpose's.
Array to_transpose(const Matrix& matrix) {
  return Array({matrix.columns, matrix.rows}, matrix.data);
}

// Shape (2, points): the lower values, then the upper.
template <class Query>
Array to_bounds(Index points, const Query& query) {
  Array bounds({Index{2}, points});
  double* out = bounds.mutable_data();
  {
    const py::gil_scoped_release release;
    const std::vector<Range> ranges = query();
    for (Index i = 0; i < points; ++i) {
      out[i] = ranges[i].lower;
      out[points + i] = ranges[i].upper;
    }
  }
  return bounds;
}

py::tuple to_pair(Range range) { return py::make_tuple(range.lower, range.upper); }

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
        {enum_of(entry["shape"].cast<int>(), Shape::linear),
         entry["inputs"].cast<std::vector<Index>>(), entry["variance"].cast<double>(),
         entry["length"].cast<Numbers>(), entry["period"].cast<double>(),
         entry["origin"].cast<Numbers>(), entry["hold_variance"].cast<bool>(),
         entry["hold_length"].cast<bool>(), entry["hold_period"].cast<bool>()});
  }
  return kernel;
}

py::list numbers_of(const Kernel& kernel) {
  py::list factors;
  for (const Factor& factor : kernel.factors) {
    factors.append(py::dict(py::arg("variance") = factor.variance,
                            py::arg("length") = factor.lengths, py::arg("period") = factor.period,
                            py::arg("origin") = factor.origin));
  }
  return factors;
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

Rows rows_of(const Array& x, const Array& y, const Array& basis, const Array& noise) {
  return {table_of(x), values_of(y), table_of(basis), values_of(noise)};
}

void bind_tuning(py::module_& module) {
  py::class_<Kernel>(module, "Kernel")
      .def(py::init(&kernel_from))
      .def("numbers", &numbers_of)
      .def("matrix", &kernel_matrix);

  py::class_<Sample>(module, "Sample")
      .def(py::init(
          [](const Array& x, const Array& y, const Array& basis, const Array& noise, int prior) {
            return Sample(rows_of(x, y, basis, noise), enum_of(prior, Prior::trend));
          }));

  py::class_<Method>(module, "Method").def(py::init([](int kind, const Array& inducing) {
    return Method{enum_of(kind, SolverKind::inducing), flat(inducing)};
  }));

  module.def("spread_points", [](const Samples& samples, Index count) {
    return to_array(spread_points(samples, count));
  });

  module.def(
      "tune", [](const Samples& samples, const std::vector<std::pair<Kernel, Numbers>>& entries,
                 const Method& method, bool optimize, bool hold_noise, Numbers length_factors,
                 int threads, const py::object& progress) {
        std::vector<Hyperparameters> given;
        given.reserve(entries.size());
        for (const auto& [kernel, noises] : entries) given.push_back({kernel, noises});
        const Tuning tuning{optimize, hold_noise, std::move(length_factors)};
        py::list results;
        for (const Tuned& tuned : released(threads, progress, [&](Job& job) {
               return tune(samples, given, method, tuning, job);
             })) {
          results.append(py::make_tuple(tuned.values.kernel, tuned.values.noises, tuned.converged));
        }
        return results;
      });
}

void bind_posterior(py::module_& module) {
  py::class_<Posterior>(module, "Posterior")
      .def(
          "mean",
          [](const Posterior& self) { return to_bounds(self.size(), [&] { return self.mean(); }); })
      .def("variance",
           [](const Posterior& self, bool observation, const Array& noise) {
             const Target target{observation, values_of(noise)};
             return to_bounds(self.size(), [&] { return self.variance(target); });
           })
      .def("interval",
           [](const Posterior& self, double level, bool observation, const Array& noise) {
             const Target target{observation, values_of(noise)};
             return to_bounds(self.size(), [&] { return self.interval(level, target); });
           })
      .def("probability_above", [](const Posterior& self, const Array& thresholds, bool observation,
                                   const Array& noise) {
        const Target target{observation, values_of(noise)};
        const Values limits = values_of(thresholds);
        return to_bounds(self.size(), [&] { return self.probability_above(limits, target); });
      });
}

void bind_model(py::module_& module) {
  py::class_<Model>(module, "Model")
      // Takes the sample's rows, and leaves it empty.
      .def(py::init([](Sample& sample, const std::vector<std::pair<Kernel, double>>& entries,
                       const Method& method, double c, bool raw, int threads,
                       const py::object& progress) {
        std::vector<Choice> choices;
        choices.reserve(entries.size());
        for (const auto& [kernel, noise] : entries) choices.push_back({kernel, noise});
        return released(threads, progress, [&](Job& job) {
          return std::make_unique<Model>(std::move(sample), choices, method, Settings{c, raw}, job);
        });
      }))
      .def("update",
           [](Model& self, const Array& x, const Array& y, const Array& basis, const Array& noise,
              int threads, const py::object& progress) {
             const Rows rows = rows_of(x, y, basis, noise);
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
               kinds.append(static_cast<int>(self.solver_kind(i)));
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
        return py::make_tuple(to_table(sample.x()), to_array(sample.y()), to_table(sample.basis()),
                              to_array(sample.noise()));
      });
}

py::dict describe(const Test& test) {
  return py::dict(py::arg("statistic") = to_pair(test.statistic),
                  py::arg("p_value") = to_pair(test.p_value), py::arg("dof") = test.dof,
                  py::arg("critical") = test.critical,
                  py::arg("precise_statistic") = test.precise_statistic,
                  py::arg("precise_p_value") = test.precise_p_value,
                  py::arg("grid_size") = test.grid_size, py::arg("resolved") = test.resolved,
                  py::arg("unseen") = py::make_tuple(test.unseen[0], test.unseen[1]));
}

Region region_of(const Array& sides) {
  Region region;
  const Table table = table_of(sides);
  require(table.columns == 2, "give (low, high) for each input");
  for (Index j = 0; j < table.rows; ++j) region.sides.push_back({table.row(j)[0], table.row(j)[1]});
  return region;
}

void bind_comparison(py::module_& module) {
  module.def("common_region", [](const Array& a, const Array& b) {
    py::list sides;
    for (const Range side : Region::common_to(table_of(a), table_of(b)).sides)
      sides.append(to_pair(side));
    return sides;
  });
  module.def("grid", [](const Array& sides, Index size) {
    return to_table(region_of(sides).grid(size).table());
  });
  module.def("compare", [](Model& first, Model& second, const Array& sides, const Array& grid,
                           double alpha, double eps, bool tuned, int threads,
                           const py::object& progress) {
    TestOptions options{region_of(sides), {}, alpha, eps, tuned};
    if (grid.size() > 0) options.grid = Grid::through(flat(grid), table_of(grid).columns);
    const Comparison found =
        released(threads, progress, [&](Job& job) { return compare(first, second, options, job); });
    py::list tests;
    for (const Test& test : found.tests) tests.append(describe(test));
    return py::make_tuple(static_cast<int>(found.decision),
                          static_cast<int>(found.precise_decision), static_cast<int>(found.doubt),
                          found.absent, tests);
  });
  module.def("compared_curves", [](Model& first, Model& second, const Array& x, int threads) {
    const Table points = table_of(x);
    return released(threads, py::none(),
                    [&](Job& job) { return compared_curves(first, second, points, job); });
  });
}

}  // namespace
}  // namespace analogon::gp

namespace analogon::bindings {

void bind_gp(py::module_ module) {
  using namespace gp;
  module.def("use_lapack", &use_routines);
  bind_tuning(module);
  bind_posterior(module);
  bind_model(module);
  bind_comparison(module);
}

}  // namespace analogon::bindings
