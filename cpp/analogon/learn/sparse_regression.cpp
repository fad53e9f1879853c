#include "analogon/learn/sparse_regression.hpp"

#include "analogon/learn/nested_regression.hpp"
#include "analogon/simd/vector_loops.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

// Elimination with the pivot chosen at each step. Only the chosen rows are ever formed.
class SparseRegression::Elimination {
 public:
  explicit Elimination(const Moments& moments)
      : moments_(moments), target_(moments.features()), width_(target_ + 1) {
    for (Index j = 0; j < width_; ++j) {
      squares_.push_back(moments.at(j, j));
      products_.push_back(moments.at(j, target_));
    }
  }

  Index size() const { return std::ssize(chosen_); }
  bool independent(Index j) const { return squares_[j] > kDependent * moments_.at(j, j); }
  double gain(Index j) const {
    return independent(j) ? products_[j] / squares_[j] * products_[j] : 0;
  }
  // The squared error after a further gain, for each degree of freedom that is left.
  double variance(double further_gain, Index further_features) const {
    return std::max(squares_[target_] - further_gain, kDependent * moments_.at(target_, target_)) /
           (moments_.rows() - static_cast<double>(size() + further_features));
  }

  void add(Index feature) {
    const auto& loops = simd::loops<simd::VectorLoops>();
    const Index k = size();
    rows_.resize((k + 1) * width_);
    double* row = &rows_[k * width_];
    for (Index j = 0; j < width_; ++j) row[j] = moments_.at(feature, j);
    for (Index i = 0; i < k; ++i) {
      const double* earlier = &rows_[i * width_];
      loops.add_scaled(row, -earlier[feature] * inverses_[i], earlier, width_);
    }
    chosen_.push_back(feature);
    inverses_.push_back(1 / squares_[feature]);
    for (Index j = 0; j < width_; ++j) {
      squares_[j] -= row[j] * inverses_[k] * row[j];
      products_[j] -= row[j] * inverses_[k] * row[target_];
    }
  }

  Model model() const {
    const Index count = size();
    Model fitted{chosen_, std::vector<double>(count)};
    std::vector<double> triangle(count * count);
    for (Index i = 0; i < count; ++i) {
      for (Index j = i; j < count; ++j) triangle[i * count + j] = rows_[i * width_ + chosen_[j]];
      fitted.coefficients[i] = rows_[i * width_ + target_];
    }
    back_substitute(triangle.data(), count, inverses_.data(), fitted.coefficients);
    return fitted;
  }

 private:
  static constexpr double kDependent = 1e-9;

  const Moments& moments_;
  Index target_;
  Index width_;
  // What is left of each column's sum of squares, and of its product with the target.
  std::vector<double> squares_;
  std::vector<double> products_;
  std::vector<double> rows_;
  std::vector<double> inverses_;
  std::vector<Index> chosen_;
};

SparseRegression::SparseRegression(std::vector<Index> groups, std::vector<Penalties> penalties,
                                   std::vector<Index> together, Index ahead, double forgetting)
    : groups_(std::move(groups)),
      penalties_(std::move(penalties)),
      together_(std::move(together)),
      ahead_(ahead),
      forgetting_(forgetting),
      moments_(std::ssize(groups_), forgetting),
      last_(groups_.size() + 1),
      changes_(last_.size()),
      models_(penalties_.size()) {}

bool SparseRegression::learn(Values features, double target, double weight, bool urgent) {
  if (!(weight > 0)) return false;
  const double counted = moments_.rows() > 0 ? weight : 0;
  const auto note = [&, keep = forgetting_](std::size_t j, double value) {
    const double kept = changes_[j] < 1e-280 ? 0 : keep * changes_[j];
    changes_[j] = kept + counted * square(value - last_[j]);
    last_[j] = value;
  };
  if (ahead_ > 1) {
    for (std::size_t j = 0; j < features.size(); ++j) note(j, features[j]);
    note(features.size(), target);
  }
  if (!moments_.add(features, target, weight, urgent)) return false;
  const std::vector<double> factors = inflations();
  fit_together(select(factors), factors);
  return true;
}

// The variance of a sum of products whose autocorrelation is r grows by (1 + r) / (1 - r). That is
// the variance inflation. Other features may mask the target's autocorrelation, so for a strongly
// autocorrelated feature it is at least the square root of the horizon.
std::vector<double> SparseRegression::inflations() const {
  const auto autocorrelation = [&](Index j) {
    const double spread =
        moments_.at(j, j) - moments_.at(0, j) / moments_.at(0, 0) * moments_.at(0, j);
    return spread > 0 ? std::clamp(1 - changes_[j] / (2 * spread), 0.0, 0.999) : 0;
  };
  const auto ahead = static_cast<double>(ahead_);
  const double of_target = autocorrelation(moments_.features());
  std::vector<double> factors(groups_.size(), 1);
  for (Index j = 1; ahead_ > 1 && j < moments_.features(); ++j) {
    const double own = autocorrelation(j);
    const double joint = own * of_target;
    factors[j] =
        std::clamp((1 + joint) / (1 - joint), std::lerp(1, std::sqrt(ahead), own), (ahead + 1) / 2);
  }
  return factors;
}

double SparseRegression::predict(Index model, Values features) const {
  const auto& [chosen, coefficients] = models_[model];
  double sum = 0;
  for (std::size_t i = 0; i < chosen.size(); ++i) sum += coefficients[i] * features[chosen[i]];
  return sum;
}

SparseRegression::Fit SparseRegression::select(Values inflations) {
  constexpr double kRowsPerFeature = 7;
  const auto most =
      static_cast<Index>(std::min<double>(kMostChosen, moments_.rows() / kRowsPerFeature));
  Elimination fit(moments_);
  std::vector<bool> admitted(groups_.size());  // by group
  if (most > 0 && fit.independent(0)) fit.add(0);
  admitted[groups_[0]] = true;
  double paid = 0;
  // A group that is already in the model is unlikely to be noise, so its inflation is capped.
  const auto penalty_of = [&](Index j, const Penalties& penalties) {
    return admitted[groups_[j]] ? penalties.further * std::min(inflations[j], std::sqrt(ahead_))
                                : penalties.first * inflations[j];
  };

  for (std::size_t model = 0; model < penalties_.size(); ++model) {
    while (0 < fit.size() && fit.size() < most) {
      Index best = 0;
      double best_value = 0;
      for (Index j = 0; j < moments_.features(); ++j) {
        const double value = fit.gain(j) / penalty_of(j, penalties_[model]);
        // A later feature must win clearly, so that rounding does not choose between equals.
        if (value > best_value * (1 + 1e-6)) {
          best_value = value;
          best = j;
        }
      }
      if (!(best_value > fit.variance(fit.gain(best), 1))) break;
      fit.add(best);
      paid += penalty_of(best, penalties_.back());
      admitted[groups_[best]] = true;
    }
    models_[model] = fit.model();
  }
  return {fit.variance(0, 0), paid};
}

// The set is penalised as one group, and its gain is twice the log likelihood ratio.
void SparseRegression::fit_together(Fit rival, Values inflations) {
  constexpr double kSpareRows = 5;
  const double spare = moments_.rows() - static_cast<double>(together_.size());
  if (spare < kSpareRows || std::ssize(together_) > kMostChosen) return;
  Elimination fit(moments_);
  double inflation = 1;
  for (const Index feature : together_) {
    if (fit.independent(feature)) fit.add(feature);
    if (groups_[feature] != groups_[0]) inflation = std::max(inflation, inflations[feature]);
  }
  const double penalty = penalties_[0].first + penalties_.back().further * (fit.size() - 2);
  if (spare * std::log(rival.variance / fit.variance(0, 0)) > inflation * penalty - rival.paid) {
    std::ranges::fill(models_, fit.model());
  }
}

void SparseRegression::serialize(const Archive& archive) {
  moments_.serialize(archive);
  finite_numbers(archive, "last", last_);
  finite_numbers(archive, "changes", changes_, 0);
  for (Index model = 0; model < models(); ++model) {
    const Archive part = archive.scope("model", model);
    auto& [chosen, coefficients] = models_[model];
    part.growing("chosen", chosen);
    part.check(
        std::ranges::all_of(chosen, [&](Index j) { return 0 <= j && j < moments_.features(); }),
        "chosen");
    coefficients.resize(chosen.size());
    part.fixed("coefficients", coefficients);
  }
}

}  // namespace analogon
