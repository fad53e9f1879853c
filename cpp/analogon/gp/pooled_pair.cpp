// One curve through the rows of both groups, and a gap between them.
//
// The errors are learnt with the plain shapes of the gap left free, so that a real gap is not taken
// for noise.
#include <cmath>
#include <map>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/gap_basis.hpp"
#include "analogon/gp/gap_test.hpp"
#include "analogon/gp/tails.hpp"
#include "analogon/gp/variance_function.hpp"

namespace analogon::gp {
namespace {

constexpr double kPooledC = 0.1;
constexpr Index kManyRows = 600;

// In the first group, in the second, and in both.
std::array<Index, 3> count_subjects(Values subjects, Values groups) {
  std::map<double, std::array<bool, 2>> seen;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    seen[subjects[i]][static_cast<Index>(groups[i])] = true;
  }
  std::array<Index, 3> counts{};
  for (const auto& [subject, in] : seen) {
    counts[0] += in[0] ? 1 : 0;
    counts[1] += in[1] ? 1 : 0;
    counts[2] += in[0] && in[1] ? 1 : 0;
  }
  return counts;
}

// The groups may differ beyond the region, so rows there are left out on each side where both have
// some. All are kept if that would leave a group none.
PairRows rows_in(const Region& region, const PairRows& all) {
  const Region common = Region::common_to(all.extent_of(0), all.extent_of(1));
  Region kept = region;
  for (Index j = 0; j < all.inputs; ++j) {
    if (region.sides[j].lower <= common.sides[j].lower) kept.sides[j].lower = -kInfinity;
    if (region.sides[j].upper >= common.sides[j].upper) kept.sides[j].upper = kInfinity;
  }
  std::vector<Index> rows;
  for (Index i = 0; i < all.size(); ++i) {
    if (kept.holds_any(row_range(all.table(), i, 1))) rows.push_back(i);
  }
  PairRows inside(all.view(), rows, 1);
  return inside.rows_of(0).empty() || inside.rows_of(1).empty() ? all : inside;
}

// Turns the groups' noises into one for each row, or into one for all as a start.
void pool_noises(PairRows& rows, FitOptions& options, Job& job) {
  const std::vector<double> given = options.kernels.front().noises;
  for (Index g = 0; !rows.noise.empty() && g < 2; ++g) {
    const Sample own = rows.sample_of(g);
    if (!own.noise().empty()) continue;
    FitOptions alone = options;
    alone.kernels = {{options.kernels.front().kernel, {given[g]}}};
    const double noise = Fit(own, {}, alone, job).choices()[0].noise;
    for (const Index row : rows.rows_of(g)) rows.noise[row] = noise;
  }
  const bool apart = rows.noise.empty() && std::abs(given[0] - given[1]) > 0;
  if (apart && options.tuning.hold_noise) {
    for (const double group : rows.groups) rows.noise.push_back(given[static_cast<Index>(group)]);
  }
  for (Hyperparameters& values : options.kernels) {
    values.noises = {rows.noise.empty() ? std::fmax(values.noises[0], values.noises[1]) : 0};
  }
}

class PooledPair {
 public:
  PooledPair(const PairRows& all, const StudyOptions& options, Job& job)
      : options_(options), rows_(rows_in(options.region, all)), job_(job) {
    FitOptions settings = options.fit;
    settings.tuning.for_test = true;
    pool_noises(rows_, settings, job);
    finding_.subjects = count_subjects(rows_.subjects, rows_.groups);
    const auto [first, second, both] = finding_.subjects;
    given_subjects_ = first > 0;
    if (first + second - both == rows_.size()) rows_.subjects.clear();  // each has one row

    finding_.warp = learn_warp(blind_sample(), settings, job);
    rows_.x = finding_.warp.apply(rows_.table());
    extents_ = {rows_.extent_of(0), rows_.extent_of(1)};
    levels_ = std::ssize(distinct_values(rows_.table(), 0));
    // Shapes that wave between the points of a design could never be seen.
    const Index most = std::clamp<Index>(rows_.size() / 2, 16, 128);
    basis_.emplace(Region::common_to(extents_[0], extents_[1]),
                   rows_.inputs > 1 ? most : std::min<Index>({most, levels_ + 1, 32}));
    share_ = mean_of(rows_.groups);
    const Sample blind = blind_sample();
    spread_ = std::sqrt(Survey({&blind}).variance());

    variance_.emplace(blind, rows_.trials, options.outcome, finding_.warp, settings, job);
    finding_.outcome = variance_->outcome();
    // The variance of a 0 or 1 is that of its mean, and no other.
    if (finding_.outcome == Outcome::proportions && are_whole(rows_.y))
      settings.learn_noise = false;
    link_slopes_ = variance_->at(rows_.table(), job);
    learn_errors(settings, free_shapes());
    if (finding_.dependence != Dependence::persistence || rows_.inputs > 1) return;
    // A clear gap that is more intricate than those shapes leaves errors that seem to persist. It
    // is taken for one if more shapes explain three quarters of them.
    Fit plain = *fit_;
    Finding first_found = finding_;
    learn_errors(settings, std::min<Index>({rows_.size() / 4, 16, basis_->size()}));
    if (4 * fit_->choices()[0].noise < plain.choices()[0].noise) return;
    fit_ = std::move(plain);
    finding_ = std::move(first_found);
  }

  Finding compare(const PairRows& all, double band_alpha) {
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

 private:
  Sample blind_sample() const {
    return {{rows_.table(), rows_.y, {}, rows_.noise, rows_.subjects}, Prior::constant};
  }

  static Sample like(const Sample& source, Sample sample) {
    sample.set_subjects({source.subjects().begin(), source.subjects().end()});
    sample.set_errors(source.errors(), source.scales());
    return sample;
  }

  // The first shapes at each row, times its size and its contrast; those of the two groups differ
  // by 1. With `ones`, a column of those follows. Row-major.
  std::vector<double> contrasts(Index count, Values sizes, bool ones = false) const {
    const Index width = count + (ones ? 1 : 0);
    std::vector<double> columns(rows_.size() * width, 1), shapes(basis_->size());
    for (Index i = 0; i < rows_.size(); ++i) {
      basis_->write(rows_.table().row(i), shapes.data(), count);
      const double factor = (share_ - rows_.groups[i]) * sizes[i];
      for (Index j = 0; j < count; ++j) columns[i * width + j] = factor * shapes[j];
    }
    return columns;
  }

  // The standard deviation of a row about the curve, apart from what its mean explains.
  std::vector<double> scatter_at(Table x) const {
    const ErrorModel& errors = fit_->sample().errors();
    const double noise = fit_->tuned()[0].values.noises[0] + fit_->sample().mean_noise();
    std::vector<double> result = errors.subject_variances(x);
    for (Index i = 0; i < x.rows; ++i) {
      result[i] = std::sqrt(result[i] + noise * errors.noise_factor(x.row(i)));
    }
    return result;
  }

  // The degree of each shape of the gap. Where the scatter is uneven, the lines come again at the
  // end.
  std::vector<Index> degrees() const {
    std::vector<Index> result(basis_->size());
    for (Index j = 0; j < basis_->size(); ++j) result[j] = basis_->degree(j);
    const ErrorModel& errors = fit_->sample().errors();
    if (!errors.noise.empty() || errors.deviations.columns() > 0) {
      result.resize(result.size() + basis_->lines(), 1);
    }
    return result;
  }

  // A column for each point. Groups can part further where rows scatter more, so all but the first
  // lines follow the scatter: else the agreement of all rows at the start of a study of growth
  // would narrow the band at its end.
  Matrix shapes_at(Table x, Values link_slopes) const {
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

  // Those that are left free while the errors are learnt: all that a small design can show.
  Index free_shapes() const {
    const Index n = rows_.size();
    const Index most = rows_.inputs == 1 ? 8 : basis_->lines();
    Index free = std::min(std::max<Index>(n / 25, n >= 8 ? 2 : 1), most);
    if (rows_.inputs == 1 && levels_ <= std::min<Index>(n / 4, 16)) free = levels_;
    return std::min(free, basis_->size());
  }

  void learn_errors(const FitOptions& settings, Index free) {
    const Index n = rows_.size();
    const bool many = n > kManyRows && rows_.subjects.empty();
    const std::vector<double> columns = contrasts(free, link_slopes_, !many);
    Sample sample = many ? blind_sample()
                         : Sample({rows_.table(), rows_.y, as_table(columns, free + 1), rows_.noise,
                                   rows_.subjects},
                                  Prior::functions);
    if (finding_.outcome != Outcome::continuous) {
      std::vector<double> scales = link_slopes_;
      for (std::size_t i = 0; i < rows_.trials.size(); ++i) scales[i] /= rows_.trials[i];
      sample.set_errors({}, std::move(scales));
    }
    fit_.emplace(std::move(sample), finding_.warp, settings, job_);
    if (many) remove_gap(columns);
    if (!rows_.subjects.empty()) {
      finding_.dependence = Dependence::subjects;
      fit_->learn_correlation(rows_.subjects, Correlation::deviations, job_);
    } else {
      fit_->learn_noise(rows_.groups, job_);
      finding_.interpolates = fit_->leverage() > 0.5;
      finding_.uneven_noise = !fit_->sample().errors().noise.empty();
      // Subjects that were given, with a row each, are independent by the user's word.
      if (!given_subjects_) {
        finding_.dependence = learn_dependence(*fit_, rows_.groups, job_);
      }
    }
    finding_.persistence = fit_->sample().errors().persistence;
    if (finding_.dependence == Dependence::repeats) {
      finding_.subjects = count_subjects(fit_->sample().subjects(), rows_.groups);
    }
  }

  // On many rows, taking the gap's estimate from y is as good as leaving its shapes free in tuning,
  // and several times quicker.
  void remove_gap(const std::vector<double>& columns) {
    Model model = model_of(*fit_, columns);
    const Gap gap(model, 0, job_);
    const Index count = gap.score.columns;
    for (Index j = 0; j < count; ++j) gap.information(j, j) += 1e-9 * gap.information(0, 0);
    if (!algebra().cholesky(gap.information)) return;
    algebra().solve_transposed(gap.information, gap.score);
    double explained = 0;
    add_row_norms(gap.score, 1, &explained);
    if (explained < 0.005 * rows_.size()) return;  // it would not move the noise
    algebra().solve(gap.information, gap.score);
    std::vector<double> y = rows_.y;
    for (Index i = 0; i < rows_.size(); ++i) {
      y[i] -= std::inner_product(gap.score.data, gap.score.data + count, &columns[i * count], 0.0);
    }
    fit_->retune(like(fit_->sample(), {{rows_.table(), y, {}, rows_.noise}, Prior::constant}),
                 job_);
  }

  // The degrees of freedom of the variance of the gap. Under persistence r they are 2 over the
  // sampling variance of log((1 + r) / (1 - r)), less a third for what the curve takes of the slow
  // errors.
  double freedom() const {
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

  bool drifts() const {
    return finding_.persistence > 0 && freedom() < (finding_.persistence > 0.8 ? 10 : 3);
  }

  Model model_of(const Fit& fit, const std::vector<double>& columns) const {
    Sample sample({rows_.table(), rows_.y, as_table(columns, std::ssize(columns) / rows_.size()),
                   rows_.noise},
                  Prior::carried);
    return {like(fit.sample(), std::move(sample)), fit.choices(), fit.method(), {}, job_};
  }

  // The model whose scores the test of subjects takes: each row has the variance that was learnt,
  // the gap is in its standard deviations, and any two rows of a subject are equally correlated. A
  // subject's scores are then its mean, its slope and so on, whose covariance the test estimates
  // for itself. Weights from the full model would be fitted to the very scatter that it judges.
  Model working_model(const Model& full) const {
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
    Sample working(
        {rows_.table(), rows_.y, as_table(columns, basis_->size()), {}, sample.subjects()},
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

  double imprecision(const Gap& gap) const {
    return gap.imprecision(std::isnan(options_.c) ? kPooledC : options_.c,
                           options_.raw_units ? 1 : spread_);
  }

  GapTestOptions test_options(const Gap& gap) const {
    const bool confirm = fit_->moves_noise() || finding_.interpolates;
    return {rows_.groups,  basis_->lines(), finding_.outcome != Outcome::continuous,
            freedom(),     confirm,         imprecision(gap),
            options_.alpha};
  }

  Test test_of(const Gap& gap) const { return test_gap(gap, test_options(gap), job_); }

  // Along ordered rows a smooth gap and persistent errors look alike, and few rows leave the
  // persistence in doubt. So the verdict must also hold under its posterior.
  void doubt_persistence(const std::vector<double>& columns) {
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

  // How much the kernel lets a curve change between a point and the nearest in a group's extent.
  std::vector<double> changes(const Kernel& kernel, Table points, Index group) const {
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

  // Widens the curves and the band to hold those under one kernel. Returns each group's unseen
  // share.
  std::array<double, 2> add_curves(const Gap& gap, Table points, double band_alpha) {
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

  // A group says nothing of a point that is well beyond its rows, or much nearer to the other
  // group's. Neither does of one at which their common curve is no surer than a single row.
  std::array<double, 2> unseen_shares(Table points, Values variances, const Choice& choice) const {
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

  void describe(const Model& model, const PairRows& all) {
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

}  // namespace

Finding compare_pooled(const PairRows& rows, const StudyOptions& options, double band_alpha,
                       Job& job) {
  return PooledPair(rows, options, job).compare(rows, band_alpha);
}

}  // namespace analogon::gp
