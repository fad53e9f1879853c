#include "analogon/gp/fit.hpp"

#include <cmath>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/noise_profile.hpp"

namespace analogon::gp {
namespace {

// The log evidence that a warp or a profile of the noise must gain.
constexpr double kClearGain = 2;
constexpr Index kFewRows = 600;  // that cost the dense solver little

bool has_linear_cost(const Sample& sample, const Method& method, const Kernel& kernel) {
  return method.choose(kernel, 1, sample.x().columns) == SolverKind::state_space;
}

bool is_free_of_units(const Hyperparameters& values) {
  return std::ranges::all_of(values.kernel.factors, [](const Factor& factor) {
    return factor.shape != Shape::periodic && factor.shape != Shape::linear &&
           std::ranges::all_of(factor.lengths, [](double length) { return std::isnan(length); });
  });
}

}  // namespace

Warp learn_warp(const Sample& sample, const FitOptions& options, Job& job) {
  if (!options.learn_scale || !options.tuning.optimize || options.kernels.empty() ||
      !std::ranges::all_of(options.kernels, is_free_of_units)) {
    return {};
  }
  const WarpCandidates candidates(sample.x());
  if (candidates.warps.empty()) return {};
  const Hyperparameters& given = options.kernels.front();
  given.kernel.check(sample.x().columns, false);
  const Index rows = has_linear_cost(sample, {}, given.kernel) ? 2000 : 250;
  Sample few = sample.subset(some_rows(sample.size(), rows));
  few.set_subjects({});
  const auto likelihood_with = [&](const Warp& warp) {
    job.poll();
    Sample warped = few;
    warped.warp(warp);
    Job quiet(job.threads());
    FitOptions plain{{given}, {}, 0, {true, options.tuning.hold_noise}};
    return Fit(std::move(warped), {}, std::move(plain), quiet).likelihood(quiet);
  };
  // Over orders of magnitude it is the plain scale that must prove itself.
  double last = likelihood_with({});
  double best = last + (candidates.spans_magnitudes ? -kClearGain : kClearGain);
  Warp chosen;
  for (const Warp& warp : candidates.warps) {
    const double value = likelihood_with(warp);
    if (value > best) {
      best = value;
      chosen = warp;
    }
    if (value < std::exchange(last, value) - kClearGain) break;
  }
  return chosen;
}

Fit::Fit(Sample sample, const Warp& warp, FitOptions options, Job& job)
    : sample_(std::move(sample)), options_(std::move(options)) {
  const bool grouped = !sample_.subjects().empty();
  sample_.set_subjects({});
  std::vector<double>& points = options_.method.inducing;
  points = options_.inducing > 0 ? spread_points({&sample_}, options_.inducing)
                                 : warp.apply(as_table(points, sample_.x().columns));
  // With subjects this is only a start, for which a few rows will do.
  if (!grouped || sample_.size() <= kFewRows) {
    search(job);
    return;
  }
  const Sample few = sample_.subset(some_rows(sample_.size(), kFewRows));
  tuned_ = tune({&few}, options_.kernels, options_.method, options_.tuning, job);
}

void Fit::search(Job& job) {
  tuned_ = tune({&sample_}, options_.kernels, options_.method, options_.tuning, job);
}

// Each kernel of a set already holds what sets it apart.
void Fit::climb(Job& job) {
  Tuning tuning = options_.tuning;
  tuning.nearby = true;
  tuning.length_factors.clear();
  std::vector<Hyperparameters> starts;
  starts.reserve(tuned_.size());
  for (const Tuned& one : tuned_) starts.push_back(one.values);
  tuned_ = tune({&sample_}, starts, options_.method, tuning, job);
}

void Fit::retune(Sample sample, Job& job) {
  sample_ = std::move(sample);
  climb(job);
}

std::vector<Choice> Fit::choices() const {
  std::vector<Choice> result;
  result.reserve(tuned_.size());
  for (const Tuned& one : tuned_) result.push_back({one.values.kernel, one.values.noises[0]});
  return result;
}

bool Fit::moves_noise() const {
  return options_.tuning.optimize && !options_.tuning.hold_noise && sample_.noise().empty();
}

double Fit::likelihood(Job& job) const {
  const auto solver = method().make(sample_, tuned_[0].values.kernel, tuned_[0].values.noises[0]);
  return solver->learn(job) ? Likelihood(sample_, *solver).value : -kInfinity;
}

// With the flat prior on F, the residual is (Y - k' K^-1 Y) times the first column of the
// likelihood's mix, and its other columns give the variance that the flat prior adds.
Residuals Fit::residuals(std::span<const Index> rows, bool leverages, Job& job) const {
  const Index count = std::ssize(rows);
  const double noise = tuned_[0].values.noises[0];
  const auto solver = method().make(sample_, tuned_[0].values.kernel, noise);
  Residuals result{std::vector<double>(count), std::vector<double>(count, 1.0)};
  if (!solver->learn(job)) return result;
  const std::vector<double> x = gather_rows(sample_.x(), rows);
  BasePrediction fitted = solver->predict(as_table(x, sample_.x().columns), leverages, job);
  std::vector<double> targets(sample_.targets());
  for (Index i = 0; i < count; ++i) {
    sample_.write_targets(rows[i], targets.data());
    for (Index j = 0; j < sample_.targets(); ++j) {
      fitted.means(i, j) = targets[j] - fitted.means(i, j);
    }
  }
  const Matrix mixed = algebra().product(Form::ab, fitted.means, Likelihood(sample_, *solver).mix);
  if (leverages) {
    add_row_norms(mixed.column_range(1, mixed.columns - 1), 1, fitted.variances.data());
  }
  for (Index i = 0; i < count; ++i) {
    const double variance = sample_.noise_at(rows[i], noise);
    if (!(variance > 0)) continue;
    result.values[i] = mixed(i, 0) / std::sqrt(variance);
    if (leverages) result.leverages[i] = std::min(fitted.variances[i] / variance, 1.0);
  }
  return result;
}

// Residuals and profiles take turns, twice: a curve that was fitted under even noise is blurred
// where the noise is small.
void Fit::learn_noise(Values groups, Job& job) {
  const bool wanted = options_.learn_noise && moves_noise();
  if (!wanted && !options_.tuning.for_test) return;
  const Index inputs = sample_.x().columns;
  const bool cheap = has_linear_cost(sample_, method(), tuned_[0].values.kernel);
  const std::vector<Index> rows = some_rows(sample_.size(), cheap ? 3000 : kFewRows);
  const std::vector<double> x = gather_rows(sample_.x(), rows), labels = gather_rows(groups, rows);
  const std::vector<double> given_scales = sample_.scales();
  for (int round = 0; round < 2; ++round) {
    const Residuals found = residuals(rows, true, job);
    leverage_ = mean_of(found.leverages);
    const Values rests = found.values;
    exact_ = std::inner_product(rests.begin(), rests.end(), rests.begin(), 0.0) <
             0.05 * std::ssize(rests);
    // A curve that nearly interpolates leaves residuals that say nothing of the noise.
    if (!wanted || exact_ || leverage_ > 0.5) return;
    Scatter scatter;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double given = given_scales.empty() ? 1 : given_scales[rows[i]];
      const double freedom = scatter.freedoms.emplace_back(1 - 0.999 * found.leverages[i]);
      scatter.squares.push_back(square(found.values[i]) / freedom * sample_.noise_factor(rows[i]) /
                                given);
    }
    const auto learnt = [&](Table places, Index input, double least_gain) {
      std::optional<VarianceProfile> profile = learn_profile(places, input, scatter, least_gain);
      for (Index i = 0; profile && i < places.rows; ++i) {
        scatter.squares[i] /= std::exp(profile->log_at(places.row(i)));
      }
      return profile;
    };
    ErrorModel errors;
    for (Index input = 0; input < inputs; ++input) {
      job.poll();
      if (auto profile = learnt(as_table(x, inputs), input, kClearGain + std::log(inputs))) {
        errors.noise.push_back(*std::move(profile));
      }
    }
    // A small group that is the noisier would pass for different, so less evidence will do here.
    const auto by_group = groups.empty() ? std::nullopt : learnt(as_table(labels, 1), 0, 0);
    if (round == 0 && errors.noise.empty() && !by_group) return;
    std::vector<double> scales = given_scales;
    if (by_group) scales.resize(sample_.size(), 1);
    for (Index row = 0; by_group && row < sample_.size(); ++row) {
      scales[row] *= std::exp(by_group->log_at(groups.subspan(row, 1)));
    }
    groups_differ_ = by_group.has_value();
    sample_.set_errors(std::move(errors), std::move(scales));
    round == 0 && cheap&& sample_.size() <= std::ssize(rows) ? search(job) : climb(job);
  }
}

// Every distinct row, if they are few. On one input, four points for each length are as good.
void Fit::choose_points() {
  if (options_.method.kind == SolverKind::inducing) return;
  double count = 200;
  if (sample_.x().columns == 1) {
    const Range side = Region::around(sample_.x()).sides[0];
    count = 40;
    for (const Factor& factor : tuned_[0].values.kernel.factors) {
      const double length =
          factor.shape == Shape::periodic ? factor.period / 4 : factor.lengths.front();
      count = std::max(count, std::min(4 * (side.upper - side.lower) / length, 200.0));
    }
  }
  count = std::min(count, std::max(2e7 / sample_.size(), 10.0));  // memory goes as their product
  options_.method = {SolverKind::inducing, spread_points({&sample_}, static_cast<Index>(count))};
}

double Fit::learn_correlation(std::vector<double> subjects, Correlation kind, Job& job) {
  choose_points();
  sample_.set_subjects(std::move(subjects));
  const double value =
      tune_errors(sample_, tuned_[0], kind, method(), options_.tuning, options_.learn_noise, job);
  if (tuned_.size() == 1) return value;
  for (Tuned& one : tuned_) {
    if (moves_noise()) one.values.noises = tuned_[0].values.noises;
  }
  climb(job);
  return value;
}

// Errors of persistence r and variance 1, when taken to have persistence s, leave innovations of
// variance 1 - 2 r s + s^2.
Fit Fit::with_persistence(Values groups, double persistence) const {
  Fit other = *this;
  other.choose_points();
  other.tuned_.resize(1);
  ErrorModel errors = sample_.errors();
  const double own = std::exchange(errors.persistence, persistence);
  other.tuned_[0].values.noises[0] *=
      (1 - 2 * own * persistence + square(persistence)) / (1 - square(persistence));
  other.sample_.set_subjects({groups.begin(), groups.end()});
  other.sample_.set_errors(std::move(errors), sample_.scales());
  return other;
}

Learnt learn(const Sample& sample, const FitOptions& options, Job& job) {
  const bool grouped = !sample.subjects().empty();
  if (!options.tuning.optimize && !grouped && options.inducing == 0) {
    return {
        tune({&sample}, options.kernels, options.method, options.tuning, job), options.method, {}};
  }
  Warp warp = learn_warp(sample, options, job);
  Sample warped = sample;
  warped.warp(warp);
  Fit fit(std::move(warped), warp, options, job);
  if (grouped) {
    fit.learn_correlation({sample.subjects().begin(), sample.subjects().end()},
                          Correlation::deviations, job);
  } else {
    fit.learn_noise({}, job);
  }
  return {fit.tuned(), fit.method(), {std::move(warp), fit.sample().errors(), {}}};
}

std::vector<bool> likely_kernels(Values likelihoods, double margin) {
  const double least = std::ranges::max(likelihoods) - margin;
  std::vector<bool> wanted;
  wanted.reserve(likelihoods.size());
  for (const double value : likelihoods) wanted.push_back(value >= least);
  return wanted;
}

}  // namespace analogon::gp
