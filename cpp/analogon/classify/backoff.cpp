#include "analogon/classify/backoff.hpp"

#include "analogon/classify/rows.hpp"
#include "analogon/support/saved.hpp"

namespace analogon::classify {
namespace {

constexpr double kLeastFactor = 1e-4;
constexpr double kLargestFactor = 1e6;
constexpr Index kStarts = 64;  // the empty context, and labels; later classes share their factors

// A context has been seen once, or followed by one class only, or by several.
constexpr Index kKinds = 3;
Index kind_of(const ClassCounts::Totals& totals) {
  return (totals.classes > 1 ? 1 : 0) + (totals.rows > 1 ? 1 : 0);
}

}  // namespace

Backoff::Backoff(Index depths)
    : factors_(kStarts * kKinds * kTerms, 1), visits_((kStarts + depths) * kKinds) {
  constexpr Terms kFirstGuess{0.4, 1, 0.15, 0.1, 2, 1};
  for (Index set = 0; set < depths * kKinds; ++set) {
    factors_.insert(factors_.end(), kFirstGuess.begin(), kFirstGuess.end());
  }
}

// From the deepest context up, so that each adds only to the classes that it has seen.
void Backoff::predict(const Stream& stream, const ClassCounts& counts, std::span<const Node> path,
                      double* out) {
  std::fill_n(out, stream.classes(), 0);
  steps_.resize(path.size());
  double reach = 1;
  for (Index depth = std::ssize(path) - 1; depth >= 0; --depth) {
    const ClassCounts::Totals& totals = counts.totals(path[depth]);
    const Index start =
        depth == 0 ? 0 : 1 + stream.seen(stream.present().row - depth) % (kStarts - 1);
    const Index by_start = start * kKinds + kind_of(totals);
    const Index by_length = (kStarts + depth) * kKinds + kind_of(totals);
    const double classes = totals.classes;
    const double repeats = totals.repeats;
    const Terms sizes{classes, totals.rows - repeats - classes, repeats, 1, 1, classes};
    Terms weights;  // NOLINT: filled on the next lines
    double mass = 0;
    for (Index term = 0; term < kTerms; ++term) {
      weights[term] = factors_[by_start * kTerms + term] * factors_[by_length * kTerms + term];
      mass += weights[term] * sizes[term];
    }
    Step& step = steps_[depth];
    step.node = path[depth];
    step.sets = {by_start, by_length};
    step.reach = reach;
    const double per_mass = 1 / mass;
    for (Index term = 0; term < kTerms; ++term) {
      step.weights[term] = weights[term] * per_mass;
      step.parts[term] = step.weights[term] * sizes[term];
      weights[term] = reach * step.weights[term];
    }

    for (const ClassCounts::Entry& entry : counts.entries(path[depth])) {
      out[entry.label] += weights[kSeen] + weights[kRepeats] * entry.repeats +
                          weights[kFurther] * (entry.rows - entry.repeats - 1);
    }
    out[totals.latest] += weights[kLatest];
    reach = std::max(reach * step.escape(), 1e-200);
  }
  const double even = reach / stream.classes();
  for (Index c = 0; c < stream.classes(); ++c) out[c] += even;
}

// The slope of ln P in the logarithm of a weight is reach (its part of the numerator - P_k times
// its part of the denominator) / P, which lies in [-1, 1].
void Backoff::learn(const ClassCounts& counts, Index label, Values probabilities) {
  constexpr double kNegligible = 0.05;
  const double per_probability = 1 / probabilities[label];
  double probability = 1.0 / std::ssize(probabilities);
  for (const Step& step : steps_) {
    Terms own{
        0, 0, 0, 0, step.parts[kEscape] * probability, step.parts[kEscapePerClass] * probability};
    const auto entries = counts.entries(step.node);
    const auto entry = std::ranges::find(entries, label, &ClassCounts::Entry::label);
    if (entry != entries.end()) {
      own[kSeen] = step.weights[kSeen];
      own[kFurther] = step.weights[kFurther] * (entry->rows - entry->repeats - 1);
      own[kRepeats] = step.weights[kRepeats] * entry->repeats;
      own[kLatest] = counts.totals(step.node).latest == label ? step.weights[kLatest] : 0;
    }
    probability = own[kEscape] + own[kEscapePerClass] +
                  (own[kSeen] + own[kFurther] + own[kRepeats] + own[kLatest]);

    const double influence = step.reach * per_probability;
    if (influence < kNegligible) continue;
    for (Index term = 0; term < kTerms; ++term) {
      own[term] = influence * (own[term] - probability * step.parts[term]);
    }
    for (const Index set : step.sets) descend(set, own, step.reach);
  }
}

void Backoff::descend(Index set, const Terms& slopes, double reach) {
  visits_[set] += reach;
  const double rate = 0.01 + 150 / (300 + visits_[set]);
  double* factors = &factors_[set * kTerms];
  for (Index term = 0; term < kTerms; ++term) {
    const double moved = factors[term] * nearly_exp(rate * slopes[term]);
    factors[term] = std::min(std::max(moved, kLeastFactor), kLargestFactor);
  }
}

Index Backoff::leading_depth() const {
  const auto given = [](const Step& step) { return step.reach * (1 - step.escape()); };
  return std::ranges::max_element(steps_, {}, given) - steps_.begin();
}

void Backoff::serialize(const Archive& archive) {
  finite_numbers(archive, "factors", factors_, kLeastFactor, kLargestFactor);
  finite_numbers(archive, "visits", visits_, 0);
}

}  // namespace analogon::classify
