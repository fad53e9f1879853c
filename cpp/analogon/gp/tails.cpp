#include "analogon/gp/tails.hpp"

#include <cmath>
#include <numbers>

#include "analogon/gp/chi_squared.hpp"

namespace analogon::gp {
namespace {

constexpr double kKnownFreedom = 1e6;

// Stirling's series. std::lgamma writes to a global, so threads could not share it.
double log_gamma(double x) {
  double product = 1;
  for (; x < 10; x += 1) product *= x;
  const double r = 1 / square(x);
  return (x - 0.5) * std::log(x) - x + std::log(2 * std::numbers::pi) / 2 - std::log(product) +
         (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r / 1680))) / x;
}

// The regularised incomplete beta function, by Lentz's method on its continued fraction.
double beta_below(double x, double a, double b) {
  if (!(x > 0)) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - beta_below(1 - x, b, a);
  double c = 1, d = 1 / (1 - (a + b) * x / (a + 1)), fraction = d;
  for (int m = 1; m < 2000; ++m) {
    const double middle = a + 2 * m;
    for (const double term : {m * (b - m) * x / ((middle - 1) * middle),
                              -(a + m) * (a + b + m) * x / (middle * (middle + 1))}) {
      d = 1 / (1 + term * d);
      c = 1 + term / c;
      fraction *= c * d;
    }
    if (std::abs(c * d - 1) < 1e-13) break;
  }
  const double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
  return std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) * fraction / a;
}

}  // namespace

double f_tail(double statistic, Index dof, double freedom) {
  if (!(statistic > 0) || !(freedom > 0)) return 1;
  if (freedom >= kKnownFreedom) return chi_squared_tail(statistic * dof, dof);
  return beta_below(freedom / (freedom + dof * statistic), freedom / 2, dof / 2.0);
}

// An edge adds at most angle / pi times the chance that a pair of independent variables lies
// beyond the radius z, and never more than its own point's tail.
double band_multiplier(double alpha, double freedom, Values angles) {
  Range bracket{-3, 12};  // of log z
  for (int step = 0; step < 30; ++step) {
    const double z = std::exp(bracket.middle());
    const double one = f_tail(z * z, 1, freedom), pair = f_tail(z * z / 2, 2, freedom);
    double total = one;
    for (const double angle : angles) total += std::min(one, angle / std::numbers::pi * pair);
    (total > alpha ? bracket.lower : bracket.upper) = bracket.middle();
  }
  return std::exp(bracket.upper);
}

std::vector<double> spanning_angles(Block covariance) {
  std::vector<double> angles, scales(covariance.rows);
  for (Index j = 0; j < covariance.rows; ++j) {
    if (!(covariance(j, j) > 0)) continue;
    scales[j] = 1 / std::sqrt(covariance(j, j));
    double closest = 0;
    for (Index i = 0; i < j; ++i)
      closest = std::max(closest, std::abs(covariance(i, j)) * scales[i]);
    if (j > 0) angles.push_back(std::acos(std::min(closest * scales[j], 1.0)));
  }
  return angles;
}

}  // namespace analogon::gp
