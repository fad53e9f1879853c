// Class probabilities from all the matched contexts at once, each backing off to the one shorter:
//
//   P_k(c) = (mass_k(c) + escape_k P_{k-1}(c)) / (sum_c mass_k(c) + escape_k)
//
// A class's mass is a weighted sum of: having been seen, its further new rows, its repeats, and
// being the latest. The escape is a constant plus a multiple of the classes seen. Kneser-Ney and
// Witten-Bell smoothing are two choices of those weights. Here each depth learns its own, by
// gradient descent on the log loss.
#pragma once

#include <array>
#include <vector>

#include "analogon/classify/class_counts.hpp"

namespace analogon::classify {

class Backoff {
 public:
  explicit Backoff(Index depths);

  // `path` holds the matched nodes, from the root down.
  void predict(const ClassCounts& counts, std::span<const Node> path, std::span<double> out);
  void learn(const ClassCounts& counts, std::span<const Node> path, Index label, Values chances);
  void serialize(const Archive& archive);

 private:
  enum Term : std::uint8_t { kSeen, kFurther, kRepeats, kLatest, kEscape, kEscapePerClass, kTerms };
  using Terms = std::array<double, kTerms>;

  // One depth's part in the last prediction.
  struct Step {
    Index set;        // of weights
    Terms parts;      // of the denominator, as fractions of it
    double per_mass;  // 1 / the denominator
    double reach;     // the product of the deeper contexts' escape fractions
  };

  std::vector<double> weights_;  // sets by terms
  std::vector<double> visits_;   // of each set
  std::vector<Step> steps_;
};

}  // namespace analogon::classify
