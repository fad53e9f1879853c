#include "analogon/gp/matrix.hpp"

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

}  // namespace analogon::gp
