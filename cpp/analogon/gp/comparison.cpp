#include "analogon/gp/comparison.hpp"

#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/chi_squared.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

constexpr Index kMostGridPoints = 2048;

// Both groups under one kernel. Unless the units are raw, they share an origin and a scale.
struct Groups {
  Groups(Model& first, Model& second, Index kernel, Job& job)
      : models{&first, &second}, choice(kernel) {
    const std::array found{first.level(choice, 0, job), second.level(choice, 0, job)};
    double scale = 1;
    if (!first.settings().raw_units) {
      const double pull = found[1].information / (found[0].information + found[1].information);
      origin = std::lerp(found[0].estimate, found[1].estimate, pull);
      const Index rows = first.sample().size() + second.sample().size();
      scale = std::sqrt(std::lerp(found[0].prior_variance, found[1].prior_variance,
                                  static_cast<double>(second.sample().size()) / rows));
    }
    for (int g = 0; g < 2; ++g) {
      const Ignorance ignorance{found[g].information, first.settings().c, scale};
      excess[g] = found[g].estimate - origin;
      widest[g] = 1 / found[g].information;
      levels[g] = {ignorance.segment(0, excess[g], widest[g], 1),
                   ignorance.segment(0, excess[g], widest[g], -1)};
    }
  }

  // A group's base process, with the origin as its prior mean.
  Base base(int g, Table x, Job& job) const {
    Base found = models[g]->base(choice, x, {}, true, job);
    for (Index i = 0; i < x.rows; ++i) found.means[i] += origin * found.residuals(i, 0);
    return found;
  }

  std::array<Model*, 2> models;
  Index choice;
  double origin = 0;
  std::array<LevelSegments, 2> levels;  // measured from the origin
  std::array<double, 2> excess{};       // each estimated level, less the origin
  std::array<double, 2> widest{};       // the largest variance of each level
};

// The difference on a grid, and the projection T that all priors share.
struct Difference {
  Difference(const Groups& groups, const Grid& grid, double eps, Job& job)
      : bases{groups.base(0, grid.table(), job), groups.base(1, grid.table(), job)},
        rows(3, grid.size()),
        covariance(groups.models[0]->base_covariance(groups.choice, grid.table(), job)) {
    const Index m = grid.size();
    covariance.add(1, groups.models[1]->base_covariance(groups.choice, grid.table(), job));
    const Matrix widest = Matrix::copy_of(covariance);
    for (Index i = 0; i < m; ++i) {
      rows(0, i) = bases[0].means[i] - bases[1].means[i];
      rows(1, i) = bases[0].residuals(i, 0);
      rows(2, i) = -bases[1].residuals(i, 0);
    }
    for (int g = 0; g < 2; ++g) {
      const Block residual = rows.row_range(1 + g, 1);
      algebra().multiply(Form::atb, groups.widest[g], residual, residual, 1, widest);
    }
    // Without dividing by the variance, a stretch with no data would crowd out the rest.
    std::vector<double> scales(m);
    for (Index i = 0; i < m; ++i) {
      scales[i] = widest(i, i) > 0 ? std::sqrt(grid.weights[i] / widest(i, i)) : 0;
    }
    for (Index j = 0; j < m; ++j) {
      for (Index i = 0; i < m; ++i) widest(i, j) *= scales[i] * scales[j];
    }
    projection = algebra().eigen(widest, eps, job).vectors;
    require(dof() > 0, "both curves are known exactly on the grid, so there is nothing to test; ",
            "give a noise above 0");
    for (Index j = 0; j < dof(); ++j) {
      for (Index i = 0; i < m; ++i) projection(i, j) *= scales[i];
    }
  }

  Index dof() const { return projection.columns; }

  std::array<Base, 2> bases;
  Matrix rows;  // d' and R'
  Matrix covariance;
  Matrix projection;  // T'
};

// d' C^+ d. A kernel of low rank, such as the linear one, leaves directions with no variance.
//
// Tuning is blind to each group's level, so a fitted kernel may have no variance with which to
// explain a gap between them. With `own_levels` they get a flat prior, as they had in tuning.
double precise_statistic(Block rows, Block covariance, const Groups& groups, bool own_levels,
                         Job& job) {
  const Matrix difference = Matrix::copy_of(rows.row_range(0, 1));
  const Matrix widened = Matrix::copy_of(covariance);
  for (int g = 0; own_levels && g < 2; ++g) {
    const Block residual = rows.row_range(1 + g, 1);
    difference.add(groups.excess[g], residual);
    algebra().multiply(Form::atb, groups.widest[g], residual, residual, 1, widened);
  }
  const Spectrum spectrum = algebra().eigen(widened, 1e-12, job);
  const Matrix along = algebra().product(Form::ab, difference, spectrum.vectors);
  double sum = 0;
  for (Index j = 0; j < along.columns; ++j) sum += square(along(0, j)) / spectrum.values[j];
  return sum;
}

// A point is unseen if the data have hardly reduced its variance. A fitted kernel can mislead that
// rule both ways: for a flat curve it has no variance to reduce, and for a straight one it claims
// to know the curve far beyond the data. So there the rows' positions are consulted too.
double unseen_share(const Model& model, Index choice, const Base& base, const Grid& grid,
                    const TestOptions& options) {
  const Table x = model.sample().x();
  const Region extent = Region::around(x);
  double share = 0;
  for (Index i = 0; i < grid.size(); ++i) {
    const Values point = grid.table().row(i);
    bool unseen = base.variances[i] > 0.9 * model.choice(choice).kernel.diagonal(point);
    if (options.tuned) {
      unseen = options.region.well_outside(extent, point) ||
               (unseen && !options.region.near_any(x, point));
    }
    if (unseen) share += grid.weights[i];
  }
  return share;
}

Test test_with(const Groups& groups, const TestOptions& options, Job& job) {
  const bool refine = options.grid.size() == 0;
  Grid grid =
      refine ? options.region.grid(options.region.sides.size() == 1 ? 50 : 200) : options.grid;
  Difference found(groups, grid, options.eps, job);
  while (refine && grid.size() < 4 * found.dof() && 2 * grid.size() <= kMostGridPoints) {
    grid = options.region.grid(2 * grid.size());
    found = Difference(groups, grid, options.eps, job);
  }

  const Matrix rows = algebra().product(Form::ab, found.rows, found.projection);
  const Matrix half = algebra().product(Form::ab, found.covariance, found.projection);
  job.poll();
  const Matrix covariance = algebra().product(Form::atb, found.projection, half);
  Test test{};
  test.dof = found.dof();
  test.grid_size = grid.size();
  test.resolved = grid.size() >= 4 * test.dof;
  test.critical = chi_squared_critical(options.alpha, test.dof);
  test.precise_statistic = precise_statistic(rows, covariance, groups, options.tuned, job);
  test.precise_p_value = chi_squared_tail(test.precise_statistic, test.dof);
  test.statistic = chi_squared_range(rows, covariance, groups.levels);
  test.p_value = {chi_squared_tail(test.statistic.upper, test.dof),
                  chi_squared_tail(test.statistic.lower, test.dof)};
  for (int g = 0; g < 2; ++g) {
    test.unseen[g] = unseen_share(*groups.models[g], groups.choice, found.bases[g], grid, options);
  }
  return test;
}

void check(const Model& first, const Model& second) {
  require(first.sample().prior() == Prior::constant && second.sample().prior() == Prior::constant &&
              first.choices() == second.choices(),
          "both models must have the constant prior and the same kernels");
}

Segment scaled(const Segment& level, double r) {
  return {r * level.mean, r * level.mean_rise, r * r * level.variance, r * r * level.variance_rise};
}

}  // namespace

void check_test(const TestOptions& options, Index inputs) {
  require(options.alpha > 0 && options.alpha < 1, About{"alpha"}, "is ", options.alpha,
          "; give a share between 0 and 1, such as 0.05");
  require(options.eps >= 1e-10 && options.eps <= 1, About{"eps"}, "is ", options.eps,
          "; give a share from 1e-10 to 1, such as 0.01");
  require(options.region.sides.empty() || std::ssize(options.region.sides) == inputs,
          About{"region"}, "has ", options.region.sides.size(), " sides for ", inputs,
          " inputs; give one (low, high) for each");
  require(options.grid.size() <= kMostGridPoints, About{"grid"}, "has ", options.grid.size(),
          " points; give at most ", kMostGridPoints);
}

Range Comparison::p_value() const {
  Range all;
  for (const Test& test : tests) {
    all.include(test.p_value.lower);
    all.include(test.p_value.upper);
  }
  return all;
}

bool Comparison::leaves_unseen() const {
  return std::ranges::any_of(tests,
                             [](const Test& test) { return std::ranges::max(test.unseen) > 0.1; });
}

void Comparison::decide(double alpha, bool needs_data) {
  const auto of = [alpha](Range p) {
    if (p.upper < alpha) return Decision::different;
    return p.lower >= alpha ? Decision::no_difference : Decision::undecided;
  };
  decision = of(p_value());
  doubt = decision == Decision::undecided ? Doubt::kernels : Doubt::none;
  Range precise;
  for (const Test& test : tests) {
    precise.include(test.precise_p_value);
    if (of(test.p_value) != Decision::undecided) continue;
    doubt = test.unconfirmed ? Doubt::strays : Doubt::priors;
  }
  precise_decision = of(precise);
  if (drifts && decision != Decision::different) doubt = Doubt::drift;
  // Imprecision about a constant fades as a sample grows wider, even where it has no rows.
  if (needs_data && leaves_unseen() && decision != Decision::different) doubt = Doubt::unseen;
  if (lone_subject) doubt = Doubt::subjects;
  if (needs_data && (absent[0] || absent[1])) doubt = Doubt::absent;
  if (doubt != Doubt::none) decision = Decision::undecided;
}

Comparison compare(Model& first, Model& second, const TestOptions& options, Job& job) {
  check(first, second);
  check_test(options, first.sample().x().columns);
  require(!options.region.sides.empty(), "give a region");
  Comparison result{};
  for (Index choice = 0; choice < first.choices(); ++choice) {
    result.tests.push_back(test_with({first, second, choice, job}, options, job));
  }
  result.absent = {!options.region.holds_any(first.sample().x()),
                   !options.region.holds_any(second.sample().x())};
  result.decide(options.alpha, !first.settings().raw_units);
  return result;
}

// The pairs of members fill four parallelograms in the plane of mean and variance. Every query is
// monotone in the mean, so their edges hold its extremes.
std::array<Posterior, 3> compared_curves(Model& first, Model& second, Table x, Job& job) {
  check(first, second);
  constexpr Index kEdges = 12;  // each of a group's 2 segments, from each of the other's 3 ends
  const auto blank = [&](Index each) {
    return Posterior(x.rows, std::vector<double>(each * first.choices()));
  };
  std::array result{blank(2), blank(2), blank(kEdges)};
  for (Index choice = 0; choice < first.choices(); ++choice) {
    const Groups groups(first, second, choice, job);
    for (int g = 0; g < 2; ++g) {
      const Base base = groups.base(g, x, job);
      for (Index i = 0; i < x.rows; ++i) {
        for (int sign = 0; sign < 2; ++sign) {
          Segment& own = result[g].at(i)[2 * choice + sign];
          own = scaled(groups.levels[g][sign], base.residuals(i, 0));
          own.mean += base.means[i];
          own.variance += base.variances[i];
        }
      }
    }
    for (Index i = 0; i < x.rows; ++i) {
      for (Index edge = 0; edge < kEdges; ++edge) {
        const Index g = edge / 6, end = edge % 3;
        const Segment& moving = result[g].at(i)[2 * choice + edge / 3 % 2];
        const Segment& still = result[1 - g].at(i)[2 * choice + end / 2];
        const double sign = g == 0 ? 1 : -1, u = end == 0 ? 0 : 1;
        result[2].at(i)[kEdges * choice + edge] = {
            sign * (moving.mean - still.mean_at(u)), sign * moving.mean_rise,
            moving.variance + still.variance_at(u), moving.variance_rise};
      }
    }
  }
  return result;
}

}  // namespace analogon::gp
