// The comparison of groups' curves.
#include "analogon/gp/study.hpp"
#include "bindings/gp_values.hpp"

namespace analogon::gp {
namespace {

using namespace bindings;

constexpr Names<Decision, 4> kDecisions{{{"no difference found", Decision::no_difference},
                                         {"different", Decision::different},
                                         {"undecided", Decision::undecided},
                                         {"equivalent", Decision::equivalent}}};
constexpr Names<Doubt, 9> kDoubts{{{"none", Doubt::none},
                                   {"priors", Doubt::priors},
                                   {"kernels", Doubt::kernels},
                                   {"absent", Doubt::absent},
                                   {"unseen", Doubt::unseen},
                                   {"strays", Doubt::strays},
                                   {"subjects", Doubt::subjects},
                                   {"margin", Doubt::margin},
                                   {"drift", Doubt::drift}}};
constexpr Names<Outcome, 4> kOutcomes{{{"auto", Outcome::automatic},
                                       {"continuous", Outcome::continuous},
                                       {"counts", Outcome::counts},
                                       {"proportions", Outcome::proportions}}};
constexpr Names<Dependence, 4> kDependences{{{"", Dependence::none},
                                             {"subjects", Dependence::subjects},
                                             {"repeats", Dependence::repeats},
                                             {"persistence", Dependence::persistence}}};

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
  result["decision"] = name_of(kDecisions, comparison.decision);
  result["precise_decision"] = name_of(kDecisions, comparison.precise_decision);
  result["doubt"] = name_of(kDoubts, comparison.doubt);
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
  result["outcome"] = name_of(kOutcomes, finding.outcome);
  result["dependence"] = name_of(kDependences, finding.dependence);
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

}  // namespace

void bind_study(py::module_& module) {
  module.attr("OUTCOMES") = names_in(kOutcomes);
  py::class_<StudyOptions>(module, "StudyOptions")
      .def(py::init([](const FitOptions& fit, const Sides& region, const Array& grid,
                       Index grid_size, double alpha, double eps, double margin, double c, bool raw,
                       double likelihood_margin, std::string_view outcome) {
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
            named(kOutcomes, outcome)};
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
    return py::make_tuple(name_of(kDecisions, report.decision), to_pair(report.p_value), pairs);
  });
}

}  // namespace analogon::gp
