// The test of the gap, for a PooledPair.
#include <cmath>

#include "analogon/gp/pooled_pair.hpp"

namespace analogon::gp {

Finding PooledPair::compare(const PairRows& all, double band_alpha) {
  basis_->add_periods(fit_->tuned()[0].values.kernel);
  const Matrix shapes = shapes_at(rows_.table(), link_slopes_);
  std::vector<double> columns(shapes.data, shapes.data + shapes.rows * shapes.columns);
  for (std::size_t i = 0; i < columns.size(); ++i)
    columns[i] *= share_ - rows_.groups[i / shapes.rows];
  Model model = model_of(*fit_, columns);
  keep_likely({&model, 1}, fit_->tuned(), options_.likelihood_margin, finding_, job_);
  std::optional<Model> working;
  if (model.sample().errors().deviations.columns() > 0) working = working_model(model);

  finding_.points = points_to_show(options_, finding_.warp, options_.grid_size);
  const std::vector<double> points = finding_.warp.apply(as_table(finding_.points, rows_.inputs));
  for (Curve& curve : finding_.curves) {
    curve.mean.resize(points.size() / rows_.inputs);
    curve.interval.resize(curve.mean.size());
  }
  finding_.band.resize(finding_.curves[0].mean.size());
  for (Index choice = 0; choice < model.choices(); ++choice) {
    const Gap gap(model, choice, job_);
    Test test = test_of(Gap(working ? *working : model, choice, job_));
    test.unseen = add_curves(gap, as_table(points, rows_.inputs), band_alpha);
    test.grid_size = options_.grid_size > 0 ? options_.grid_size : std::ssize(finding_.band);
    test.resolved = true;
    finding_.comparison.tests.push_back(test);
  }
  describe(model, all);
  doubt_persistence(columns);
  return std::move(finding_);
}

double PooledPair::freedom() const {
  const auto [first, second, both] = finding_.subjects;
  const ErrorModel& errors = fit_->sample().errors();
  if (errors.deviations.columns() > 0) {
    return std::max<double>(first + second - both - (both > 0 ? 1 : 2), 1);
  }
  // With no noise to cover it, a corner of the curve is an error that a few rows must gauge.
  if (!fit_->moves_noise() && !finding_.interpolates) return kInfinity;
  const double rows = rows_.size();
  double left = rows * (1 - fit_->leverage()) / (1.0 + std::ssize(errors.noise));
  if (fit_->groups_differ_in_noise()) left *= std::min(share_, 1 - share_);
  const double r = errors.persistence;
  return std::max(r == 0 ? left : left * (1 - r) / (3 * (1 + r)), 1.0);
}

bool PooledPair::drifts() const {
  return finding_.persistence > 0 && freedom() < (finding_.persistence > 0.8 ? 10 : 3);
}

Model PooledPair::working_model(const Model& full) const {
  const Sample& sample = full.sample();
  std::vector<double> totals = sample.errors().subject_variances(sample.x()), sizes;
  double own = 0;
  for (Index i = 0; i < sample.size(); ++i) {
    const double noise = sample.noise_at(i, full.choice(0).noise + full.jitter(0));
    totals[i] = totals[i] * sample.scale(i) + noise;
    own += noise / totals[i] / sample.size();
    sizes.push_back(std::sqrt(totals[i]));
  }
  const double typical = mean_of(sizes);
  for (double& size : sizes) size /= typical;
  const std::vector<double> columns = contrasts(basis_->size(), sizes);
  Sample working({rows_.table(), rows_.y, as_table(columns, basis_->size()), {}, sample.subjects()},
                 Prior::carried);
  ErrorModel errors;
  errors.deviations.sides = {sample.errors().deviations.sides.front()};
  errors.deviations.factor = {std::sqrt(std::max(1 - own, 0.0)), 0, 0, 0};
  working.set_errors(std::move(errors), std::move(totals));
  std::vector<Choice> choices;
  choices.reserve(full.choices());
  for (Index i = 0; i < full.choices(); ++i) choices.push_back({full.choice(i).kernel, own});
  return {std::move(working), std::move(choices), fit_->method(), {}, job_};
}

double PooledPair::imprecision(const Gap& gap) const {
  return gap.imprecision(std::isnan(options_.c) ? kPooledC : options_.c,
                         options_.raw_units ? 1 : spread_);
}

GapTestOptions PooledPair::test_options(const Gap& gap) const {
  const bool confirm = fit_->moves_noise() || finding_.interpolates;
  return {rows_.groups,  basis_->lines(), finding_.outcome != Outcome::continuous,
          freedom(),     confirm,         imprecision(gap),
          options_.alpha};
}

Test PooledPair::test_of(const Gap& gap) const { return test_gap(gap, test_options(gap), job_); }

void PooledPair::doubt_persistence(const std::vector<double>& columns) {
  Comparison& comparison = finding_.comparison;
  if (given_subjects_ || finding_.dependence == Dependence::repeats || !fit_->moves_noise() ||
      fit_->is_exact() || rows_.size() < kLeastRowsToPersist || rows_.size() > kManyRows ||
      !is_ordered(rows_.table(), rows_.groups)) {
    return;
  }
  const Range before = comparison.p_value();
  // Allowing for persistence could only weaken a case that already fails.
  if (finding_.dependence == Dependence::none && before.lower >= options_.alpha) return;
  // Independence has 7 / 12 of the prior. More would let persistence pass for a gap, and less
  // would cost independent rows their power.
  constexpr std::array kPersistences{0.0, 0.2, 0.4, 0.6, 0.75, 0.9};
  constexpr std::array kPriors{7.0, 1.0, 1.0, 1.0, 1.0, 1.0};
  std::vector<Model> models;
  std::vector<Gap> gaps;
  models.reserve(kPersistences.size());  // the gaps refer to them
  gaps.reserve(kPersistences.size());
  for (const double persistence : kPersistences) {
    models.push_back(model_of(fit_->with_persistence(rows_.groups, persistence), columns));
    gaps.emplace_back(models.back(), 0, job_);
  }
  const Range p = p_values_in_doubt(gaps, kPriors, test_options(gaps[0]), job_);
  for (Test& test : comparison.tests) {
    include_p_value(test, p.lower);
    include_p_value(test, p.upper);
  }
  comparison.drifts = comparison.drifts ||
                      (before.upper < options_.alpha && p.upper >= options_.alpha) ||
                      (before.lower >= options_.alpha && p.lower < options_.alpha);
}

void PooledPair::describe(const Model& model, const PairRows& all) {
  const Sample& sample = model.sample();
  for (Index g = 0; g < 2; ++g) {
    const std::vector<Index> own = rows_.rows_of(g);
    for (const Index row : own) {
      finding_.noise[g] += sample.noise_at(row, model.choice(finding_.likeliest).noise);
    }
    finding_.noise[g] /= std::ssize(own);
    const std::vector<double> x = gather_rows(all.table(), all.rows_of(g));
    finding_.comparison.absent[g] = !options_.region.holds_any(as_table(x, all.inputs));
  }
  const bool by_subject = sample.errors().deviations.columns() > 0;
  finding_.comparison.lone_subject =
      by_subject && std::min(finding_.subjects[0], finding_.subjects[1]) < 2;
  finding_.comparison.drifts = drifts();
  finding_.inducing = std::ssize(fit_->method().inducing) / rows_.inputs;

  Bounds bounds = OutcomeRange::suggested_by(rows_.y).bounds;
  if (finding_.outcome == Outcome::counts) bounds = {0, kInfinity};
  if (finding_.outcome == Outcome::proportions) bounds = {0, 1};
  for (Index g = 0; g < 2; ++g) {
    Curve& curve = finding_.curves[g];
    for (std::vector<Range>* ranges : {&curve.mean, &curve.interval}) {
      for (Range& range : *ranges) range = {bounds.clip(range.lower), bounds.clip(range.upper)};
    }
  }
}

Finding compare_pooled(const PairRows& rows, const StudyOptions& options, double band_alpha,
                       Job& job) {
  return PooledPair(rows, options, job).compare(rows, band_alpha);
}

}  // namespace analogon::gp
