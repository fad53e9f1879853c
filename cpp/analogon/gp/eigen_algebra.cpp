// The algebra of a host that brings no LAPACK. Eigen is slow to compile, so operands are copied
// until one product and one triangular solve serve every case.
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <stdexcept>

#include "analogon/gp/algebra.hpp"

#include "analogon/gp/eigen_view.hpp"

namespace analogon::gp {
namespace {

using Dense = Eigen::MatrixXd;

Dense copy(Block block, bool transposed) {
  Dense result = view(block).matrix();
  if (transposed) result.transposeInPlace();
  return result;
}

class EigenAlgebra final : public Algebra {
 public:
  void multiply(Form form, double alpha, Block a, Block b, double beta, Block c) const override {
    const Dense result = copy(a, form == Form::atb) * copy(b, form == Form::abt);
    if (beta == 0) c.fill(0);
    view(c) = alpha * result.array() + beta * view(c);
  }

  void add_square(Form form, double alpha, Block a, Block c) const override {
    multiply(form, alpha, a, a, 1, c);
  }

  bool cholesky(Block a) const override {
    const Eigen::LLT<Dense> factor(copy(a, false));
    view(a) = factor.matrixLLT();
    return factor.info() == Eigen::Success;
  }

  void solve_transposed(Block factor, Block x) const override {
    Dense right = copy(x, true);
    copy(factor, false).triangularView<Eigen::Lower>().solveInPlace(right);
    view(x) = right.transpose();
  }

  // Reversing the order of the unknowns turns L' into a lower triangle.
  void solve(Block factor, Block x) const override {
    const Dense reversed = copy(factor, true).reverse();
    Dense right = copy(x, true).reverse();
    reversed.triangularView<Eigen::Lower>().solveInPlace(right);
    view(x) = right.reverse().transpose();
  }

  Spectrum eigen(Block a, double share, Job& job) const override {
    job.poll();
    const Eigen::SelfAdjointEigenSolver<Dense> solver(copy(a, false));
    if (solver.info() != Eigen::Success)
      throw std::runtime_error("the eigenvalues did not converge");
    view(a) = solver.eigenvectors();
    return {Values(solver.eigenvalues().data(), a.rows), a, share};
  }
};

}  // namespace

const Algebra& eigen_algebra() {
  static const EigenAlgebra kAlgebra;
  return kAlgebra;
}

}  // namespace analogon::gp
