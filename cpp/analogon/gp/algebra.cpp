#include "analogon/gp/algebra.hpp"

#include <optional>
#include <stdexcept>

#include "analogon/simd/covariance_loops.hpp"

namespace analogon::gp {
namespace {

// Fortran takes every argument by address. A temporary lives until the call returns.
template <class T>
struct Argument {
  T value;
  operator T*() { return &value; }
};
Argument<int> whole(Index value) { return {static_cast<int>(value)}; }
Argument<char> flag(char value) { return {value}; }

class LapackAlgebra final : public Algebra {
 public:
  explicit LapackAlgebra(const Lapack& routines) : call_(routines) {}

  void multiply(Form form, double alpha, Block a, Block b, double beta, Block c) const override {
    const Index inner = form == Form::atb ? a.rows : a.columns;
    if (c.rows == 1 && inner > 0 && form != Form::atb) {  // dgemm would first copy all of b
      call_.dgemv(flag(form == Form::abt ? 'N' : 'T'), whole(b.rows), whole(b.columns), &alpha,
                  b.data, whole(b.stride), a.data, whole(a.stride), &beta, c.data, whole(c.stride));
      return;
    }
    call_.dgemm(flag(form == Form::atb ? 'T' : 'N'), flag(form == Form::abt ? 'T' : 'N'),
                whole(c.rows), whole(c.columns), whole(inner), &alpha, a.data, whole(a.stride),
                b.data, whole(b.stride), &beta, c.data, whole(c.stride));
  }

  void add_square(Form form, double alpha, Block a, Block c) const override {
    const bool across = form == Form::atb;
    double one = 1;
    call_.dsyrk(flag('L'), flag(across ? 'T' : 'N'), whole(c.rows),
                whole(across ? a.rows : a.columns), &alpha, a.data, whole(a.stride), &one, c.data,
                whole(c.stride));
  }

  bool cholesky(Block a) const override {
    int failed = 0;
    call_.dpotrf(flag('L'), whole(a.rows), a.data, whole(a.stride), &failed);
    return failed == 0;
  }

  // On tiles, dtrsm runs at under half the rate of dgemm. So the diagonal blocks go to our own
  // loop.
  void solve_transposed(Block factor, Block x) const override {
    if (x.rows < 8) return divide(factor, true, x);
    for (Index first = 0; first < x.columns; first += block_for(x)) {
      const Block tile = x.column_range(first, std::min(block_for(x), x.columns - first));
      const Block band = factor.row_range(first, tile.columns);
      const Block diagonal = band.column_range(first, tile.columns);
      if (first > 0) {
        multiply(Form::abt, -1, x.column_range(0, first), band.column_range(0, first), 1, tile);
      }
      const Index done = simd::loops<simd::CovarianceLoops>().whiten(
          {diagonal.data, 1, diagonal.stride}, tile.data, tile.rows, tile.columns, tile.stride);
      if (done < tile.rows) divide(diagonal, true, tile.row_range(done, tile.rows - done));
    }
  }

  // The same from the last column back: reversing the unknowns turns L' into a lower triangle.
  void solve(Block factor, Block x) const override {
    if (x.rows < 8) return divide(factor, false, x);
    for (Index end = x.columns; end > 0; end -= block_for(x)) {
      const Index size = std::min(block_for(x), end), rest = x.columns - end;
      const Block tile = x.column_range(end - size, size);
      const Block band = factor.column_range(end - size, size);
      const Block diagonal = band.row_range(end - size, size);
      if (rest > 0) {
        multiply(Form::ab, -1, x.column_range(end, rest), band.row_range(end, rest), 1, tile);
      }
      const Index done = simd::loops<simd::CovarianceLoops>().whiten(
          {&diagonal(size - 1, size - 1), -diagonal.stride, -1}, tile.column(size - 1), tile.rows,
          size, -tile.stride);
      if (done < tile.rows) divide(diagonal, false, tile.row_range(done, tile.rows - done));
    }
  }

  // The three steps of dsyevd, so that the job is heard between them and only the vectors that are
  // kept take the last.
  Spectrum eigen(Block a, double share, Job& job) const override {
    const Index n = a.rows;
    std::vector<double> diagonal(n), beside(n), reflectors(n), work(5000 + 64 * n + n * n);
    std::vector<int> whole_work(3 + 5 * n);
    const Matrix vectors(n, n);
    int failed = 0;
    job.poll();
    call_.dsytrd(flag('L'), whole(n), a.data, whole(a.stride), diagonal.data(), beside.data(),
                 reflectors.data(), work.data(), whole(std::ssize(work)), &failed);
    job.poll();
    call_.dstedc(flag('I'), whole(n), diagonal.data(), beside.data(), vectors.data,
                 whole(vectors.stride), work.data(), whole(std::ssize(work)), whole_work.data(),
                 whole(std::ssize(whole_work)), &failed);
    if (failed != 0) throw std::runtime_error("the eigenvalues did not converge");
    Spectrum kept(diagonal, vectors, share);
    job.poll();
    call_.dormtr(flag('L'), flag('L'), flag('N'), whole(n), whole(kept.vectors.columns), a.data,
                 whole(a.stride), reflectors.data(), kept.vectors.data, whole(kept.vectors.stride),
                 work.data(), whole(std::ssize(work)), &failed);
    job.poll();
    return kept;
  }

 private:
  // The columns that our loop solves at a time. It takes a factor whole if that fits in the cache.
  static Index block_for(Block x) { return x.columns <= 512 ? x.columns : 240; }

  void divide(Block factor, bool transposed, Block x) const {
    if (x.rows == 1) {
      call_.dtrsv(flag('L'), flag(transposed ? 'N' : 'T'), flag('N'), whole(x.columns), factor.data,
                  whole(factor.stride), x.data, whole(x.stride));
      return;
    }
    double one = 1;
    call_.dtrsm(flag('R'), flag('L'), flag(transposed ? 'T' : 'N'), flag('N'), whole(x.rows),
                whole(x.columns), &one, factor.data, whole(factor.stride), x.data, whole(x.stride));
  }

  Lapack call_;
};

std::optional<LapackAlgebra> hosted;

}  // namespace

Spectrum::Spectrum(Values all_values, Block all_vectors, double share) {
  for (const double value : all_values) {
    if (value > 0 && value >= share * all_values.back()) values.push_back(value);
  }
  const Index count = std::ssize(values);
  vectors = Matrix::copy_of(all_vectors.column_range(all_vectors.columns - count, count));
}

const Algebra& algebra() { return hosted ? *hosted : eigen_algebra(); }

void use_lapack(const Lapack& routines) { hosted.emplace(routines); }

}  // namespace analogon::gp
