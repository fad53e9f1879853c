// Blocks and vectors as Eigen arrays, without a copy. Products and factorisations go through
// algebra.hpp, which may have a faster BLAS.
#pragma once

#include <Eigen/Core>

#include "analogon/gp/matrix.hpp"

namespace analogon::gp {

inline Eigen::Map<Eigen::ArrayXXd, 0, Eigen::OuterStride<>> view(Block block) {
  return {block.data, block.rows, block.columns, Eigen::OuterStride<>(block.stride)};
}

inline Eigen::Map<Eigen::ArrayXd> view(std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

inline Eigen::Map<const Eigen::ArrayXd> view(Values values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace analogon::gp
