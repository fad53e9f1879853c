// The two curves, and the band of their gap, for a PooledPair.
#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/pooled_pair.hpp"
#include "analogon/gp/tails.hpp"

namespace analogon::gp {

std::vector<double> PooledPair::scatter_at(Table x) const {
  const ErrorModel& errors = fit_->sample().errors();
  const double noise = fit_->tuned()[0].values.noises[0] + fit_->sample().mean_noise();
  std::vector<double> result = errors.subject_variances(x);
  for (Index i = 0; i < x.rows; ++i) {
    result[i] = std::sqrt(result[i] + noise * errors.noise_factor(x.row(i)));
  }
  return result;
}

std::vector<Index> PooledPair::degrees() const {
  std::vector<Index> result(basis_->size());
  for (Index j = 0; j < basis_->size(); ++j) result[j] = basis_->degree(j);
  const ErrorModel& errors = fit_->sample().errors();
  if (!errors.noise.empty() || errors.deviations.columns() > 0) {
    result.resize(result.size() + basis_->lines(), 1);
  }
  return result;
}

Matrix PooledPair::shapes_at(Table x, Values link_slopes) const {
  const Index count = basis_->size();
  Matrix shapes(std::ssize(degrees()), x.rows);
  std::vector<double> scatter;
  if (shapes.rows > count) scatter = scatter_at(x);
  const double typical = scatter.empty() ? 1 : mean_of(scatter_at(rows_.table()));
  for (Index i = 0; i < x.rows; ++i) {
    double* own = shapes.column(i);
    basis_->write(x.row(i), own, count);
    std::copy_n(own, shapes.rows - count, own + count);
    for (Index j = 0; j < shapes.rows; ++j) {
      own[j] *=
          link_slopes[i] * (j < basis_->lines() || scatter.empty() ? 1 : scatter[i] / typical);
    }
  }
  return shapes;
}

std::vector<double> PooledPair::changes(const Kernel& kernel, Table points, Index group) const {
  std::vector<double> result(points.rows), pair(2 * points.columns);
  const Matrix k(2, 2);
  for (Index i = 0; i < points.rows; ++i) {
    if (extents_[group].holds_any(row_range(points, i, 1))) continue;
    for (Index j = 0; j < points.columns; ++j) {
      const Range side = extents_[group].sides[j];
      pair[j] = points.row(i)[j];
      pair[points.columns + j] = std::clamp(pair[j], side.lower, side.upper);
    }
    const Matrix places = kernel.features(as_table(pair, points.columns), points.row(i));
    kernel.evaluate(places, places, k);
    result[i] = std::max(k(0, 0) + k(1, 1) - 2 * k(0, 1), 0.0);
  }
  return result;
}

std::array<double, 2> PooledPair::add_curves(const Gap& gap, Table points, double band_alpha) {
  const Index m = points.rows, count = gap.score.columns;
  const GapEstimate estimate(gap, degrees(), spread_);
  if (finding_.subjects[2] > 0) {
    const double effect = design_effect(gap, rows_.groups, basis_->lines(), job_);
    estimate.covariance.add(effect - 1, estimate.covariance);
  }
  const Choice& choice = gap.model.choice(gap.choice);
  const Matrix shapes = transpose_of(shapes_at(points, variance_->at(points, job_)));
  const std::vector<double> zeros(m * count);
  const Gap::At common = gap.at(points, as_table(zeros, count), true, job_);
  const std::array drift{changes(choice.kernel, points, 0), changes(choice.kernel, points, 1)};
  const double pointwise = band_multiplier(options_.alpha, freedom());

  for (Index c = 0; c < 3; ++c) {
    const Matrix loadings = Matrix::copy_of(c < 2 ? common.rests : shapes);
    if (c < 2) loadings.add(share_ - c, shapes);
    const Matrix means = algebra().product(Form::abt, loadings, estimate.mean);
    const Matrix spread = algebra().product(Form::ab, loadings, estimate.covariance);
    const double simultaneous =
        c < 2 ? 0
              : band_multiplier(band_alpha, freedom(),
                                spanning_angles(algebra().product(Form::abt, spread, loadings)));
    for (Index i = 0; i < m; ++i) {
      double variance = c == 2 ? drift[0][i] + drift[1][i] : common.variances[i];
      if (c < 2) variance += std::max(drift[c][i] - drift[1 - c][i], 0.0);
      for (Index j = 0; j < count; ++j) variance += spread(i, j) * loadings(i, j);
      const double mean = means(i, 0) + (c < 2 ? common.means[i] : 0);
      const double play = imprecision(gap) * std::abs(loadings(i, 0));
      const auto cover = [&](Range& range, double z) {
        const double reach = play + z * std::sqrt(std::max(variance, 0.0));
        range.include(mean - reach);
        range.include(mean + reach);
      };
      cover(finding_.curves[c].mean[i], 0);
      cover(finding_.curves[c].interval[i], pointwise);
      if (c == 2) cover(finding_.band[i], simultaneous);
    }
  }
  return unseen_shares(points, common.variances, choice);
}

std::array<double, 2> PooledPair::unseen_shares(Table points, Values variances,
                                                const Choice& choice) const {
  const Region region = options_.region.warped(finding_.warp);
  std::array<std::vector<double>, 2> some;
  for (Index g = 0; g < 2; ++g) {
    const std::vector<double> own = gather_rows(rows_.table(), rows_.rows_of(g));
    const Table table = as_table(own, rows_.inputs);
    some[g] = gather_rows(table, some_rows(table.rows, 300));
  }
  std::array<double, 2> shares{};
  for (Index i = 0; i < points.rows; ++i) {
    const Values point = points.row(i);
    const std::array far{region.distance(as_table(some[0], rows_.inputs), point),
                         region.distance(as_table(some[1], rows_.inputs), point)};
    const bool blind = variances[i] > std::max(0.9 * choice.kernel.diagonal(point), choice.noise);
    for (Index g = 0; g < 2; ++g) {
      if (region.well_outside(extents_[g], point) || far[g] > far[1 - g] + 0.15 ||
          (blind && !region.near_any(as_table(some[g], rows_.inputs), point))) {
        shares[g] += 1.0 / points.rows;
      }
    }
  }
  return shares;
}

}  // namespace analogon::gp
