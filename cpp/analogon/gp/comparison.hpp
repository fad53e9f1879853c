// The three-way test of whether two curves differ on a region.
//
// The difference on a grid is projected on the leading eigenvectors of its correlation matrix, one
// projection for all priors. The curves differ if every pair of priors rejects equality, no
// difference is found if none does, and otherwise the data cannot decide.
#pragma once

#include <array>

#include "analogon/gp/model.hpp"
#include "analogon/gp/region.hpp"

namespace analogon::gp {

enum class Decision : std::uint8_t { no_difference, different, undecided, equivalent };

// Why a decision is `undecided`.
enum class Doubt : std::uint8_t {
  none,
  priors,   // some reject equality and others do not
  kernels,  // those of the set disagree
  absent,   // a group has no row in the region
  unseen,   // no difference was found, but a group's data say nothing of over a tenth of the region
  strays,   // the gap is clear only if the noise is as modelled
  subjects,  // a group has only one
  margin,    // no difference was found, but the band does not lie within the margin
  drift,     // errors persist for so long that they cannot be told from a gap
};

struct TestOptions {
  Region region;
  Grid grid{};  // if empty, one is refined until it has four points for each degree of freedom
  double alpha = 0.05;
  double eps = 0.01;   // eigenvalues below this share of the largest are dropped
  bool tuned = false;  // whether the kernels were fitted to these data
};

// The test under one kernel.
struct Test {
  Range statistic;
  Range p_value;
  Index dof;
  double critical;
  double precise_statistic;
  double precise_p_value;
  Index grid_size;
  bool resolved;                 // false if the grid reached its limit before it was fine enough
  std::array<double, 2> unseen;  // for each group, the share of the region that it says nothing of
  bool unconfirmed;  // the upper p-value is that of a check that trusts no model of the noise
};

struct Comparison {
  Decision decision;
  Decision precise_decision;  // `undecided` only if kernels disagree
  Doubt doubt;
  std::array<bool, 2> absent;
  std::vector<Test> tests;
  bool lone_subject = false;
  bool drifts = false;

  Range p_value() const;  // over all the tests
  bool leaves_unseen() const;
  // Sets the decisions and the doubt from the rest. `needs_data` adds the doubts of coverage.
  void decide(double alpha, bool needs_data);
};

// A region with no sides passes.
void check_test(const TestOptions& options, Index inputs);

// Both models have the constant prior, the same settings, and the same kernels in the same order.
Comparison compare(Model& first, Model& second, const TestOptions& options, Job& job);

// The first curve, the second, and the first less the second, under the priors of the test.
std::array<Posterior, 3> compared_curves(Model& first, Model& second, Table x, Job& job);

}  // namespace analogon::gp
