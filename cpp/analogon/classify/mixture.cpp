#include "analogon/classify/mixture.hpp"

#include "analogon/support/saved.hpp"

namespace analogon::classify {

Index likeliest(const double* probabilities, Index classes) {
  const double nearly = *std::max_element(probabilities, probabilities + classes) * (1 - 1e-12);
  Index label = 0;
  while (probabilities[label] < nearly) ++label;
  return label;
}

Mixture::Mixture(const MixSettings& settings, Values prior)
    : rule_(std::in_place, settings, prior),
      gradient_(settings.gradient),
      weights_(prior.size()),
      losses_(padded(size())),
      votes_(rule_->randomized() ? size() : 0) {}

Mixture::Mixture(double share, Values prior)
    : keep_(1 - share), posterior_(Prior(prior).weights), weights_(prior.size()) {
  for (const double weight : posterior_) returned_.push_back(share * weight);
}

bool Mixture::weigh(Probabilities predictions) {
  if (rule_) return rule_->weigh({predictions.awake, weights_.size()}, weights_);
  double total = 0;
  for (Index j = 0; j < size(); ++j)
    total += weights_[j] = predictions.sleeps(j) ? 0 : posterior_[j];
  if (total == 0) return false;
  const double unit = 1 / total;
  for (double& weight : weights_) weight *= unit;
  return true;
}

bool Mixture::predict(Probabilities predictions, Index classes, double* out) {
  if (size() == 1 && !rule_) {  // most teams have one expert
    weights_[0] = predictions.sleeps(0) ? 0 : 1;
    if (!predictions.sleeps(0)) std::copy_n(predictions[0], padded(classes), out);
    return !predictions.sleeps(0);
  }
  if (!weigh(predictions)) return false;
  loops().combine(predictions[0], {size(), padded(classes), predictions.stride}, weights_.data(),
                  out);
  return true;
}

void Mixture::vote(Probabilities predictions, Index classes, Index usual, double* out) {
  rule_->weigh(weights_);
  std::fill_n(out, classes, 0);
  for (Index j = 0; j < size(); ++j) {
    votes_[j] = predictions.sleeps(j) ? usual : likeliest(predictions[j], classes);
    out[votes_[j]] += weights_[j];
  }
}

void Mixture::learn(Probabilities predictions, Index label, double probability) {
  constexpr double kLeastProbability = 1e-12;
  constexpr double kSteepest = 100;  // the tangent of the log loss has no bound of its own
  if (!rule_) {
    if (size() == 1 || probability < 1e-300) return;
    // A label of less than full weight goes that share of the way (Orseau and others' Soft-Bayes).
    const double weight = predictions.weight;
    const double factor = keep_ / probability;
    for (Index j = 0; j < size(); ++j) {
      const double gain = predictions.sleeps(j) ? keep_ : factor * predictions[j][label];
      posterior_[j] = weight * (gain * posterior_[j] + returned_[j]) + (1 - weight) * posterior_[j];
    }
    return;
  }
  const Values losses(losses_.data(), weights_.size());
  if (rule_->randomized()) {
    for (Index j = 0; j < size(); ++j) losses_[j] = votes_[j] == label ? 0 : 1;
    return rule_->learn(losses, 1 - probability);
  }
  // Each expert's probability over the mixture's. Its logarithm is the regret, and less 1 its
  // tangent.
  const double per_probability = 1 / std::max(probability, kLeastProbability);
  for (Index j = 0; j < size(); ++j) losses_[j] = predictions[j][label] * per_probability;
  if (!gradient_) loops().logs(losses_.data(), padded(size()), kLeastProbability, losses_.data());
  for (Index j = 0; j < size(); ++j)
    losses_[j] = -std::min(losses_[j], kSteepest) * predictions.awake[j];
  rule_->learn(losses, gradient_ ? -1 : 0);
}

void Mixture::serialize(const Archive& archive) {
  if (rule_) return rule_->serialize(archive);
  finite_numbers(archive, "weights", posterior_, 1e-100, 1e6);
}

}  // namespace analogon::classify
