// Column-major matrices as BLAS sees them: an owner, and a view of a block.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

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

  void fill(double value) const;
  void assign(const Block& source) const;
  void add(double factor, const Block& source) const;  // this += factor * source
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
void add_row_norms(Block rows, double factor, double* sums);
void scale_rows(Block rows, Values factors);
Matrix transpose_of(Block block);
double log_determinant_of(Block factor);  // of the matrix that has this Cholesky factor

inline double sum_of(Values values) { return std::accumulate(values.begin(), values.end(), 0.0); }
inline double mean_of(Values values) { return sum_of(values) / std::ssize(values); }

inline Table as_table(Values values, Index columns) {
  return {values.data(), std::ssize(values) / columns, columns};
}

// Row-major. A table with no rows gives none.
inline std::vector<double> gather_rows(Table table, std::span<const Index> rows) {
  std::vector<double> result(table.rows == 0 ? 0 : rows.size() * table.columns);
  double* next = result.data();
  for (std::size_t i = 0; table.rows > 0 && i < rows.size(); ++i) {
    for (const double value : table.row(rows[i])) *next++ = value;
  }
  return result;
}
inline std::vector<double> gather_rows(Values values, std::span<const Index> rows) {
  return gather_rows(as_table(values, 1), rows);
}

inline Table row_range(Table table, Index first, Index count) {
  return {table.data + first * table.columns, count, table.columns};
}

constexpr Index pieces(Index count, Index size) { return (count + size - 1) / size; }

}  // namespace analogon::gp
