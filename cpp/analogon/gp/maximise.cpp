#include "analogon/gp/maximise.hpp"

#include <cmath>
#include <tuple>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/eigen_view.hpp"

namespace analogon::gp {
namespace {

using Numbers = std::vector<double>;

constexpr int kMostSteps = 400;
constexpr double kWidestStep = 3;

double inner(const Numbers& a, const Numbers& b) { return (view(a) * view(b)).sum(); }

double largest(const Numbers& values) { return view(values).matrix().lpNorm<Eigen::Infinity>(); }

// Solves (curvature + ridge I) step = slope in the free variables, with about the least ridge that
// keeps each component within the radius.
Numbers newton_step(const Numbers& curvature, const Numbers& slope, const std::vector<Index>& free,
                    double radius) {
  const Index n = std::ssize(slope), count = std::ssize(free);
  const Matrix system(count, count), solution(1, count);
  Numbers step(n);
  for (double ridge = 0; std::isfinite(ridge); ridge = std::max(3 * ridge, 1e-7)) {
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < count; ++i) system(i, j) = curvature[free[i] + n * free[j]];
      system(j, j) += ridge;
      solution(0, j) = slope[free[j]];
    }
    if (!algebra().cholesky(system)) continue;
    algebra().solve_transposed(system, solution);
    algebra().solve(system, solution);
    for (Index j = 0; j < count; ++j) step[free[j]] = solution(0, j);
    if (largest(step) <= radius) return step;
  }
  return Numbers(n);
}

// BFGS, with Powell's damping to keep the estimate positive definite. `fall` is that of the slope.
void learn_curvature(Numbers& curvature, const Numbers& step, const Numbers& fall) {
  Eigen::Map<Eigen::MatrixXd> estimate(curvature.data(), std::ssize(step), std::ssize(step));
  const Eigen::VectorXd expected = estimate.lazyProduct(view(step).matrix());
  const double model = expected.dot(view(step).matrix()), seen = inner(step, fall);
  if (!(model > 0) || !std::isfinite(seen)) return;
  const double trust = seen >= 0.2 * model ? 1 : 0.8 * model / (model - seen);
  const Eigen::VectorXd damped = trust * view(fall).matrix() + (1 - trust) * expected;
  estimate += damped.lazyProduct(damped.transpose()) / damped.dot(view(step).matrix()) -
              expected.lazyProduct(expected.transpose()) / model;
}

}  // namespace

void maximise(Objective& objective, Values lower, Values upper, double tolerance, Climb& climb,
              double enough) {
  const Index n = std::ssize(climb.at);
  for (Index i = 0; i < n; ++i) climb.at[i] = std::clamp(climb.at[i], lower[i], upper[i]);
  climb.value = objective.value(climb.at);
  climb.converged = false;
  if (!std::isfinite(climb.value)) return;
  Numbers slope = objective.gradient();
  double radius = 1;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    std::vector<Index> free;
    double steepest = 0;
    for (Index i = 0; i < n; ++i) {
      if (!(slope[i] > 0 ? climb.at[i] < upper[i] : climb.at[i] > lower[i])) continue;
      free.push_back(i);
      steepest = std::max(steepest, std::abs(slope[i]));
    }
    // The curvature may be overrated, so a small expected gain is not enough on its own.
    Numbers step = free.empty() ? Numbers(n) : newton_step(climb.curvature, slope, free, radius);
    const double hope = inner(step, slope) / 2;
    climb.converged = hope < tolerance && (steepest < 100 * tolerance || hope < tolerance / 100);
    if (climb.converged) return;

    Numbers next(n);
    view(next) = (view(climb.at) + view(step)).max(view(lower)).min(view(upper));
    const double length = largest(step);
    view(step) = view(next) - view(climb.at);
    const double value = objective.value(next);
    const bool whole = length < radius / 3;  // a ridge cuts a step to no less than about that
    if (whole && hope < enough && std::abs(value - climb.value) < enough) {
      if (value > climb.value) std::tie(climb.at, climb.value) = std::tie(next, value);
      climb.converged = true;
      return;
    }
    if (!(value > climb.value)) {
      // With so little left to gain, rounding in the value decides.
      climb.converged = hope < std::max(tolerance, enough);
      if (climb.converged) return;
      radius = length / 3;
      continue;
    }
    radius = std::min(kWidestStep,
                      value - climb.value > hope / 2 ? std::max(radius, 3 * length) : radius);
    const Numbers next_slope = objective.gradient();
    view(slope) -= view(next_slope);
    learn_curvature(climb.curvature, step, slope);
    slope = next_slope;
    climb.at = next;
    climb.value = value;
  }
}

}  // namespace analogon::gp
