// A table whose rows are padded with zeros to whole vectors, and the loops that work on it.
#pragma once

#include <algorithm>
#include <cmath>
#include <new>
#include <span>
#include <vector>

#include "analogon/simd/classify_loops.hpp"
#include "analogon/simd/mix_loops.hpp"

namespace analogon::classify {

inline const simd::ClassifyLoops& loops() { return simd::loops<simd::ClassifyLoops>(); }

constexpr Index padded(Index width) {
  return (width + simd::kRowAlign - 1) / simd::kRowAlign * simd::kRowAlign;
}

// exp(x) to second order, for a small step in a logarithm. The first order alone would shrink a
// number whose steps are noise.
constexpr double nearly_exp(double x) { return 1 + x * (1 + x / 2); }

// Probabilities proportional to exp(scores), in place.
inline void softmax(double* scores, Index n) {
  if (n == 2) {
    const double odds = std::exp(std::clamp(scores[1] - scores[0], -300.0, 300.0));
    scores[0] = 1 / (1 + odds);
    scores[1] = odds * scores[0];
    return;
  }
  simd::loops<simd::MixLoops>().softmax(scores, 0, scores, scores, scores, n);
}

// So that no vector straddles two cache lines.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), kLine)); }
  void deallocate(T* values, std::size_t /*n*/) { ::operator delete(values, kLine); }
  bool operator==(const LineAllocator&) const = default;
};

class Rows {
 public:
  Rows() = default;
  Rows(Index rows, Index width) : rows_(rows), stride_(padded(width)), values_(rows * stride_) {}

  Index rows() const { return rows_; }
  Index stride() const { return stride_; }
  double* operator[](Index row) { return values_.data() + row * stride_; }
  const double* operator[](Index row) const { return values_.data() + row * stride_; }
  std::span<double> values() { return values_; }

  // Of the first `rows` rows and `width` columns.
  simd::RowShape shape(Index rows, Index width) const { return {rows, padded(width), stride_}; }

  void add_row() { values_.resize(++rows_ * stride_); }

 private:
  Index rows_ = 0;
  Index stride_ = 0;
  std::vector<double, LineAllocator<double>> values_;
};

}  // namespace analogon::classify
