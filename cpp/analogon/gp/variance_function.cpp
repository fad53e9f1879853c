#include "analogon/gp/variance_function.hpp"

#include <cmath>

namespace analogon::gp {

VarianceFunction::VarianceFunction(const Sample& pooled, Values trials, Outcome outcome,
                                   const Warp& warp, const FitOptions& options, Job& job)
    : outcome_(outcome) {
  const auto [least, most] = std::ranges::minmax(pooled.y());
  const bool whole = are_whole(pooled.y());
  if (outcome == Outcome::automatic) {
    outcome_ = most <= 1 ? Outcome::proportions : whole ? Outcome::counts : Outcome::continuous;
    if (least < 0 || options.tuning.hold_noise || !pooled.noise().empty()) {
      outcome_ = Outcome::continuous;
    }
  }
  if (least == most) outcome_ = Outcome::continuous;
  if (outcome_ == Outcome::continuous) return;

  FitOptions plain = options;
  plain.kernels.resize(1);
  plain.tuning.length_factors.clear();
  const Index size = pooled.x().columns == 1 ? 20'000 : 600;
  const std::vector<Index> rows = some_rows(pooled.size(), size);
  Sample sample = pooled.subset(rows);
  Fit fit(sample, warp, plain, job);
  mean_.emplace(fit.sample(), fit.choices(), fit.method(), Settings{1e-9}, job);
  std::vector<double> scales = at(sample.x(), job);
  const double mean = mean_of(scales);
  for (Index i = 0; i < sample.size(); ++i) {
    scales[i] /= mean * (trials.empty() ? 1 : trials[rows[i]]);
  }
  const double even = fit.likelihood(job);
  sample.set_subjects({});
  sample.set_errors({}, std::move(scales));
  fit.retune(std::move(sample), job);
  // Numbers that only happen to lie between 0 and 1 must show more than whole ones.
  const bool binary = whole && most == 1;
  // Weights in grams are whole numbers too, but their variance is seldom near their mean.
  const double dispersion = fit.choices()[0].noise / mean;
  const bool plausible = outcome_ == Outcome::proportions || (dispersion > 0.4 && dispersion < 5);
  if (outcome == Outcome::automatic && !binary &&
      (!plausible || fit.likelihood(job) < even + (whole ? -1 : 3))) {
    outcome_ = Outcome::continuous;
    mean_.reset();
    return;
  }
  mean_.emplace(fit.sample(), fit.choices(), fit.method(), Settings{1e-9}, job);
  typical_ = mean_of(at(fit.sample().x(), job));
}

// A mean is kept a standard error away from where the variance would vanish.
std::vector<double> VarianceFunction::at(Table x, Job& job) {
  std::vector<double> result(x.rows, 1);
  if (!mean_) return result;
  const Posterior posterior = mean_->posterior(x, {}, true, job);
  const std::vector<Range> means = posterior.mean(), variances = posterior.variance();
  for (Index i = 0; i < x.rows; ++i) {
    const double mean = means[i].middle(), error = std::sqrt(variances[i].upper) + 1e-9;
    if (outcome_ == Outcome::counts) {
      result[i] = std::max(mean, error) / typical_;
    } else {
      const double share = std::min(std::max(std::min(mean, 1 - mean), error), 0.5);
      result[i] = share * (1 - share) / typical_;
    }
  }
  return result;
}

}  // namespace analogon::gp
