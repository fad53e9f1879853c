#include "analogon/gp/error_tuning.hpp"

#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/correlated_solver.hpp"
#include "analogon/gp/region.hpp"

namespace analogon::gp {
namespace {

constexpr Index kMostSlopes = 4;
constexpr Index kProfileKnots = 6;
constexpr double kLift = 0.25;  // the log prior of a standard deviation s is kLift log s

// The numbers of an ErrorModel that tuning moves, after those of the kernel and the noise.
//
// For persistence that is its inverse hyperbolic tangent. For deviations they are: the factor by
// columns, each as its log diagonal and the entries below over that; the log amplitude; the decay;
// the logs of the size; the logs of the noise profile.
class ErrorSpace {
 public:
  ErrorSpace(ErrorModel shape, Correlation kind, double spread)
      : shape_(std::move(shape)), persistent_(kind == Correlation::persistence), spread_(spread) {
    if (persistent_) {
      add(std::atanh(shape_.persistence), 1e-3, 2.5);
      return;
    }
    const Deviations& given = shape_.deviations;
    for (Index j = 0; j < lines(); ++j) {
      const double diagonal = given.factor[j * (lines() + 1)];
      add(std::log(diagonal / spread), -14, 4);
      for (Index i = j + 1; i < lines(); ++i) add(given.factor[i + j * lines()] / diagonal, -9, 9);
    }
    add(std::log(given.amplitude / spread), -14, 4);
    add(given.decay, 0, 5);
    for (const double log : given.size.logs) add(log, -12, 12);
    for (const VarianceProfile& profile : shape_.noise) {
      for (const double log : profile.logs) add(log, -12, 12);
    }
  }

  ErrorModel decode(const double* at) const {
    ErrorModel errors = shape_;
    if (persistent_) {
      errors.persistence = std::tanh(*at);
      return errors;
    }
    Deviations& deviations = errors.deviations;
    for (Index j = 0; j < lines(); ++j) {
      double* column = &deviations.factor[j * lines()];
      column[j] = spread_ * std::exp(*at++);
      for (Index i = j + 1; i < lines(); ++i) column[i] = column[j] * *at++;
    }
    deviations.amplitude = spread_ * std::exp(*at++);
    deviations.decay = *at++;
    for (double& log : deviations.size.logs) log = *at++;
    for (VarianceProfile& profile : errors.noise) {
      for (double& log : profile.logs) log = *at++;
    }
    return errors;
  }

  // The log density of weak priors, whose slopes are added to `slopes`. They keep variances off 0
  // and correlations off 1, where few subjects would put them, and make each profile a random walk.
  double prior(const double* at, double* slopes) const {
    if (persistent_) return 0;
    double total = 0;
    Index v = 0;
    const auto lift = [&] {
      total += kLift * at[v];
      slopes[v++] += kLift;
    };
    const auto normal = [&](double mean, double precision) {
      total -= precision * square(at[v] - mean) / 2;
      slopes[v] -= precision * (at[v] - mean);
      ++v;
    };
    const auto walk = [&](const VarianceProfile& profile) {
      const Index count = std::ssize(profile.logs);
      const double sum = sum_of({at + v, profile.logs.size()});  // other numbers set the scale
      total -= square(sum) / 2;
      for (Index k = 0; k < count; ++k, ++v) {
        const double step = k == 0 ? 0 : at[v] - at[v - 1];
        total -= square(step) / 2;
        slopes[v] -= sum + step;
        slopes[v - 1] += step;
      }
    };
    for (Index j = 0; j < lines(); ++j) {
      lift();
      for (Index i = j + 1; i < lines(); ++i) normal(0, 0.1);
    }
    lift();
    normal(2, 1);
    walk(shape_.deviations.size);
    for (const VarianceProfile& profile : shape_.noise) walk(profile);
    return total;
  }

  // For deviations, after the solver's own gradient.
  void add_slopes(const Sample& sample, const CorrelatedSolver& solver, double noise,
                  double* slopes) const {
    const Deviations& deviations = sample.errors().deviations;
    const ErrorCovariance& errors = solver.errors();
    const Matrix in_loadings = solver.loading_slopes();
    const Matrix in_mixing = algebra().product(Form::atb, errors.shapes(), in_loadings);
    const std::vector<double> mixing = deviations.mixing();
    const Index count = deviations.columns();
    for (Index j = 0; j < lines(); ++j) {
      const double* column = &mixing[j * count];
      *slopes++ += std::inner_product(column, column + count, in_mixing.column(j), 0.0);
      for (Index i = j + 1; i < lines(); ++i) *slopes++ += column[j] * in_mixing(i, j);
    }
    for (Index j = lines(); j < count; ++j) {
      const double slope = mixing[j * (count + 1)] * in_mixing(j, j);
      slopes[0] += slope;
      slopes[1] -= slope * deviations.log_frequency(j);
    }
    for (Index i = 0; i < sample.size(); ++i) {
      const Index row = errors.rows()[i];
      double in_size = 0;
      for (Index j = 0; j < count; ++j) in_size += errors.loadings()(i, j) * in_loadings(i, j) / 2;
      deviations.size.add_slope(sample.x().row(row), in_size, slopes + 2);
      double* next = slopes + 2 + deviations.size.logs.size();
      const double in_noise = solver.noise_slopes()[i] * noise * sample.noise_factor(row);
      for (const VarianceProfile& profile : sample.errors().noise) {
        profile.add_slope(sample.x().row(row), in_noise, next);
        next += profile.logs.size();
      }
    }
  }

  bool persistent() const { return persistent_; }

  std::vector<double> start, lower, upper;

 private:
  Index lines() const { return shape_.deviations.lines(); }
  void add(double value, double least, double most) {
    start.push_back(value);
    lower.push_back(least);
    upper.push_back(most);
  }

  ErrorModel shape_;
  bool persistent_;
  double spread_;  // of the errors
};

class CorrelatedLikelihood final : public Objective {
 public:
  CorrelatedLikelihood(Sample& sample, const SearchSpace& space, const ErrorSpace& errors,
                       const Method& method, Job& job)
      : sample_(sample), space_(space), errors_(errors), method_(method), job_(job) {}

  double value(const std::vector<double>& at) override {
    at_ = at;
    values_ = space_.decode(at);
    sample_.set_errors(errors_.decode(&at[space_.size()]), sample_.scales());
    solver_ = method_.make(sample_, values_.kernel, values_.noises[0]);
    if (!solver_->learn(job_)) return -kInfinity;
    prior_slopes_.assign(at.size(), 0);
    value_ = likelihood_.emplace(sample_, *solver_).value + space_.length_prior(at, prior_slopes_) +
             errors_.prior(&at[space_.size()], &prior_slopes_[space_.size()]);
    // With few rows a subject, deviations alone can fit them all. The noise is kept off 0 as they
    // are, since rounding would settle the fit there.
    if (const Index noise = space_.size() - 1; !errors_.persistent() && space_.moves_noise(0)) {
      value_ += kLift * at[noise] / 2;
      prior_slopes_[noise] += kLift / 2;
    }
    return value_;
  }

  std::vector<double> gradient() override {
    const std::vector<double> own = solver_->gradient(likelihood_->mix, job_);
    std::vector<double> slopes =
        space_.encode_gradient(Values(own).first(own.size() - 1), Values(own).last(1), at_);
    slopes.resize(at_.size());
    for (std::size_t v = 0; v < slopes.size(); ++v) slopes[v] += prior_slopes_[v];
    if (!errors_.persistent()) {
      errors_.add_slopes(sample_, static_cast<CorrelatedSolver&>(*solver_), values_.noises[0],
                         &slopes[space_.size()]);
      return slopes;
    }
    constexpr double kStep = 1e-4;
    const double here = value_;
    std::vector<double> beside = at_;
    beside.back() += kStep;
    const double rise = value(beside) - here;
    slopes.back() = std::isfinite(rise) ? rise / kStep : 0;
    return slopes;
  }

 private:
  Sample& sample_;
  const SearchSpace& space_;
  const ErrorSpace& errors_;
  const Method& method_;
  Job& job_;
  std::vector<double> at_, prior_slopes_;
  double value_ = 0;
  Hyperparameters values_;
  std::unique_ptr<Solver> solver_;
  std::optional<Likelihood> likelihood_;
};

// Most of the scatter starts as the subjects'.
ErrorModel first_deviations(Table x, double spread, bool uneven_noise) {
  ErrorModel errors;
  Deviations& deviations = errors.deviations;
  deviations.sides = Region::around(x).sides;
  deviations.sides.resize(std::min(x.columns, kMostSlopes));
  const Index lines = deviations.lines();
  deviations.factor.resize(lines * lines);
  for (Index j = 0; j < lines; ++j) deviations.factor[j * (lines + 1)] = spread * (j ? 0.5 : 0.7);
  deviations.amplitude = spread / 5;
  deviations.decay = 2;
  deviations.size = VarianceProfile::along(x, 0, kProfileKnots);
  if (uneven_noise) errors.noise = {deviations.size};
  return errors;
}

}  // namespace

double tune_errors(Sample& sample, Tuned& tuned, Correlation kind, const Method& method,
                   const Tuning& tuning, bool uneven_noise, Job& job) {
  const Survey survey({&sample});
  Hyperparameters start = tuned.values;
  for (Factor& factor : start.kernel.factors) {
    if (!tuning.optimize) factor.hold_variance = factor.hold_lengths = factor.hold_period = true;
  }
  const bool held = tuning.hold_noise || !sample.noise().empty();
  const SearchSpace space(start, held ? NoiseRole::held : NoiseRole::common, {&sample}, survey);
  ErrorModel errors = sample.errors();
  double spread = std::sqrt(survey.variance());
  if (kind == Correlation::persistence) {
    errors.persistence = 0.4;
  } else {
    if (!held) spread = std::max(std::sqrt(start.noises[0]), 1e-3 * spread);
    errors = first_deviations(sample.x(), spread, uneven_noise && !held);
    if (!held) start.noises[0] = square(spread) / 4;
  }
  const ErrorSpace more(std::move(errors), kind, spread);
  const auto joined = [](Values first, Values second) {
    std::vector<double> result(first.begin(), first.end());
    result.insert(result.end(), second.begin(), second.end());
    return result;
  };

  // A kernel that was tuned as if rows were independent may have taken persistent errors for curve.
  std::vector<std::vector<double>> starts{space.encode(start)};
  if (more.persistent()) starts.push_back(space.start_families().front().front());
  CorrelatedLikelihood objective(sample, space, more, method, job);
  std::vector<double> lower = joined(space.lower(), more.lower);
  // Woodbury's identity takes a difference of terms in 1 / noise, so the noise has a higher floor.
  if (!held) lower[space.size() - 1] = std::log(1e-7 * survey.variance());
  Climb best;
  for (const std::vector<double>& first : starts) {
    Climb climb{joined(first, more.start), {}};
    const Index size = std::ssize(climb.at);
    climb.curvature.resize(size * size);
    for (Index v = 0; v < size; ++v) {
      climb.curvature[v * (size + 1)] = v + 1 < space.size() ? 3 : 2 + sample.size() / 20.0;
    }
    maximise(objective, lower, joined(space.upper(), more.upper), 0.005, climb);
    if (best.at.empty() || climb.value > best.value) best = std::move(climb);
  }
  tuned.values.kernel.set_parameters(space.decode(best.at).kernel.parameters());
  tuned.values.noises = space.decode(best.at).noises;
  tuned.converged = best.converged;
  sample.set_errors(more.decode(&best.at[space.size()]), sample.scales());
  const auto solver = method.make(sample, tuned.values.kernel, tuned.values.noises[0]);
  return solver->learn(job) ? Likelihood(sample, *solver).value : -kInfinity;
}

}  // namespace analogon::gp
