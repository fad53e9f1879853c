// The steps of a Kalman filter for a Matern process of unit variance on a line.
//
// The state is f and its first D - 1 derivatives in t = sqrt(2 D - 1) x / length, for nu = D - 1/2.
// The number type is double, or a Dual that carries derivatives along.
#pragma once

#include <array>
#include <cmath>

#include "analogon/support/numbers.hpp"

namespace analogon::gp::kalman {

// A value with its derivatives in three parameters.
struct Dual {
  double value = 0;
  std::array<double, 3> slopes{};
};

inline Dual chain(double value, double a, const Dual& x) {
  return {value, {a * x.slopes[0], a * x.slopes[1], a * x.slopes[2]}};
}
inline Dual operator+(const Dual& x, const Dual& y) {
  return {x.value + y.value,
          {x.slopes[0] + y.slopes[0], x.slopes[1] + y.slopes[1], x.slopes[2] + y.slopes[2]}};
}
inline Dual operator+(double a, const Dual& x) { return {a + x.value, x.slopes}; }
inline Dual operator*(double a, const Dual& x) { return chain(a * x.value, a, x); }
inline Dual operator*(const Dual& x, const Dual& y) { return x.value * y + chain(0, y.value, x); }
inline Dual operator-(const Dual& x, const Dual& y) { return x + -1.0 * y; }
inline Dual decay(const Dual& t) {
  const double value = std::exp(-t.value);
  return chain(value, -value, t);
}
inline Dual inverse(const Dual& x) { return chain(1 / x.value, -1 / square(x.value), x); }
inline double decay(double t) { return std::exp(-t); }
inline double inverse(double x) { return 1 / x; }

template <class T, std::size_t D>
using Vector = std::array<T, D>;
template <class T, std::size_t D>
using Square = std::array<Vector<T, D>, D>;  // by rows

template <class T, std::size_t D>
[[gnu::always_inline]] inline T dot(const Vector<T, D>& a, const Vector<T, D>& b) {
  T sum = a[0] * b[0];
  for (std::size_t k = 1; k < D; ++k) sum = sum + a[k] * b[k];
  return sum;
}

template <class T, std::size_t D>
[[gnu::always_inline]] inline Vector<T, D> times(const Square<T, D>& a, const Vector<T, D>& x) {
  Vector<T, D> result;
  for (std::size_t i = 0; i < D; ++i) result[i] = dot(a[i], x);
  return result;
}

template <std::size_t D>
Square<double, D> transposed(const Square<double, D>& a) {
  Square<double, D> result;
  for (std::size_t i = 0; i < D; ++i) {
    for (std::size_t j = 0; j < D; ++j) result[i][j] = a[j][i];
  }
  return result;
}

// a s a', for a symmetric s
template <class T, std::size_t D>
[[gnu::always_inline]] inline Square<T, D> sandwich(const Square<T, D>& a, const Square<T, D>& s) {
  Square<T, D> result;
  for (std::size_t i = 0; i < D; ++i) {
    const Vector<T, D> row = times(s, a[i]);
    for (std::size_t j = 0; j <= i; ++j) result[i][j] = result[j][i] = dot(row, a[j]);
  }
  return result;
}

// The state's covariance before any observation.
template <std::size_t D>
constexpr Square<double, D> stationary() {
  if constexpr (D == 1) {
    return {{{1}}};
  } else if constexpr (D == 2) {
    return {{{1, 0}, {0, 1}}};
  } else {
    return {{{1, 0, -1.0 / 3}, {0, 1.0 / 3, 0}, {-1.0 / 3, 0, 1}}};
  }
}

// exp(t F), where the companion matrix F has the single eigenvalue -1.
template <std::size_t D, class T>
[[gnu::always_inline]] inline Square<T, D> transition(const T& t) {
  const T e = decay(t);
  if constexpr (D == 1) {
    return {{{e}}};
  } else if constexpr (D == 2) {
    const T a = e * t;
    return {{{e + a, a}, {-1.0 * a, e - a}}};
  } else {
    const T a = e * t;
    const T b = 0.5 * (a * t);
    return {{{e + a + b, a + 2.0 * b, b},
             {-1.0 * b, e + a - 2.0 * b, a - b},
             {b - a, 2.0 * b - 3.0 * a, e - 2.0 * a + b}}};
  }
}

// The filter tracks how far the covariance lies below the stationary one. That difference moves as
// a d a' between points, with no process noise to compute.
template <class T, std::size_t D>
[[gnu::always_inline]] inline Vector<T, D> covariance_with_f(const Square<T, D>& learnt) {
  Vector<T, D> column;
  for (std::size_t i = 0; i < D; ++i) column[i] = stationary<D>()[0][i] + -1.0 * learnt[0][i];
  return column;
}

template <class T, std::size_t D>
struct Step {
  Square<T, D> move;  // from the point before
  Vector<T, D> gain;
  T variance;  // of the innovation
  T precision;

  // Moves `learnt` on by t, and conditions it on an observation with that noise.
  [[gnu::always_inline]] void take(const T& t, const T& noise, Square<T, D>& learnt) {
    move = transition<D>(t);
    learnt = sandwich(move, learnt);
    const Vector<T, D> column = covariance_with_f(learnt);
    variance = column[0] + noise;
    precision = inverse(variance);
    for (std::size_t i = 0; i < D; ++i) {
      gain[i] = column[i] * precision;
      for (std::size_t j = 0; j <= i; ++j) {
        learnt[i][j] = learnt[j][i] = learnt[i][j] + gain[i] * column[j];
      }
    }
  }

  // The same for the mean of one column of Y. Returns the innovation.
  [[gnu::always_inline]] T follow(double observed, Vector<T, D>& mean) const {
    Vector<T, D> moved = times(move, mean);
    const T innovation = observed + -1.0 * moved[0];
    for (std::size_t i = 0; i < D; ++i) mean[i] = moved[i] + gain[i] * innovation;
    return innovation;
  }
};

}  // namespace analogon::gp::kalman
