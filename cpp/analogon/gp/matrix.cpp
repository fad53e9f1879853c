#include "analogon/gp/matrix.hpp"

#include "analogon/gp/eigen_view.hpp"
#include "analogon/support/platform.hpp"

namespace analogon::gp {

Matrix::Matrix(Index row_count, Index column_count)
    : Block{nullptr, row_count, column_count, std::max<Index>(row_count, 1)} {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t bytes = sizeof(double) * stride * columns;
  std::size_t space = bytes + kCacheLine;
  storage_.reset(new double[space / sizeof(double)]);
  void* start = storage_.get();
  data = static_cast<double*>(std::align(kCacheLine, bytes, start, space));
  // Touching fresh memory page by page costs a tenth of a large factorisation.
  platform::prefer_huge_pages(start, space);
}

void Block::fill(double value) const { view(*this) = value; }

void Block::assign(const Block& source) const { view(*this) = view(source); }

void Block::add(double factor, const Block& source) const { view(*this) += factor * view(source); }

// By columns, which is the order in memory.
void add_row_norms(Block rows, double factor, double* sums) {
  Eigen::Map<Eigen::ArrayXd> totals(sums, rows.rows);
  for (Index j = 0; j < rows.columns; ++j) totals += factor * view(rows).col(j).square();
}

void scale_rows(Block rows, Values factors) { view(rows).colwise() *= view(factors); }

Matrix transpose_of(Block block) {
  Matrix result(block.columns, block.rows);
  view(result) = view(block).transpose();
  return result;
}

double log_determinant_of(Block factor) {
  return 2 * view(factor).matrix().diagonal().array().log().sum();
}

}  // namespace analogon::gp
