// Tiles of a Gaussian process's covariance matrix, their derivatives, and their triangular solves.
#pragma once

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

// A function of the squared distance r2 between two points, or their dot product.
enum class Profile : std::uint8_t { gaussian, matern12, matern32, matern52, dot };

// Pairs of points. Feature f of point i on the a side is a[i + f * a_stride].
struct Pairs {
  const double* a;
  Index a_count;
  Index a_stride;
  const double* b;
  Index b_count;
  Index b_stride;
  Index features;
};

// A view whose steps may be negative, so that it can also be a transposed and reversed factor.
struct Triangle {
  const double* data;
  Index row_step;
  Index column_step;
};

// A tile has a row for each a and a column for each b, and is column-major.
struct CovarianceLoops {
  // tile = variance * profile
  void (*evaluate)(Profile profile, const Pairs& pairs, double variance, double* tile,
                   Index stride);
  // Returns the sum of weight * profile, and replaces each weight by weight * d profile / d r2.
  double (*differentiate)(Profile profile, const Pairs& pairs, double* weights, Index stride);
  // The sum of weight * (a_f - b_f) * (a_g - b_g), for the features f and g.
  double (*weigh_gaps)(const Pairs& pairs, Index f, Index g, const double* weights, Index stride);
  // The sum of weight * a_f * b_f.
  double (*weigh_products)(const Pairs& pairs, Index f, const double* weights, Index stride);
  // tile = tile L^-T, for the lower triangle L of `factor`, which should fit in the cache.
  // Returns how many rows it did: those that fill whole vectors.
  Index (*whiten)(Triangle factor, double* tile, Index rows, Index columns, Index stride);
};

}  // namespace analogon::simd
