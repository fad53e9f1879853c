// A covariance function: a sum of products of simple factors.
//
// With r2 = sum_j ((x_j - z_j) / length_j)^2 and t = sqrt(2 nu r2), a factor is its variance times
//   squared exponential   exp(-r2 / 2)
//   Matern 1/2, 3/2, 5/2  exp(-t),  (1 + t) exp(-t),  (1 + t + t^2 / 3) exp(-t)
//   periodic              exp(-2 sum_j sin^2(pi (x_j - z_j) / period) / length_j^2)
//   linear                sum_j (x_j - origin_j) (z_j - origin_j) / length_j^2
#pragma once

#include <vector>

#include "analogon/gp/matrix.hpp"

namespace analogon::gp {

enum class Shape : std::uint8_t {
  squared_exponential,
  matern12,
  matern32,
  matern52,
  periodic,
  linear
};

// A number that is kMissing is taken from the data, by tune().
struct Factor {
  Shape shape = Shape::matern52;
  std::vector<Index> inputs;  // the columns that it reads
  double variance = kMissing;
  std::vector<double> lengths;  // one for all its inputs, or one each
  double period = kMissing;     // periodic only
  std::vector<double> origin;   // linear only: one for each of its inputs

  // What tuning leaves alone.
  bool hold_variance = false;
  bool hold_lengths = false;
  bool hold_period = false;

  Index length_index(Index input) const { return lengths.size() == 1 ? 0 : input; }
  Index parameter_count() const { return 1 + std::ssize(lengths) + (shape == Shape::periodic); }
};

struct Kernel {
  std::vector<Factor> factors;
  // Each term lists the factors of one product. A factor that leads a term leads all of its terms,
  // so the leading factors carry the units of y^2.
  std::vector<std::vector<Index>> terms;

  static Kernel single(Factor factor) { return {{std::move(factor)}, {{0}}}; }

  // Throws unless it fits data with that many inputs. Missing numbers pass unless `complete`.
  void check(Index inputs, bool complete) const;

  // Factor by factor: variance, lengths, period. Gradients are in their logarithms, in this order.
  std::vector<double> parameters() const;
  void set_parameters(Values values);
  Index parameter_count() const;

  bool leads(Index factor) const;

  // Points as the loops read them, a row each. Distances are measured from `anchor`, a point of the
  // data, before they are scaled, so that inputs such as Unix times lose no digits.
  Matrix features(Table x, Values anchor) const;

  // tile(i, j) = k(a_i, b_j), for rows of features.
  void evaluate(Block a, Block b, Block tile) const;
  double diagonal(Values x) const;  // k(x, x)
  double mean_diagonal(Table x) const;

  // gradient += sum_ij weights(i, j) d k(a_i, b_j). Overwrites the weights.
  void add_gradient(Block a, Block b, Block weights, std::span<double> gradient) const;
};

}  // namespace analogon::gp
