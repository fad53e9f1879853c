#include "analogon/gp/model.hpp"

#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

constexpr Index kMostChoices = 64;
constexpr Index kMostCovariancePoints = 20'000;
constexpr double kMostSegments = 2e8;

}  // namespace

Model::Model(Sample sample, std::vector<Choice> choices, Method method, Settings settings, Job& job)
    : sample_(std::make_unique<Sample>(std::move(sample))),
      method_(std::move(method)),
      settings_(settings) {
  factorise(std::move(choices), job);
}

Model::Model(Sample sample, std::vector<Choice> choices, Method method, Settings settings,
             Adaptation adaptation, Job& job)
    : sample_(std::make_unique<Sample>(std::move(sample))),
      method_(std::move(method)),
      settings_(settings),
      warp_(std::move(adaptation.warp)),
      range_(std::move(adaptation.range)) {
  const Table x = sample_->x();
  warp_.check(x.columns);
  adaptation.errors.check(x.columns);
  require(sample_->subjects().empty() == adaptation.errors.deviations.sides.empty(),
          "the model of the errors does not fit the subjects");
  range_.check(sample_->y(), x.columns);
  if (!warp_.inputs.empty()) {
    given_x_.assign(x.data, x.data + x.rows * x.columns);
    sample_->warp(warp_);
  }
  sample_->set_errors(std::move(adaptation.errors));
  factorise(std::move(choices), job);
}

Table Model::given_x() const {
  return given_x_.empty() ? sample_->x() : as_table(given_x_, sample_->x().columns);
}

void Model::factorise(std::vector<Choice> choices, Job& job) {
  require(settings_.c >= 1e-100 && settings_.c <= 1e100, About{"c"}, "is ", settings_.c,
          "; give a positive number, such as 10");
  require(!choices.empty() && std::ssize(choices) <= kMostChoices, "the set of kernels has ",
          choices.size(), " entries; give 1 to ", kMostChoices);
  Index dense = 0;
  for (Choice& choice : choices) {
    choice.kernel.check(sample_->x().columns, true);
    require(choice.noise >= 0 && choice.noise <= 1e250, About{"noise"}, "is ", choice.noise,
            "; give a variance of 0 or more");
    entries_.push_back({std::move(choice)});
    dense += solver_kind(std::ssize(entries_) - 1) == SolverKind::dense ? 1 : 0;
  }
  check_dense_size(sample_->size(), dense);
  const double from = job.stage_end();
  for (Index i = 0; i < std::ssize(entries_); ++i) {
    job.stage(from + (1 - from) * (i + 1) / std::ssize(entries_));
    solver(i, job);
  }
}

SolverKind Model::solver_kind(Index i) const {
  return method_.choose(choice(i).kernel, sample_->size(), sample_->x().columns);
}

// Jitter grows tenfold until K can be factorised.
Solver& Model::solver(Index i, Job& job) {
  Entry& entry = entries_[i];
  if (entry.solver) return *entry.solver;
  const Kernel& kernel = entry.choice.kernel;
  const double variance = kernel.mean_diagonal(sample_->x());
  require(std::isfinite(variance), "the kernel's variance at X overflows; give smaller variances");
  const double unit = variance > 0 ? variance : 1;
  for (double jitter = 0; jitter < 1e-2 * unit;
       jitter = std::max(10 * jitter, kLeastJitter * unit)) {
    auto fresh = method_.make(*sample_, kernel, entry.choice.noise + jitter);
    if (!fresh->learn(job)) continue;
    const bool finite = std::isfinite(Likelihood(*sample_, *fresh).value);
    if (!finite && !sample_->subjects().empty()) continue;  // Woodbury's identity lost its digits
    require(finite, "the kernel's variance of ", variance,
            " and the prior do not suit these data: the likelihood is not finite. Leave the ",
            "kernel's numbers out, or drop basis functions that nearly repeat others");
    entry.jitter = jitter;
    entry.solver = std::move(fresh);
    return *entry.solver;
  }
  reject("the covariance of X cannot be factorised, even with jitter; give a larger noise, or ",
         "lengths nearer the spread of X");
}

void Model::update(const Rows& rows, Job& job) {
  const Index known = sample_->size();
  Index dense = 0;
  for (Index i = 0; i < choices(); ++i) dense += solver_kind(i) == SolverKind::dense ? 1 : 0;
  check_dense_size(known + rows.x.rows, dense);
  check_points(rows.x);
  OutcomeRange range = range_.admitting(rows.y);
  const std::vector<double> warped = warp_.apply(rows.x);
  sample_->append(
      {as_table(warped, rows.x.columns), rows.y, rows.basis, rows.noise, rows.subjects});
  if (sample_->size() == known) return;
  std::vector<double> jitters;
  jitters.reserve(entries_.size());
  for (const Entry& entry : entries_) jitters.push_back(entry.jitter);
  try {
    for (Index i = 0; i < choices(); ++i) {
      job.stage(static_cast<double>(i + 1) / choices());
      if (entries_[i].solver && !entries_[i].solver->learn(job)) entries_[i].solver.reset();
      solver(i, job);
    }
  } catch (...) {
    sample_->truncate(known);
    for (Index i = 0; i < choices(); ++i) {
      entries_[i].solver.reset();
      entries_[i].jitter = jitters[i];
    }
    throw;
  }
  range_ = std::move(range);
  if (given_x_.empty()) return;
  given_x_.insert(given_x_.end(), rows.x.data, rows.x.data + warped.size());
}

// A side on which the curve is below 0 within half the data's width has the floor only up to the
// last row. Whole numbers never cross it.
void Model::infer_range(Job& job) {
  range_ = OutcomeRange::suggested_by(sample_->y());
  if (range_.bounds.low != 0 || are_whole(sample_->y())) return;
  const Table x = given_x();
  const Region extent = Region::around(x);
  Region where{std::vector<Range>(x.columns, {-kInfinity, kInfinity})};
  // The curve from a user's basis functions cannot be followed here.
  bool crosses = sample_->basis().columns > 0;
  std::vector<double> probes;
  for (Index probe = 0; !crosses && probe < 2 * x.columns; ++probe) {
    for (Index j = 0; j < x.columns; ++j) {
      const Range side = extent.sides[j];
      const double share = j != probe / 2 ? 0.5 : probe % 2 == 0 ? -0.5 : 1.5;
      probes.push_back(std::clamp(std::lerp(side.lower, side.upper, share), -1e100, 1e100));
    }
  }
  if (crosses) {
    where = extent;
  } else {
    const Base at = base(0, as_table(probes, x.columns), {}, false, job);
    const double estimate = at.residuals.columns > 0 ? level(0, 0, job).estimate : 0;
    for (Index probe = 0; probe < 2 * x.columns; ++probe) {
      if (at.means[probe] + (estimate == 0 ? 0 : estimate * at.residuals(probe, 0)) >= 0) continue;
      const auto end = probe % 2 == 0 ? &Range::lower : &Range::upper;
      where.sides[probe / 2].*end = extent.sides[probe / 2].*end;
      crosses = true;
    }
  }
  if (crosses) range_.where = std::move(where);
}

double Model::likelihood(Index i, Job& job) { return Likelihood(*sample_, solver(i, job)).value; }

std::vector<double> Model::likelihood_gradient(Index i, Job& job) {
  return solver(i, job).gradient(Likelihood(*sample_, solver(i, job)).mix, job);
}

void Model::keep(const std::vector<bool>& wanted) {
  require(std::ssize(wanted) == choices() && std::count(wanted.begin(), wanted.end(), true) > 0,
          "give a flag for each kernel, and keep at least one");
  for (Index i = choices() - 1; i >= 0; --i) {
    if (!wanted[i]) entries_.erase(entries_.begin() + i);
  }
}

void Model::check_points(Table x) const {
  require(x.columns == sample_->x().columns, About{"X"}, "has ", x.columns, " columns; give ",
          sample_->x().columns);
  check_values(x, "X");
}

Base Model::base(Index i, Table x, Table basis, bool variances, Job& job) {
  check_points(x);
  sample_->check_basis(basis, x.rows);
  BasePrediction found =
      solver(i, job).predict(as_table(warp_.apply(x), x.columns), variances, job);
  Base result{{found.means.data, found.means.data + x.rows},
              std::move(found.variances),
              Matrix(x.rows, sample_->functions())};
  for (Index j = 0; j < sample_->functions(); ++j) {
    for (Index row = 0; row < x.rows; ++row) {
      result.means[row] += sample_->shift()[j] * found.means(row, 1 + j);
      result.residuals(row, j) = Sample::function(basis, row, j) - found.means(row, 1 + j);
    }
  }
  for (Index row = 0; row < x.rows; ++row) {
    require(
        std::isfinite(result.means[row]) && (!variances || std::isfinite(result.variances[row])),
        About{"X", row}, "is so far from the data that the kernel overflows there");
  }
  return result;
}

Matrix Model::base_covariance(Index i, Table x, Job& job) {
  check_points(x);
  require(x.rows <= kMostCovariancePoints, About{"X"}, "has ", x.rows,
          " rows, and a covariance matrix takes ", "at most ", kMostCovariancePoints,
          "; ask for standard deviations instead");
  if (x.rows == 0) return {0, 0};
  Matrix covariance = solver(i, job).covariance(as_table(warp_.apply(x), x.columns), job);
  for (Index row = 0; row < x.rows; ++row)
    covariance(row, row) = std::max(covariance(row, row), 0.0);
  return covariance;
}

Level Model::level(Index i, Index function, Job& job) {
  const Block gram = solver(i, job).gram();
  const double information = gram(1 + function, 1 + function);
  double estimate = gram(1 + function, 0) / information;
  for (Index j = 0; j < sample_->functions(); ++j) {
    estimate += sample_->shift()[j] * (gram(1 + function, 1 + j) / information);
  }
  return {information, estimate,
          choice(i).kernel.mean_diagonal(sample_->x()) + choice(i).noise + jitter(i) +
              sample_->mean_noise()};
}

Index Model::segments_per_choice() const {
  const Prior prior = sample_->prior();
  if (prior == Prior::functions) return sample_->functions();
  return prior == Prior::constant || prior == Prior::trend ? 2 : 1;
}

Posterior Model::posterior(Table x, Table basis, bool variances, Job& job) {
  const Index segments = choices() * segments_per_choice();
  require(static_cast<double>(x.rows) * segments <= kMostSegments, About{"X"}, "has ", x.rows,
          " rows, and one call takes at most ", kMostSegments / segments, "; predict in parts");
  std::vector<double> noises;
  for (Index i = 0; i < choices(); ++i) {
    noises.resize((i + 1) * segments_per_choice(),
                  choice(i).noise + jitter(i) + sample_->mean_noise());
  }
  Posterior result(x.rows, std::move(noises));
  for (Index i = 0; i < choices() && x.rows > 0; ++i) {
    job.stage(static_cast<double>(i + 1) / choices());
    write_segments(i, base(i, x, basis, variances, job), result, job);
  }
  result.set_places(places(x));
  return result;
}

std::vector<Posterior::Place> Model::places(Table x) const {
  const ErrorModel& errors = sample_->errors();
  if (errors.noise.empty() && errors.deviations.columns() == 0 && range_.where.sides.empty()) {
    return {{1, 0, range_.bounds}};
  }
  const std::vector<double> numbers = warp_.apply(x);
  const Table warped = as_table(numbers, x.columns);
  const std::vector<double> variances = errors.subject_variances(warped);
  std::vector<Posterior::Place> result(x.rows);
  for (Index i = 0; i < x.rows; ++i) {
    result[i] = {errors.noise_factor(warped.row(i)), variances[i], range_.at(x.row(i))};
  }
  return result;
}

void Model::write_segments(Index i, const Base& at, Posterior& posterior, Job& job) {
  const Index points = std::ssize(at.means);
  const Prior prior = sample_->prior();
  const bool raw = settings_.raw_units;
  const auto write = [&](Index row, Index slot, Segment added) {
    added.mean += at.means[row];
    if (!at.variances.empty()) added.variance += at.variances[row];
    posterior.at(row)[i * segments_per_choice() + slot] = added;
  };
  const auto ignorance_of = [&](const Level& found) {
    return Ignorance{found.information, settings_.c, raw ? 1 : std::sqrt(found.prior_variance)};
  };

  if (prior == Prior::zero) {
    for (Index row = 0; row < points; ++row) write(row, 0, {});
  } else if (prior == Prior::level) {
    const double estimate = level(i, 0, job).estimate;
    for (Index row = 0; row < points; ++row) write(row, 0, {at.residuals(row, 0) * estimate});
  } else if (prior == Prior::trend) {
    // The flat prior adds the mean r' A^-1 F' K^-1 y and the variance r' A^-1 r.
    const Ignorance ignorance = ignorance_of(level(i, sample_->functions() - 1, job));
    const Matrix mix = Likelihood(*sample_, solver(i, job)).mix;
    const Block coefficients = mix.row_range(1, sample_->functions());
    for (Index j = 0; j < coefficients.rows; ++j) {
      coefficients(j, 0) = sample_->shift()[j] - coefficients(j, 0);
    }
    const Matrix mixed = algebra().product(Form::ab, at.residuals, coefficients);
    std::vector<double> spreads(points);
    add_row_norms(mixed.column_range(1, mixed.columns - 1), 1, spreads.data());
    for (Index row = 0; row < points; ++row) {
      const double fitted = mixed(row, 0), origin = raw ? 0 : fitted;
      const double pull = std::sqrt(spreads[row] * ignorance.information);
      write(row, 0, ignorance.segment(origin, fitted - origin, spreads[row], pull));
      write(row, 1, ignorance.segment(origin, fitted - origin, spreads[row], -pull));
    }
  } else {
    for (Index slot = 0; slot < segments_per_choice(); ++slot) {
      const Index function = prior == Prior::constant ? 0 : slot;
      const double sign = slot == function ? 1 : -1;
      const Level found = level(i, function, job);
      const Ignorance ignorance = ignorance_of(found);
      const double origin = prior == Prior::constant && !raw ? found.estimate : 0;
      for (Index row = 0; row < points; ++row) {
        const double r = at.residuals(row, function);
        write(row, slot,
              ignorance.segment(r * origin, r * (found.estimate - origin),
                                square(r) / found.information, sign * r));
      }
    }
  }
}

}  // namespace analogon::gp
