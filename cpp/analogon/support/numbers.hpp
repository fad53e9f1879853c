// The index type, and the few constants that every part uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace analogon {

// Signed, so that t - lag can be tested against zero. It is the type of std::ssize and of Eigen's
// and NumPy's sizes everywhere, which std::int64_t is not on macOS.
using Index = std::ptrdiff_t;
static_assert(sizeof(Index) == 8, "analogon needs a 64-bit system");

using Values = std::span<const double>;

// NaN stands for a missing value, and for the prediction of an expert that sleeps.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr double square(double value) { return value * value; }

struct Bounds {
  double low = -kInfinity;
  double high = kInfinity;

  constexpr double clip(double value) const {  // NaN stays
    return value < low ? low : value > high ? high : value;
  }
};

// A borrowed row-major table.
template <class T>
struct TableView {
  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;

  std::span<T> row(Index i) const {
    return {data + i * columns, static_cast<std::size_t>(columns)};
  }
};
using Table = TableView<const double>;

}  // namespace analogon
