#include "analogon/simd/scan_loops.hpp"

#include "analogon/simd/target.hpp"

namespace analogon::simd {
namespace {

// Zero where the row has an outcome and NaN where it has none: the start of each running sum.
Doubles zero_if_known(const double* outcomes) {
  const Doubles known = Doubles::load_unaligned(outcomes);
  return xsimd::select(xsimd::isnan(known), known, Doubles(0.0));
}

void squared_distances(const Scan& scan) {
  constexpr Index kChains = 4;  // independent sums hide the adder's latency
  for (Index row = 0; row < scan.rows; row += kChains * kDoubles) {
    Doubles sums[kChains];
    for (Index c = 0; c < kChains; ++c) sums[c] = zero_if_known(scan.outcomes + row + c * kDoubles);
    Index tap = 0;
    for (Index window = 0; window < scan.windows; ++window) {
      for (; tap < scan.widths[window]; ++tap) {
        const double* past = scan.past[tap] + row;
        const Doubles present(scan.present[tap]);
        const Doubles scale(scan.scales[tap]);
        for (Index c = 0; c < kChains; ++c) {
          const Doubles gap = (Doubles::load_unaligned(past + c * kDoubles) - present) * scale;
          sums[c] += gap * gap;
        }
      }
      double* out = scan.out + window * scan.rows + row;
      for (Index c = 0; c < kChains; ++c) sums[c].store_unaligned(out + c * kDoubles);
    }
  }
}

// Each window is measured from its own first value, so that its variance does not cancel and a
// constant window has none at all.
void negative_correlations(const Scan& scan) {
  const auto standard = [&](auto value, Index tap) {
    return (value - scan.centres[tap]) * scan.scales[tap];
  };
  const double present_base = standard(scan.present[0], 0);
  for (Index row = 0; row < scan.rows; row += kDoubles) {
    const Doubles base = standard(Doubles::load_unaligned(scan.past[0] + row), 0);
    Doubles sum = zero_if_known(scan.outcomes + row);
    Doubles squares(0.0);
    Doubles products(0.0);
    double present_sum = 0;
    double present_squares = 0;
    Index tap = 0;
    for (Index window = 0; window < scan.windows; ++window) {
      for (; tap < scan.widths[window]; ++tap) {
        const Doubles past = standard(Doubles::load_unaligned(scan.past[tap] + row), tap) - base;
        const double present = standard(scan.present[tap], tap) - present_base;
        sum += past;
        squares += past * past;
        products += past * present;
        present_sum += present;
        present_squares += present * present;
      }
      const auto n = static_cast<double>(tap);
      const Doubles variances =
          (squares * n - sum * sum) * (present_squares * n - present_sum * present_sum);
      const Doubles minus_r = (sum * present_sum - products * n) / xsimd::sqrt(variances);
      xsimd::select(variances > 0.0, minus_r, Doubles(kMissing))
          .store_unaligned(scan.out + window * scan.rows + row);
    }
  }
}

constexpr Index kWord = 64;

// A bit for each of up to kWord distances that is at most `radius`.
std::uint64_t bits_within(const double* distances, Index n, double radius) {
  std::uint64_t bits = 0;
  if (n < kWord) {
    for (Index i = 0; i < n; ++i) bits |= static_cast<std::uint64_t>(distances[i] <= radius) << i;
    return bits;
  }
  for (Index i = 0; i < kWord; i += kDoubles) {
    bits |= (Doubles::load_unaligned(distances + i) <= radius).mask() << i;
  }
  return bits;
}

void order_by_radius(const double* distances, Index n, const double* radii, Index levels,
                     std::int32_t* order, Index* sizes) {
  Index size = 0;
  for (Index level = 0; level <= levels; ++level) {
    for (Index first = 0; first < n && size < n; first += kWord) {
      const Index left = n - first;
      const std::uint64_t all = left < kWord ? (std::uint64_t{1} << left) - 1 : UINT64_MAX;
      std::uint64_t bits =
          level < levels ? bits_within(distances + first, left, radii[level]) : all;
      if (level > 0) bits &= ~bits_within(distances + first, left, radii[level - 1]);
      for (; bits != 0; bits &= bits - 1) {
        order[size++] = static_cast<std::int32_t>(first + platform::lowest_one(bits));
      }
    }
    if (level < levels) sizes[level] = size;
  }
}

// The upper half of a positive double's bits is a piecewise linear logarithm of it.
void bucket_by_size(const double* distances, Index n, Index buckets, std::int32_t* out) {
  constexpr std::int32_t kInfinite = 0x7ff00000;
  std::int32_t least = kInfinite;  // zeros are left out, or they would take all the range
  std::int32_t most = 0;
  for (Index i = 0; i < n; ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, distances + i, sizeof(bits));
    const auto key = static_cast<std::int32_t>((bits >> 32) & INT32_MAX);
    const std::int32_t low = key == 0 ? kInfinite : key;
    const std::int32_t high = key > kInfinite ? 0 : key;
    least = low < least ? low : least;
    most = high > most ? high : most;
    out[i] = key;
  }
  int shift = 0;
  while (((most - least) >> shift) >= buckets - 1) ++shift;
  const auto unmatched = static_cast<std::int32_t>(buckets);
  for (Index i = 0; i < n; ++i) {
    const std::int32_t bucket = out[i] < least ? 0 : 1 + ((out[i] - least) >> shift);
    out[i] = out[i] > kInfinite ? unmatched : bucket;
  }
}

}  // namespace

template <>
const ScanLoops& compiled<ScanLoops, kIsa>() {
  static constexpr ScanLoops kLoops{squared_distances, negative_correlations, order_by_radius,
                                    bucket_by_size};
  return kLoops;
}

}  // namespace analogon::simd
