// Gaussian processes. The Python side holds a lock around every call on a model.
#include <pybind11/stl.h>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/study.hpp"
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
  const WithoutGil release;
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
Array to_bounds(const std::vector<Range>& ranges) {
  const Index points = std::ssize(ranges);
  Array bounds({Index{2}, points});
  double* out = bounds.mutable_data();
  for (Index i = 0; i < points; ++i) {
    out[i] = ranges[i].lower;
    out[points + i] = ranges[i].upper;
  }
  return bounds;
}

template <class Query>
Array queried(const Query& query) {
  return to_bounds([&] {
    const WithoutGil release;
    return query();
  }());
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

Rows rows_of(const Array& x, const Array& y, const Array& basis, const Array& noise,
             const Array& subjects) {
  return {table_of(x), values_of(y), table_of(basis), values_of(noise), values_of(subjects)};
}

// An adaptation as nested sequences of numbers, which a saved model holds as JSON.
using Sides = std::vector<std::pair<double, double>>;
using WarpState = std::vector<std::tuple<Index, double, double>>;
using ProfileState = std::tuple<Index, Numbers, Numbers>;
using DeviationState = std::tuple<Sides, Numbers, double, double, ProfileState>;
using RangeState = std::tuple<double, double, bool, Sides>;
using AdaptationState =
    std::tuple<WarpState, std::vector<ProfileState>, DeviationState, RangeState>;

Sides state_of(const std::vector<Range>& ranges) {
  Sides sides;
  for (const Range side : ranges) sides.emplace_back(side.lower, side.upper);
  return sides;
}

WarpState state_of(const Warp& warp) {
  WarpState state;
  for (const auto& [column, origin, unit] : warp.inputs) state.emplace_back(column, origin, unit);
  return state;
}

ProfileState state_of(const VarianceProfile& one) { return {one.input, one.knots, one.logs}; }

AdaptationState state_of(const Adaptation& adaptation) {
  const auto& [warp, errors, range] = adaptation;
  std::vector<ProfileState> noise;
  noise.reserve(errors.noise.size());
  for (const VarianceProfile& profile : errors.noise) noise.push_back(state_of(profile));
  const auto& [sides, factor, amplitude, decay, size] = errors.deviations;
  return {state_of(warp),
          noise,
          {state_of(sides), factor, amplitude, decay, state_of(size)},
          {range.bounds.low, range.bounds.high, range.inferred, state_of(range.where.sides)}};
}

Region region_of(const Sides& sides) {
  Region region;
  for (const auto& [lower, upper] : sides) region.sides.push_back({lower, upper});
  return region;
}

Adaptation adaptation_of(const AdaptationState& state) {
  const auto profile_of = [](const ProfileState& one) {
    return VarianceProfile{std::get<0>(one), std::get<1>(one), std::get<2>(one)};
  };
  const auto& [warp, noise, deviations, range] = state;
  const auto& [sides, factor, amplitude, decay, size] = deviations;
  const auto& [low, high, inferred, where] = range;
  Adaptation result{{},
                    {{}, {region_of(sides).sides, factor, amplitude, decay, profile_of(size)}},
                    {{low, high}, inferred, region_of(where)}};
  for (const auto& [column, origin, unit] : warp)
    result.warp.inputs.push_back({column, origin, unit});
  for (const ProfileState& one : noise) result.errors.noise.push_back(profile_of(one));
  return result;
}

void bind_tuning(py::module_& module) {
  py::class_<Kernel>(module, "Kernel")
      .def(py::init(&kernel_from))
      .def("numbers", &numbers_of)
      .def("matrix", &kernel_matrix);

  py::class_<Sample>(module, "Sample")
      .def(py::init([](const Array& x, const Array& y, const Array& basis, const Array& noise,
                       const Array& subjects, int prior) {
        return Sample(rows_of(x, y, basis, noise, subjects), enum_of(prior, Prior::trend));
      }));

  py::class_<Method>(module, "Method")
      .def(py::init([](int kind, const Array& inducing) {
        return Method{enum_of(kind, SolverKind::inducing), flat(inducing)};
      }))
      .def_property_readonly("kind", [](const Method& self) { return static_cast<int>(self.kind); })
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
        return py::make_tuple(to_table(self.given_x()), to_array(sample.y()),
                              to_table(sample.basis()), to_array(sample.noise()),
                              to_array(sample.subjects()));
      });
}

py::dict describe(const Test& test) {
  return py::dict(
      py::arg("statistic") = to_pair(test.statistic), py::arg("dof") = test.dof,
      py::arg("critical") = test.critical, py::arg("precise_statistic") = test.precise_statistic,
      py::arg("precise_p_value") = test.precise_p_value, py::arg("grid_size") = test.grid_size,
      py::arg("resolved") = test.resolved, py::arg("unseen") = test.unseen);
}

py::dict describe(const Finding& finding) {
  const Comparison& comparison = finding.comparison;
  py::list tests, curves;
  for (const Test& test : comparison.tests) tests.append(describe(test));
  for (const Curve& curve : finding.curves) {
    curves.append(py::make_tuple(to_bounds(curve.mean), to_bounds(curve.interval)));
  }
  py::dict result;
  result["groups"] = finding.groups;
  result["decision"] = static_cast<int>(comparison.decision);
  result["precise_decision"] = static_cast<int>(comparison.precise_decision);
  result["doubt"] = static_cast<int>(comparison.doubt);
  result["absent"] = comparison.absent;
  result["p_value"] = to_pair(comparison.p_value());
  result["tests"] = tests;
  result["likeliest"] = finding.likeliest;
  result["kept"] = finding.kept;
  result["dropped"] = finding.dropped;
  result["kernel"] = numbers_of(finding.kernel);
  result["noise"] = finding.noise;
  result["region"] = state_of(finding.region.sides);
  result["points"] = to_table(as_table(finding.points, std::ssize(finding.region.sides)));
  result["curves"] = curves;
  result["band"] = to_bounds(finding.band);
  result["growth"] = finding.growth;
  result["outcome"] = static_cast<int>(finding.outcome);
  result["dependence"] = static_cast<int>(finding.dependence);
  result["subjects"] = finding.subjects;
  result["persistence"] = finding.persistence;
  result["warp"] = state_of(finding.warp);
  result["uneven_noise"] = finding.uneven_noise;
  result["interpolates"] = finding.interpolates;
  result["jitter"] = finding.jitter;
  result["inducing"] = finding.inducing;
  result["missed_variance"] = finding.missed_variance;
  result["converged"] = finding.converged;
  return result;
}

void bind_comparison(py::module_& module) {
  py::class_<StudyOptions>(module, "StudyOptions")
      .def(py::init([](const FitOptions& fit, const Sides& region, const Array& grid,
                       Index grid_size, double alpha, double eps, double margin, double c, bool raw,
                       double likelihood_margin, int outcome) {
        return StudyOptions{
            fit,
            region_of(region),
            grid.size() > 0 ? Grid::through(flat(grid), table_of(grid).columns) : Grid{},
            grid_size,
            alpha,
            eps,
            margin,
            c,
            raw,
            likelihood_margin,
            enum_of(outcome, Outcome::proportions)};
      }));
  module.def("compare_groups", [](const Array& x, const Array& y, const Array& groups,
                                  const Array& subjects, const Array& trials, const Array& noise,
                                  const StudyOptions& options, int threads,
                                  const py::object& progress) {
    const Study study{table_of(x),         values_of(y),      values_of(groups),
                      values_of(subjects), values_of(trials), values_of(noise)};
    const Report report =
        released(threads, progress, [&](Job& job) { return compare_groups(study, options, job); });
    py::list pairs;
    for (const Finding& finding : report.pairs) pairs.append(describe(finding));
    return py::make_tuple(static_cast<int>(report.decision), to_pair(report.p_value), pairs);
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
