// A fitted Gaussian process, precise or imprecise, with one kernel or a set of them.
//
// The imprecise priors (Mangili, 2016) are GP(M h, k + (M + 1) / c h h') for all M >= 0 and h in a
// set H. None of them is ever formed: every bound follows from the zero-mean base process, applied
// to y and to each h. A model is not safe to call from two threads at once.
#pragma once

#include "analogon/gp/outcome_range.hpp"
#include "analogon/gp/posterior.hpp"
#include "analogon/gp/solver.hpp"

namespace analogon::gp {

struct Choice {
  Kernel kernel;
  double noise = 0;  // shared by all rows
};

struct Settings {
  double c = 10;
  // True takes y as it is, as the paper does. Otherwise y is measured from its estimated level, in
  // units of the prior standard deviation of an observation.
  bool raw_units = false;
};

// What a fit has learnt beside its kernels. Kernels, inducing points and errors read warped inputs.
struct Adaptation {
  Warp warp;
  ErrorModel errors;
  OutcomeRange range;
};

// The base process at some points.
struct Base {
  std::vector<double> means;      // m0
  std::vector<double> variances;  // v0, if asked for
  Matrix residuals;               // r = F(x) - k_x' K^-1 F
};

// What the data say of the multiple of one column h of F.
struct Level {
  double information;     // S = h' K^-1 h
  double estimate;        // b = h' K^-1 y / S
  double prior_variance;  // the mean of the diagonal of K
};

class Model {
 public:
  Model(Sample sample, std::vector<Choice> choices, Method method, Settings settings, Job& job);
  // The sample is as it was given: not yet warped.
  Model(Sample sample, std::vector<Choice> choices, Method method, Settings settings,
        Adaptation adaptation, Job& job);

  // O(n^2) a row when dense. If it throws, the model is as it was.
  void update(const Rows& rows, Job& job);

  // Has the outcome keep to the range that its values and its curve suggest.
  void infer_range(Job& job);

  // Drops the kernels whose flag is false. At least one must stay.
  void keep(const std::vector<bool>& wanted);

  // `basis` holds the given basis functions at x. Without `variances`, only the means hold.
  Posterior posterior(Table x, Table basis, bool variances, Job& job);

  const Sample& sample() const { return *sample_; }
  Table given_x() const;  // before any warp
  Adaptation adaptation() const { return {warp_, sample_->errors(), range_}; }
  const Settings& settings() const { return settings_; }
  Index choices() const { return std::ssize(entries_); }
  const Choice& choice(Index i) const { return entries_[i].choice; }
  SolverKind solver_kind(Index i) const;
  double jitter(Index i) const { return entries_[i].jitter; }  // added to the noise, to factorise K
  double likelihood(Index i, Job& job);
  std::vector<double> likelihood_gradient(Index i, Job& job);  // as Solver::gradient
  double missed_variance(Index i, Job& job) { return solver(i, job).missed_variance(); }

  Base base(Index i, Table x, Table basis, bool variances, Job& job);
  Matrix base_covariance(Index i, Table x, Job& job);
  Block gram(Index i, Job& job) { return solver(i, job).gram(); }
  Level level(Index i, Index function, Job& job);

 private:
  struct Entry {
    Choice choice;
    double jitter = 0;
    std::unique_ptr<Solver> solver{};  // null after a failed update, until it is next needed
  };

  Solver& solver(Index i, Job& job);
  void check_points(Table x) const;
  void factorise(std::vector<Choice> choices, Job& job);
  std::vector<Posterior::Place> places(Table x) const;
  Index segments_per_choice() const;
  void write_segments(Index i, const Base& at, Posterior& posterior, Job& job);

  std::unique_ptr<Sample> sample_;  // solvers point to it, so it must not move
  Method method_;
  Settings settings_;
  std::vector<Entry> entries_;
  Warp warp_;
  std::vector<double> given_x_;  // empty without a warp
  OutcomeRange range_;
};

}  // namespace analogon::gp
