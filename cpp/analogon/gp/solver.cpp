#include "analogon/gp/solver.hpp"

#include <cmath>
#include <numbers>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/correlated_solver.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/support/quotas.hpp"

namespace analogon::gp {
namespace {

constexpr Index kMostDenseRows = 30'000;
constexpr Index kMostInducingPoints = 2'000;
constexpr double kMostCorrelated = 5e7;  // that solver holds five matrices of this many numbers

bool has_state_space(const Kernel& kernel) {
  const Factor& factor = kernel.factors.front();
  return kernel.factors.size() == 1 && factor.inputs.size() == 1 &&
         (factor.shape == Shape::matern12 || factor.shape == Shape::matern32 ||
          factor.shape == Shape::matern52);
}

}  // namespace

// A factor takes n^2 / 2 doubles, and tuning needs as much again for its inverse.
void check_dense_size(Index rows, Index kernels) {
  if (kernels == 0) return;
  const double doubles = memory_allowed() / sizeof(double);
  const auto most =
      std::min(kMostDenseRows, static_cast<Index>(std::sqrt(1.6 * doubles / (kernels + 1))));
  require(rows <= most, About{"X"}, "has ", rows, " rows, and the dense solver takes at most ",
          most, " in this much memory. Use ", Remedy{"inducing", "solver='inducing'"},
          ", which is approximate; or, for one input, a ",
          "Matern kernel with solver='auto', which is exact at any size");
}

SolverKind Method::choose(const Kernel& kernel, Index rows, Index inputs) const {
  if (kind == SolverKind::inducing) {
    const Index count = std::ssize(inducing) / inputs;
    require(count >= 1 && count <= kMostInducingPoints && count * inputs == std::ssize(inducing),
            About{"inducing"}, "has ", count, " points; give 1 to ", kMostInducingPoints, ", of ",
            inputs, " columns");
    check_values({inducing.data(), count, inputs}, "inducing");
    return kind;
  }
  if (kind != SolverKind::dense && has_state_space(kernel)) return SolverKind::state_space;
  require(kind != SolverKind::state_space, About{"solver"},
          "is 'state_space', which needs one input and a single Matern kernel; use 'auto'");
  check_dense_size(rows, 1);
  return SolverKind::dense;
}

std::unique_ptr<Solver> Method::make(const Sample& sample, const Kernel& kernel,
                                     double noise) const {
  const Index inputs = sample.x().columns;
  const SolverKind chosen = choose(kernel, sample.size(), inputs);
  if (!sample.subjects().empty()) {
    require(chosen == SolverKind::inducing, "a sample with subjects needs inducing points");
    require(static_cast<double>(sample.size()) * std::ssize(inducing) / inputs <= kMostCorrelated,
            About{"X"}, "has ", sample.size(), " rows with subjects, and ",
            std::ssize(inducing) / inputs, " inducing points; their product may be at most ",
            kMostCorrelated, ", so give ",
            Remedy{"fewer_inducing", "solver='inducing' with fewer points"});
    return std::make_unique<CorrelatedSolver>(sample, kernel, noise, as_table(inducing, inputs));
  }
  if (chosen == SolverKind::dense) return dense_solver(sample, kernel, noise);
  if (chosen == SolverKind::state_space) return state_space_solver(sample, kernel, noise);
  return inducing_solver(sample, kernel, noise, as_table(inducing, inputs));
}

Likelihood::Likelihood(const Sample& sample, const Solver& solver) {
  const Block gram = solver.gram();
  const std::vector<Index>& span = sample.span();
  const Index p = std::ssize(span);
  freedom = sample.size() - p;
  mix = Matrix(gram.rows, 1 + p, 0.0);
  mix(0, 0) = 1;
  misfit = gram(0, 0);
  double log_determinant = solver.log_determinant();
  if (p > 0) {
    const Matrix factor(p, p);
    for (Index j = 0; j < p; ++j) {
      for (Index i = 0; i < p; ++i) factor(i, j) = gram(1 + span[i], 1 + span[j]);
      mix(1 + span[j], 1 + j) = 1;
    }
    if (!algebra().cholesky(factor)) return;
    const Block whitening = mix.column_range(1, p);
    algebra().solve_transposed(factor, whitening);
    const Matrix explained = algebra().product(Form::atb, whitening, gram.column_range(0, 1));
    algebra().multiply(Form::ab, -1, whitening, explained, 1, mix.column_range(0, 1));
    for (Index j = 0; j < p; ++j) {
      misfit -= square(explained(j, 0));
      log_determinant += 2 * std::log(factor(j, j));
    }
  }
  misfit = std::max(misfit, 0.0);
  const double total = misfit + log_determinant + freedom * std::log(2 * std::numbers::pi);
  if (std::isfinite(total)) value = -total / 2;
}

}  // namespace analogon::gp
