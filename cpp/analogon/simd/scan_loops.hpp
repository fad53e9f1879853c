// The loops of the window scan. A lane is one past row and no sum is fused or reordered, so every
// instruction set gives the same bits and the same ties.
#pragma once

#include <cstdint>

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"

namespace analogon::simd {

inline constexpr Index kScanBlock = 32;

struct Scan {
  const double* const* past;  // per tap: its value for each row
  const double* present;      // per tap
  const double* centres;      // per tap
  const double* scales;       // per tap
  const Index* widths;        // per window: the taps that it covers, ascending
  Index windows;
  const double* outcomes;  // per row; NaN rules the row out
  Index rows;              // a multiple of kScanBlock
  double* out;             // windows x rows
};

struct ScanLoops {
  void (*squared_distances)(const Scan& scan);
  void (*negative_correlations)(const Scan& scan);
  // Lists every position, by the first level whose radius is at least its distance, and in order
  // within a level. sizes[l] counts those within radii[l].
  void (*order_by_radius)(const double* distances, Index n, const double* radii, Index levels,
                          std::int32_t* order, Index* sizes);
  // out[i] rises with distances[i], roughly as its logarithm, from 0 to below `buckets`. NaN gets
  // `buckets`.
  void (*bucket_by_size)(const double* distances, Index n, Index buckets, std::int32_t* out);
};

}  // namespace analogon::simd
