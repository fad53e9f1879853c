#include "analogon/classify/backoff.hpp"

#include "analogon/classify/saved.hpp"

namespace analogon::classify {
namespace {

constexpr double kLeastTerm = 1e-4;
constexpr double kLargestTerm = 1e6;

// A depth has a set of weights for contexts seen once, for those that only one class has followed,
// and for the rest.
constexpr Index kSetsPerDepth = 3;
Index set_of(Index depth, const ClassCounts::Totals& totals) {
  return depth * kSetsPerDepth + (totals.classes > 1 ? 2 : totals.rows > 1 ? 1 : 0);
}

}  // namespace

Backoff::Backoff(Index depths) : visits_(depths * kSetsPerDepth), steps_(depths) {
  const Terms start{0.4, 1, 0.15, 0.1, 1, 1};
  for (Index set = 0; set < std::ssize(visits_); ++set) {
    weights_.insert(weights_.end(), start.begin(), start.end());
  }
}

// From the deepest context up, so that each adds only to the classes that it has seen.
void Backoff::predict(const ClassCounts& counts, std::span<const Node> path,
                      std::span<double> out) {
  std::ranges::fill(out, 0);
  double reach = 1;
  for (Index depth = std::ssize(path) - 1; depth >= 0; --depth) {
    const ClassCounts::Totals& totals = counts.totals(path[depth]);
    Step& step = steps_[depth];
    step.set = set_of(depth, totals);
    const double* weight = &weights_[step.set * kTerms];
    const double classes = totals.classes;
    const double repeats = totals.repeats;
    step.parts = {classes, totals.rows - repeats - classes, repeats, 1, 1, classes};
    double mass = 0;
    for (Index term = 0; term < kTerms; ++term) mass += step.parts[term] *= weight[term];
    step.per_mass = 1 / mass;
    for (double& part : step.parts) part *= step.per_mass;
    step.reach = reach;

    const double unit = reach * step.per_mass;
    for (const ClassCounts::Entry& entry : counts.entries(path[depth])) {
      out[entry.label] += unit * (weight[kSeen] + weight[kRepeats] * entry.repeats +
                                  weight[kFurther] * (entry.rows - entry.repeats - 1));
    }
    out[totals.latest] += unit * weight[kLatest];
    reach *= step.parts[kEscape] + step.parts[kEscapePerClass];
  }
  const double even = reach / std::ssize(out);
  for (double& chance : out) chance += even;
}

// The slope of ln P in the logarithm of a weight is reach (its part of the numerator - P_k times
// its part of the denominator) / P, which lies in [-1, 1].
void Backoff::learn(const ClassCounts& counts, std::span<const Node> path, Index label,
                    Values chances) {
  const double per_chance = 1 / std::max(chances[label], 1e-300);
  double chance = 1.0 / std::ssize(chances);
  for (Index depth = 0; depth < std::ssize(path); ++depth) {
    const Step& step = steps_[depth];
    double* weight = &weights_[step.set * kTerms];
    Terms own{0, 0, 0, 0, step.parts[kEscape] * chance, step.parts[kEscapePerClass] * chance};
    const auto entries = counts.entries(path[depth]);
    const auto entry = std::ranges::find(entries, label, &ClassCounts::Entry::label);
    if (entry != entries.end()) {
      own[kSeen] = weight[kSeen] * step.per_mass;
      own[kFurther] = weight[kFurther] * step.per_mass * (entry->rows - entry->repeats - 1);
      own[kRepeats] = weight[kRepeats] * step.per_mass * entry->repeats;
      own[kLatest] = counts.totals(path[depth]).latest == label ? step.parts[kLatest] : 0;
    }
    chance = 0;
    for (const double part : own) chance += part;

    const double rate = 0.01 + 0.5 / (1 + ++visits_[step.set] * 0.01);
    const double factor = rate * step.reach * per_chance;
    for (Index term = 0; term < kTerms; ++term) {
      const double change = factor * (own[term] - chance * step.parts[term]);
      // exp(change) to second order: the first alone would shrink a weight whose slopes are noise.
      weight[term] =
          std::clamp(weight[term] * (1 + change * (1 + change / 2)), kLeastTerm, kLargestTerm);
    }
  }
}

void Backoff::serialize(const Archive& archive) {
  numbers_within(archive, "weights", weights_, kLeastTerm, kLargestTerm);
  finite_numbers(archive, "visits", visits_, 0);
}

}  // namespace analogon::classify
