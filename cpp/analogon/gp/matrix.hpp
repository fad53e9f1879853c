// Column-major matrices as BLAS sees them: an owner, and a view of a block.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "analogon/support/numbers.hpp"

namespace analogon::gp {

struct Block {
  double* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 1;  // from one column to the next

  double& operator()(Index i, Index j) const { return data[i + j * stride]; }
  double* column(Index j) const { return data + j * stride; }
  Block row_range(Index first, Index count) const { return {data + first, count, columns, stride}; }
  Block column_range(Index first, Index count) const {
    return {column(first), rows, count, stride};
  }

  void fill(double value) const {
    for (Index j = 0; j < columns; ++j) std::fill_n(column(j), rows, value);
  }
  void assign(const Block& source) const {
    for (Index j = 0; j < columns; ++j) std::copy_n(source.column(j), rows, column(j));
  }
  // this += factor * source
  void add(double factor, const Block& source) const {
    for (Index j = 0; j < columns; ++j) {
      for (Index i = 0; i < rows; ++i) (*this)(i, j) += factor * source(i, j);
    }
  }
};

class Matrix : public Block {
 public:
  Matrix() = default;
  Matrix(Index row_count, Index column_count);  // the values are not set
  Matrix(Index row_count, Index column_count, double value) : Matrix(row_count, column_count) {
    fill(value);
  }

  static Matrix copy_of(const Block& source) {
    Matrix copy(source.rows, source.columns);
    copy.assign(source);
    return copy;
  }
  static Matrix identity(Index size) {
    Matrix unit(size, size, 0.0);
    for (Index i = 0; i < size; ++i) unit(i, i) = 1;
    return unit;
  }

 private:
  std::unique_ptr<double[]> storage_;
};

// sums[i] += factor * |row i|^2
inline void add_row_norms(Block rows, double factor, double* sums) {
  for (Index j = 0; j < rows.columns; ++j) {
    for (Index i = 0; i < rows.rows; ++i) sums[i] += factor * square(rows(i, j));
  }
}

inline Table row_range(Table table, Index first, Index count) {
  return {table.data + first * table.columns, count, table.columns};
}

constexpr Index pieces(Index count, Index size) { return (count + size - 1) / size; }

}  // namespace analogon::gp
