// From one sample to all that a model needs: the scale of its inputs, its kernels, and its errors.
#pragma once

#include "analogon/gp/error_tuning.hpp"
#include "analogon/gp/model.hpp"

namespace analogon::gp {

struct FitOptions {
  std::vector<Hyperparameters> kernels;
  Method method{};
  Index inducing = 0;  // how many points to choose, for an inducing method that has none
  Tuning tuning{};
  bool learn_scale = true;  // both only if the kernels are tuned
  bool learn_noise = true;
};

// The likeliest scale for the inputs. It leaves them as they are if the user's kernel has a
// meaning in their units: a length, a period or a line.
Warp learn_warp(const Sample& sample, const FitOptions& options, Job& job);

// What the curve leaves of some rows, in standard deviations of their noise.
struct Residuals {
  std::vector<double> values;
  std::vector<double> leverages;  // if asked for
};

// The steps of a fit, on a sample whose inputs are already warped.
class Fit {
 public:
  // Tunes the kernels as if the rows were independent. `warp` is for the options' inducing points.
  Fit(Sample sample, const Warp& warp, FitOptions options, Job& job);

  // Lets the noise change along each input, and between the two `groups` if those are given, where
  // the residuals show that it does.
  void learn_noise(Values groups, Job& job);
  // Returns the restricted log likelihood under the first kernel.
  double learn_correlation(std::vector<double> subjects, Correlation kind, Job& job);
  // The fit under the first kernel, had the errors of each of the `groups` this persistence.
  Fit with_persistence(Values groups, double persistence) const;
  // Takes other rows or scales, and climbs from the numbers that it has.
  void retune(Sample sample, Job& job);

  const Sample& sample() const { return sample_; }
  const Method& method() const { return options_.method; }
  const std::vector<Tuned>& tuned() const { return tuned_; }
  std::vector<Choice> choices() const;
  bool moves_noise() const;
  bool groups_differ_in_noise() const { return groups_differ_; }

  // These three are under the first kernel.
  Residuals residuals(std::span<const Index> rows, bool leverages, Job& job) const;
  double likelihood(Job& job) const;
  // The share of a row's noise that the curve takes up, on average. Set by `learn_noise`.
  double leverage() const { return leverage_; }
  bool is_exact() const { return exact_; }  // the residuals are only rounding; set likewise

 private:
  void search(Job& job);
  void climb(Job& job);
  void choose_points();

  Sample sample_;
  FitOptions options_;
  std::vector<Tuned> tuned_;
  bool groups_differ_ = false;
  double leverage_ = 0;
  bool exact_ = false;
};

struct Learnt {
  std::vector<Tuned> tuned;
  Method method;
  Adaptation adaptation;
};

// The whole fit of one curve. Takes the job to 90%.
Learnt learn(const Sample& sample, const FitOptions& options, Job& job);

// For each of some kernels, whether its log likelihood is within `margin` of the best.
std::vector<bool> likely_kernels(Values likelihoods, double margin);

}  // namespace analogon::gp
