// Compares the curves of two or more groups: the whole test, from rows to a verdict.
//
// With tuned kernels, subjects or counts, each pair gets one curve through both groups' rows and a
// gap between them (gap_test.hpp). With everything held it gets the test of Mangili (2016)
// (comparison.hpp). Holm's method adjusts the pairs for their number.
#pragma once

#include "analogon/gp/comparison.hpp"
#include "analogon/gp/dependence.hpp"

namespace analogon::gp {

enum class Outcome : std::uint8_t { automatic, continuous, counts, proportions };

struct Study {
  Table x;
  Values y;
  Values groups;      // 0, 1 and so on, for each row
  Values subjects{};  // a number for each row; one that is in two groups is one subject
  Values trials{};    // for each row, of which y is the successes or their share
  Values noise{};     // a variance for each row, or kMissing throughout a group
};

struct StudyOptions {
  // Each kernel comes with a noise for each group, which is kMissing if unknown.
  FitOptions fit;
  Region region{};  // with no sides, where both groups have data
  Grid grid{};
  Index grid_size = 0;  // for a grid that is spread over the region
  double alpha = 0.05;
  double eps = 0.01;
  double margin = kMissing;  // curves that are within it of each other are equivalent
  double c = kMissing;       // by default 10 for the paper's test, and 0.1 otherwise
  bool raw_units = false;
  double likelihood_margin = kInfinity;
  Outcome outcome = Outcome::automatic;
};

struct Curve {
  std::vector<Range> mean;
  std::vector<Range> interval;  // pointwise
};

// What was found of one pair of groups.
struct Finding {
  std::array<Index, 2> groups{};
  Comparison comparison{};  // with a test for each kernel that was kept
  Index likeliest = 0;
  std::vector<Index> kept;  // places in the set of kernels
  Index dropped = 0;
  Kernel kernel;  // the likeliest
  std::array<double, 2> noise{};

  Region region;
  std::vector<double> points;   // row-major
  std::array<Curve, 3> curves;  // the first, the second, and the first less the second
  std::vector<Range> band;      // of the difference: simultaneous over the points and the pairs
  // With a margin: about how many times the data would settle it, if the estimate stayed.
  double growth = kMissing;

  Outcome outcome = Outcome::continuous;
  Dependence dependence = Dependence::none;
  std::array<Index, 3> subjects{};  // in the first group, in the second, and in both
  double persistence = 0;
  Warp warp;
  bool uneven_noise = false;
  bool interpolates = false;  // a row is over half of its own fit
  double jitter = 0;
  Index inducing = 0;
  double missed_variance = 0;
  bool converged = true;
};

struct Report {
  Decision decision;
  Range p_value;               // that all the curves are equal
  std::vector<Finding> pairs;  // (0, 1), (0, 2), ..., (1, 2), ...
};

Report compare_groups(const Study& study, const StudyOptions& options, Job& job);

}  // namespace analogon::gp
