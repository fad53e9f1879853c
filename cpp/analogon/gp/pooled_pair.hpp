// One curve through the rows of both groups, and a gap between them.
//
// The errors are learnt with the plain shapes of the gap left free, so that a real gap is not taken
// for noise.
#pragma once

#include "analogon/gp/gap_basis.hpp"
#include "analogon/gp/gap_test.hpp"
#include "analogon/gp/variance_function.hpp"

namespace analogon::gp {

class PooledPair {
 public:
  PooledPair(const PairRows& all, const StudyOptions& options, Job& job);
  Finding compare(const PairRows& all, double band_alpha);

 private:
  static constexpr double kPooledC = 0.1;
  static constexpr Index kManyRows = 600;

  // The rows, and the model of their errors: pooled_errors.cpp.

  Sample blind_sample() const;
  static Sample like(const Sample& source, Sample sample);
  // The first shapes at each row, times its size and its contrast; those of the two groups differ
  // by 1. With `ones`, a column of those follows. Row-major.
  std::vector<double> contrasts(Index count, Values sizes, bool ones = false) const;
  // Those that are left free while the errors are learnt: all that a small design can show.
  Index free_shapes() const;
  void learn_errors(const FitOptions& settings, Index free);
  // On many rows, taking the gap's estimate from y is as good as leaving its shapes free in tuning,
  // and several times quicker.
  void remove_gap(const std::vector<double>& columns);
  Model model_of(const Fit& fit, const std::vector<double>& columns) const;

  // The test of the gap: pooled_test.cpp.

  // The degrees of freedom of the variance of the gap. Under persistence r they are 2 over the
  // sampling variance of log((1 + r) / (1 - r)), less a third for what the curve takes of the slow
  // errors.
  double freedom() const;
  bool drifts() const;
  // The model whose scores the test of subjects takes: each row has the variance that was learnt,
  // the gap is in its standard deviations, and any two rows of a subject are equally correlated. A
  // subject's scores are then its mean, its slope and so on, whose covariance the test estimates
  // for itself. Weights from the full model would be fitted to the very scatter that it judges.
  Model working_model(const Model& full) const;
  double imprecision(const Gap& gap) const;
  GapTestOptions test_options(const Gap& gap) const;
  Test test_of(const Gap& gap) const;
  // Along ordered rows a smooth gap and persistent errors look alike, and few rows leave the
  // persistence in doubt. So the verdict must also hold under its posterior.
  void doubt_persistence(const std::vector<double>& columns);
  void describe(const Model& model, const PairRows& all);

  // The two curves, and the band of their gap: pooled_curves.cpp.

  // The standard deviation of a row about the curve, apart from what its mean explains.
  std::vector<double> scatter_at(Table x) const;
  // The degree of each shape of the gap. Where the scatter is uneven, the lines come again at the
  // end.
  std::vector<Index> degrees() const;
  // A column for each point. Groups can part further where rows scatter more, so all but the first
  // lines follow the scatter: else the agreement of all rows at the start of a study of growth
  // would narrow the band at its end.
  Matrix shapes_at(Table x, Values link_slopes) const;
  // How much the kernel lets a curve change between a point and the nearest in a group's extent.
  std::vector<double> changes(const Kernel& kernel, Table points, Index group) const;
  // Widens the curves and the band to hold those under one kernel. Returns each group's unseen
  // share.
  std::array<double, 2> add_curves(const Gap& gap, Table points, double band_alpha);
  // A group says nothing of a point that is well beyond its rows, or much nearer to the other
  // group's. Neither does of one at which their common curve is no surer than a single row.
  std::array<double, 2> unseen_shares(Table points, Values variances, const Choice& choice) const;

  const StudyOptions& options_;
  PairRows rows_;  // warped, once the warp is known
  Job& job_;
  Finding finding_;
  std::array<Region, 2> extents_;
  bool given_subjects_ = false;
  Index levels_ = 0;   // of the first input
  double share_ = 0;   // of the rows that are the second group's
  double spread_ = 1;  // of y
  std::optional<GapBasis> basis_;
  std::optional<VarianceFunction> variance_;
  std::vector<double> link_slopes_;  // at the rows
  std::optional<Fit> fit_;
};

}  // namespace analogon::gp
