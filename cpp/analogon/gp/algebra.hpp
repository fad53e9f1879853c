// The dense algebra that the solvers need, on one thread: they spread tiles over threads
// themselves.
//
// Eigen does it, until a host hands over a BLAS and a LAPACK. The Python package passes SciPy's.
#pragma once

#include <vector>

#include "analogon/gp/job.hpp"
#include "analogon/gp/matrix.hpp"

namespace analogon::gp {

// Which factors of a product are transposed.
enum class Form : std::uint8_t { ab, abt, atb };

struct Spectrum {
  // From all the eigenvalues, rising, and their vectors.
  Spectrum(Values all_values, Block all_vectors, double share);

  std::vector<double> values;
  Matrix vectors;  // a column for each
};

class Algebra {
 public:
  virtual ~Algebra() = default;

  // c = alpha * product + beta * c. With beta = 0, c is not read.
  virtual void multiply(Form form, double alpha, Block a, Block b, double beta, Block c) const = 0;
  // c += alpha a a' or alpha a' a, in the lower triangle at least.
  virtual void add_square(Form form, double alpha, Block a, Block c) const = 0;
  // Replaces the lower triangle by its Cholesky factor; false if it is not positive definite.
  virtual bool cholesky(Block a) const = 0;
  // x = x L^-T, and x = x L^-1, for the lower triangle L of `factor`.
  virtual void solve_transposed(Block factor, Block x) const = 0;
  virtual void solve(Block factor, Block x) const = 0;
  // The eigenvalues of a symmetric matrix that are positive and at least `share` of the largest.
  // It overwrites the matrix.
  virtual Spectrum eigen(Block a, double share, Job& job) const = 0;

  Matrix product(Form form, Block a, Block b) const {
    Matrix c(form == Form::atb ? a.columns : a.rows, form == Form::abt ? b.rows : b.columns);
    multiply(form, 1, a, b, 0, c);
    return c;
  }
};

const Algebra& algebra();
const Algebra& eigen_algebra();

// Fortran routines with 32-bit integers.
struct Lapack {
  void (*dgemm)(char*, char*, int*, int*, int*, double*, double*, int*, double*, int*, double*,
                double*, int*);
  void (*dgemv)(char*, int*, int*, double*, double*, int*, double*, int*, double*, double*, int*);
  void (*dsyrk)(char*, char*, int*, int*, double*, double*, int*, double*, double*, int*);
  void (*dtrsm)(char*, char*, char*, char*, int*, int*, double*, double*, int*, double*, int*);
  void (*dtrsv)(char*, char*, char*, int*, double*, int*, double*, int*);
  void (*dpotrf)(char*, int*, double*, int*, int*);
  void (*dsytrd)(char*, int*, double*, int*, double*, double*, double*, double*, int*, int*);
  void (*dstedc)(char*, int*, double*, double*, double*, int*, double*, int*, int*, int*, int*);
  void (*dormtr)(char*, char*, char*, int*, int*, double*, int*, double*, double*, int*, double*,
                 int*, int*);
};

// Call it before any model is at work. The routines must allow calls from several threads at once.
void use_lapack(const Lapack& routines);

}  // namespace analogon::gp
