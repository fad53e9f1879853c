#include "analogon/classify/logistic.hpp"

#include <numeric>

#include "analogon/support/saved.hpp"

namespace analogon::classify {

Regression::Regression(Index features, double prior, double process_noise)
    : covariance_(features, prior, process_noise), weights_(0, features) {}

void Regression::add_class() {
  weights_.add_row();
  curvatures_.push_back(0);
  steps_.push_back(0);
}

void Regression::predict(const double* x, Index width, double* probabilities) const {
  loops().dots(weights_[0], weights_.shape(weights_.rows(), width), x, probabilities);
  softmax(probabilities, weights_.rows());
}

void Regression::learn(const double* x, Index width, const double* probabilities, Index label,
                       double weight) {
  constexpr double kKeep = 1 - 1.0 / 4096;
  constexpr double kFirstCurvature = 0.5;  // so that a class's share is 1/2 at first
  constexpr double kNegligible = 1e-4;
  const Index classes = weights_.rows();
  if (classes < 2) return;
  const double variance = covariance_.project(x, width);
  double* const steps = steps_.data();
  for (Index c = 0; c < classes; ++c) {
    steps[c] = probabilities[c] * (1 - probabilities[c]);
    curvatures_[c] = kKeep * curvatures_[c] + steps[c] + 1e-100;
  }
  const double curvature = std::reduce(steps, steps + classes);
  const double per_total =
      1 / std::reduce(curvatures_.begin(), curvatures_.end(), 2 * kFirstCurvature);
  const double coupling = classes / (classes - 1.0);  // scores move against each other
  const auto step = [&, spread = weight * coupling * variance](Index c, double error) {
    // Where a confident score was wrong the loss is flat, and Newton's step would be far too long.
    const double own = std::max(probabilities[c] * (1 - probabilities[c]), std::abs(error) / 4);
    return weight * error / ((kFirstCurvature + curvatures_[c]) * per_total + own * spread);
  };
  // The loops have no branch, so that they are vectorised.
  for (Index c = 0; c < classes; ++c) steps[c] = step(c, -probabilities[c]);
  for (Index c = 0; c < classes; ++c) steps[c] *= probabilities[c] > kNegligible ? 1 : 0;
  steps[label] = 1 - probabilities[label] > kNegligible ? step(label, 1 - probabilities[label]) : 0;
  loops().add_outer(weights_[0], weights_.shape(classes, width), steps_.data(),
                    covariance_.direction());
  // A class's variance is P over its share.
  covariance_.update(weight * coupling * curvature, weight * 2 / classes);
}

void Regression::serialize(const Archive& archive) {
  covariance_.serialize(archive);
  finite_numbers(archive, "weights", weights_.values(), -1e100, 1e100);
  finite_numbers(archive, "curvatures", curvatures_, 0, 1e100);
}

LogisticExperts::LogisticExperts(const Stream& stream) : levels_(1, 1 + 2 * stream.inputs()) {
  const Index all = stream.features().size();
  members_.push_back({"logistic", false, {all, 0.05, 1e-7}});

  members_.push_back({"logistic, drifting", false, {all, 1, 3e-4}});
  if (stream.inputs() == 0) return;
  members_.push_back({"logistic, present inputs", true, {1 + 2 * stream.inputs(), 1, 1e-4}});
}

std::vector<Expert> LogisticExperts::experts() const {
  std::vector<Expert> all;
  all.reserve(members_.size());
  for (const Member& member : members_) all.push_back({member.name, member.name});
  return all;
}

void LogisticExperts::add_class() {
  for (Member& member : members_) member.regression.add_class();
}

void LogisticExperts::predict(const Stream& stream, Probabilities out) {
  constexpr double kMeanSize = 0.8;  // of a level
  constexpr double kAbsoluteScale = 0.5;
  if (stream.inputs_missing()) return;
  double* levels = levels_[0];
  std::copy_n(stream.features().row(), stream.features().levels_width(), levels);
  for (Index j = 1; j <= stream.inputs(); ++j) {
    levels[stream.inputs() + j] = kAbsoluteScale * (std::abs(levels[j]) - kMeanSize);
  }
  for (Index i = 0; i < std::ssize(members_); ++i) {
    const Member& member = members_[i];
    member.regression.predict(row(member, stream), width(member, stream), out.take(i));
  }
}

void LogisticExperts::learn(const Stream& stream, Probabilities predictions, Index label) {
  for (Index i = 0; i < std::ssize(members_) && !predictions.sleeps(i); ++i) {
    Member& member = members_[i];
    member.regression.learn(row(member, stream), width(member, stream), predictions[i], label,
                            predictions.weight);
  }
}

void LogisticExperts::serialize(const Archive& archive, const Stream& /*stream*/) {
  for (Index i = 0; i < std::ssize(members_); ++i) {
    members_[i].regression.serialize(archive.scope("fit", i));
  }
}

}  // namespace analogon::classify
