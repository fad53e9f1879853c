// The hot loops of the local estimators. Every distance is a squared Euclidean one.
//
// Points come in blocks of kBlock, a column at a time: block[column * kBlock + lane]. A lane that
// holds no point is NaN, and so fails every comparison. Points, boxes and groups are 64-byte
// aligned.
#pragma once

#include <cstdint>

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

struct LocalLoops {
  static constexpr Index kBlock = 8;
  static constexpr Index kGroup = 64;  // points to a bit mask

  // The weight of a distance d <= limit, with u = (d - shift) * rate: 1, 1 + u or exp(u).
  // For the last, u must be from -700 to 0.
  enum class Shape : std::uint8_t { flat, linear, exponential };
  struct Weighting {
    Shape shape;
    double shift, rate, limit;
  };
  struct Totals {
    double weight, value;
  };

  // out[i] = the distance from `query` to point i of `blocks` blocks.
  void (*distances)(const double* points, Index blocks, const double* query, Index columns,
                    double* out);
  // The same for up to kGroup points. Bit i of the result is set if out[i] <= bound.
  std::uint64_t (*within)(const double* points, Index blocks, const double* query, Index columns,
                          double bound, double* out);
  // The distances to kBlock boxes, given as a block of low corners and a block of high ones. Bit i
  // of the result is set if out[i] <= bound.
  std::uint64_t (*boxes_within)(const double* boxes, const double* query, Index columns,
                                double bound, double* out);
  // out[i] = how many of `count` values are below values[i]. Both arrays have room for whole
  // blocks.
  void (*ranks)(const double* values, Index count, double* out);
  // weights[i] = w * counts[i], with w the weight of distances[i]. Gives the sums of those, and of
  // w * values[i].
  Totals (*weigh)(const double* distances, const double* counts, const double* values, Index blocks,
                  const Weighting& weighting, double* weights);
  // The sum of the weights whose label is `label`.
  double (*label_weight)(const double* weights, const double* labels, Index blocks, double label);
  // A group is (1 + columns) rows of kGroup floats. For query q and point i,
  // scores[q * kGroup + i] = group[0][i] + sum_j queries[q][j] group[1 + j][i], and bit i of
  // masks[q] is set if that is at most bounds[q]. Only those scores are sure to be written.
  void (*screen)(const float* group, Index columns, const float* queries, const float* bounds,
                 Index count, float* scores, std::uint64_t* masks);
};

}  // namespace analogon::simd
