// What every solver supplies about the zero-mean base process, with K = k(X, X) + noise and the
// sample's columns Y. Priors, bounds and tuning are written once on top of this.
#pragma once

#include <memory>
#include <vector>

#include "analogon/gp/job.hpp"
#include "analogon/gp/kernel.hpp"
#include "analogon/gp/sample.hpp"

namespace analogon::gp {

// A point whose variance, given the earlier ones, is below this share of its prior variance has
// lost nearly all its digits. The solver then gives up, and is tried again with jitter.
inline constexpr double kLeastPivot = 1e-11;
inline constexpr double kLeastJitter = 1e-10;  // as a share of the kernel's variance

struct BasePrediction {
  Matrix means;                   // k_x' K^-1 Y, a row for each point
  std::vector<double> variances;  // k(x, x) - k_x' K^-1 k_x, at least 0; empty unless asked for
};

class Solver {
 public:
  // The sample must outlive the solver. `noise` is shared by all rows.
  Solver(const Sample& sample, Kernel kernel, double noise)
      : sample_(sample),
        kernel_(std::move(kernel)),
        noise_(noise),
        gram_(sample.targets(), sample.targets(), 0.0) {}
  virtual ~Solver() = default;

  // Takes in the sample's rows that it has not seen. False if K is singular to working precision.
  // After false or an exception, discard the solver.
  virtual bool learn(Job& job) = 0;

  Block gram() const { return gram_; }  // Y' K^-1 Y
  double log_determinant() const { return log_determinant_; }
  // The share of the prior variance at the data that an approximation leaves out.
  virtual double missed_variance() const { return 0; }

  virtual BasePrediction predict(Table x, bool variances, Job& job) = 0;
  virtual Matrix covariance(Table x, Job& job) = 0;

  // With G = K^-1 Y mix: trace((G G' - K^-1) dK) / 2, for the logarithm of each parameter of the
  // kernel, and last for the shared noise itself.
  virtual std::vector<double> gradient(Block mix, Job& job) = 0;
  // The same, or an estimate whose zero is within about 0.02 of the likelihood's maximum.
  virtual std::vector<double> rough_gradient(Block mix, Job& job) { return gradient(mix, job); }

 protected:
  Matrix features(Table x) const { return kernel_.features(x, sample_.x().row(0)); }
  double noise_at(Index row) const { return sample_.noise_at(row, noise_); }

  const Sample& sample_;
  Kernel kernel_;
  double noise_;
  Matrix gram_;
  double log_determinant_ = 0;
};

enum class SolverKind : std::uint8_t { automatic, dense, state_space, inducing };

struct Method {
  SolverKind kind = SolverKind::automatic;  // picks an exact solver, never `inducing`
  // Row-major points for that solver, which is the one that takes a sample with subjects.
  std::vector<double> inducing;

  // The solver for this kernel. Throws if it does not apply, or cannot hold that many rows.
  SolverKind choose(const Kernel& kernel, Index rows, Index inputs) const;
  std::unique_ptr<Solver> make(const Sample& sample, const Kernel& kernel, double noise) const;
};

// Throws if that many dense solvers of that size are past the limit, or past this machine's memory.
void check_dense_size(Index rows, Index kernels);

std::unique_ptr<Solver> dense_solver(const Sample& sample, const Kernel& kernel, double noise);
std::unique_ptr<Solver> state_space_solver(const Sample& sample, const Kernel& kernel,
                                           double noise);
std::unique_ptr<Solver> inducing_solver(const Sample& sample, const Kernel& kernel, double noise,
                                        Table points);

// The restricted likelihood, which is the density of y's contrasts and the same for every prior of
// the set. With A = F' K^-1 F and P = K^-1 - K^-1 F A^-1 F' K^-1, on p independent columns of F,
//   value = -(y' P y + log det K + log det A + (n - p) log(2 pi)) / 2.
struct Likelihood {
  Likelihood(const Sample& sample, const Solver& solver);

  double value = -kInfinity;  // stays so if A is singular
  double misfit = 0;          // y' P y
  Index freedom = 0;          // n - p
  // K^-1 Y mix = [P y, K^-1 F chol(A)^-T], which makes Solver::gradient the gradient of `value`.
  Matrix mix;
};

}  // namespace analogon::gp
