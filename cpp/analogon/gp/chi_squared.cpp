#include "analogon/gp/chi_squared.hpp"

#include <cmath>
#include <numbers>

#include "analogon/gp/algebra.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

using Pair = std::array<double, 2>;
using Pairs = std::array<Pair, 2>;

// Not finite if the system is singular.
Pair solve(const Pairs& a, const Pair& b) {
  const double determinant = a[0][0] * a[1][1] - a[0][1] * a[1][0];
  return {(b[0] * a[1][1] - a[0][1] * b[1]) / determinant,
          (a[0][0] * b[1] - b[0] * a[1][0]) / determinant};
}

// chi2 over one choice of signs, from its factorisation at u = 0, where the mean is D and the
// covariance is W. Its slope in u_i is g_i (2 dB_i - dw_i g_i), with g = R' covariance^-1 mean.
struct Surface {
  double start;  // D' W^-1 D
  Pair e;        // R' W^-1 D
  Pairs gram;    // R' W^-1 R
  std::array<Segment, 2> levels;

  double at(const Pair& u) const {
    Pair t, q, p;
    for (int i = 0; i < 2; ++i) {
      t[i] = u[i] * levels[i].mean_rise;
      q[i] = u[i] * levels[i].variance_rise;
    }
    for (int i = 0; i < 2; ++i) p[i] = e[i] + gram[i][0] * t[0] + gram[i][1] * t[1];
    const Pair g = solve(
        {{{1 + gram[0][0] * q[0], gram[0][1] * q[1]}, {gram[1][0] * q[0], 1 + gram[1][1] * q[1]}}},
        p);
    double value = start;
    for (int i = 0; i < 2; ++i) value += (e[i] + p[i]) * t[i] - p[i] * q[i] * g[i];
    return std::max(value, 0.0);
  }

  // Each u_i is in one of four states: 0, 1, or free with one of the two g_i that flatten the
  // slope. Then g = e + gram (u (dB - dw g)) is linear in the two unknowns that are left.
  Pair candidate(const std::array<int, 2>& states) const {
    Pairs system{};
    Pair right = e;
    for (int j = 0; j < 2; ++j) {
      const double rise = levels[j].mean_rise, widening = levels[j].variance_rise;
      const bool at_end = states[j] < 2;
      const double g = states[j] == 3 ? 2 * rise / widening : 0;
      for (int i = 0; i < 2; ++i) {
        system[i][j] = gram[i][j] * (at_end ? states[j] * widening : widening * g - rise);
        if (at_end) right[i] += gram[i][j] * states[j] * rise;
      }
      system[j][j] += at_end ? 1 : 0;
      right[j] -= g;
    }
    Pair u = solve(system, right);
    for (int j = 0; j < 2; ++j) u[j] = states[j] < 2 ? states[j] : std::clamp(u[j], 0.0, 1.0);
    return u;
  }
};

}  // namespace

Range chi_squared_range(Block rows, Block covariance, const std::array<LevelSegments, 2>& levels) {
  for (int group = 0; group < 2; ++group) {
    const Segment& level = levels[group][0];
    const Block residual = rows.row_range(1 + group, 1);
    rows.row_range(0, 1).add(level.mean, residual);
    algebra().multiply(Form::atb, level.variance, residual, residual, 1, covariance);
  }
  require(algebra().cholesky(covariance),
          "the difference of the curves has no variance under some ",
          "priors; give a smaller c, or a larger noise");
  algebra().solve_transposed(covariance, rows);
  const Matrix products = algebra().product(Form::abt, rows, rows);

  Range range;
  for (int signs = 0; signs < 4; ++signs) {
    const Surface surface{products(0, 0),
                          {products(1, 0), products(2, 0)},
                          {{{products(1, 1), products(1, 2)}, {products(2, 1), products(2, 2)}}},
                          {levels[0][signs % 2], levels[1][signs / 2]}};
    // Every candidate is a member, and the corners are among them. A singular system gives NaN;
    // an edge then holds the minimum.
    for (int states = 0; states < 16; ++states) {
      const Pair u = surface.candidate({states % 4, states / 4});
      if (!std::isnan(u[0] + u[1])) range.include(surface.at(u));
    }
  }
  return range;
}

// For whole degrees of freedom, Q(a + 1, x) = Q(a, x) + x^a exp(-x) / Gamma(a + 1).
double chi_squared_tail(double statistic, Index dof) {
  const double x = statistic / 2;
  if (!(x > 0)) return 1;
  if (std::isinf(x)) return 0;
  const bool odd = dof % 2 == 1;
  double tail = odd ? std::erfc(std::sqrt(x)) : 0;
  double log_term = odd ? std::log(4 * x / std::numbers::pi) / 2 - x : -x;
  for (Index twice = dof % 2; twice < dof; twice += 2) {
    tail += std::exp(log_term);
    log_term += std::log(2 * x / (twice + 2));
  }
  return std::min(tail, 1.0);
}

double chi_squared_critical(double alpha, Index dof) {
  double low = 0, high = 4.0 * dof + 3000;
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (chi_squared_tail(middle, dof) > alpha ? low : high) = middle;
  }
  return high;
}

}  // namespace analogon::gp
