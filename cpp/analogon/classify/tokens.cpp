#include "analogon/classify/tokens.hpp"

#include <numeric>

#include "analogon/support/saved.hpp"

namespace analogon::classify {
namespace {

// A class's planes: two for each regression, and last its counts of each token.
constexpr Index kRegressions = 2;
constexpr Index kTokenCounts = 5;
constexpr Index kPlanes = 6;

}  // namespace

std::vector<Expert> TokenExperts::experts() {
  return {
      {"tokens", "tokens"}, {"tokens", "tokens and their pairs"}, {"naive Bayes", "naive Bayes"}};
}

void TokenExperts::add_class() {
  linear_.add_planes(kPlanes);
  totals_.push_back(0);
}

// A token's count in a class is shrunk towards its share of all the tokens. Tokens are far from
// independent, so the sum of their evidence is tempered.
void TokenExperts::naive_bayes(const Stream& stream, double* probabilities) {
  constexpr double kStrength = 1;  // in occurrences of the token
  const Index classes = stream.classes();
  const double all = std::reduce(totals_.begin(), totals_.end());
  std::fill_n(probabilities, classes, 0);
  double used = 0;
  for (const SparseLinear::Feature& token : linear_.tokens()) {
    double count = 0;
    for (Index c = 0; c < classes && token.slot >= 0; ++c) {
      count += linear_.at(c * kPlanes + kTokenCounts, token.slot);
    }
    if (!(count > 0 && token.value > 0 && all > 0)) continue;
    ++used;
    for (Index c = 0; c < classes; ++c) {
      const double expected = count * totals_[c] / all;
      const double found = linear_.at(c * kPlanes + kTokenCounts, token.slot);
      probabilities[c] +=
          std::log((found + kStrength / classes) / (expected + kStrength / classes));
    }
  }
  const double temper = 1 / std::sqrt(std::sqrt(std::max(used, 1.0)));
  for (Index c = 0; c < classes; ++c) {
    probabilities[c] = temper * probabilities[c] + std::log(stream.frequency(c));
  }
  softmax(probabilities, classes);
}

void TokenExperts::predict(const Stream& stream, Probabilities out) {
  linear_.read(stream.present_bag(), {stream.features().row() + 1, stream.present_inputs().size()});
  for (Index model = 0; model < kRegressions; ++model) {
    double* probabilities = out.take(model);
    for (Index c = 0; c < stream.classes(); ++c) {
      probabilities[c] = linear_.score(c * kPlanes + 2 * model, model == 1);
    }
    softmax(probabilities, stream.classes());
  }
  naive_bayes(stream, out.take(kRegressions));
}

void TokenExperts::learn(const Stream& stream, Probabilities predictions, Index label) {
  constexpr double kNegligible = 1e-4;
  const Index classes = stream.classes();
  linear_.admit();
  for (const SparseLinear::Feature& token : linear_.tokens()) {
    if (token.value < 0) continue;
    ++linear_.at(label * kPlanes + kTokenCounts, token.slot);
    ++totals_[label];
  }
  if (classes < 2) return;
  const double weight = predictions.weight;
  const double coupling = classes / (classes - 1.0);  // scores move against each other
  for (Index model = 0; model < kRegressions; ++model) {
    for (Index c = 0; c < classes; ++c) {
      const double probability = predictions[model][c];
      const double error = (c == label ? 1 : 0) - probability;
      if (std::abs(error) < kNegligible) continue;
      const double curvature = coupling * probability * (1 - probability);
      linear_.step(c * kPlanes + 2 * model, model == 1, weight * error, weight * curvature,
                   weight * std::max(curvature, coupling * std::abs(error) / 4));
    }
  }
}

void TokenExperts::serialize(const Archive& archive, const Stream& /*stream*/) {
  linear_.serialize(archive);
  finite_numbers(archive, "totals", totals_, 0, 1e100);
}

}  // namespace analogon::classify
