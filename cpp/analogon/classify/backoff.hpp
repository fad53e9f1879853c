// Class probabilities from all the matched contexts at once, each backing off to the one shorter:
//
//   P_k(c) = (mass_k(c) + escape_k P_{k-1}(c)) / (sum_c mass_k(c) + escape_k)
//
// A class's mass is a weighted sum of: having been seen, its further new rows, its repeats, and
// being the latest. The escape is a constant plus a multiple of the classes seen. Kneser-Ney and
// Witten-Bell smoothing are two choices of those weights. Here they are learnt, by gradient descent
// on the log loss. Each is a product of two factors: one for the context's length, and one for the
// label that it starts with, since a context that starts at a natural break says more.
#pragma once

#include <array>
#include <vector>

#include "analogon/classify/class_counts.hpp"

namespace analogon::classify {

class Backoff {
 public:
  explicit Backoff(Index depths);

  // `path` holds the nodes that match the stream's present, from the root down.
  void predict(const Stream& stream, const ClassCounts& counts, std::span<const Node> path,
               double* out);

  // These two follow predict.
  void learn(const ClassCounts& counts, Index label, Values probabilities);
  Index leading_depth() const;  // whose own counts gave the most probability

  void serialize(const Archive& archive);

 private:
  enum Term : std::uint8_t { kSeen, kFurther, kRepeats, kLatest, kEscape, kEscapePerClass, kTerms };
  using Terms = std::array<double, kTerms>;

  // One depth's part in the last prediction.
  struct Step {
    Node node;
    std::array<Index, 2> sets;  // of factors
    Terms weights;              // over the denominator
    Terms parts;                // of the denominator, as fractions of it
    double reach;               // the product of the deeper contexts' escapes

    double escape() const { return parts[kEscape] + parts[kEscapePerClass]; }
  };

  void descend(Index set, const Terms& slopes, double reach);

  std::vector<double> factors_;  // sets by terms
  std::vector<double> visits_;   // of each set, each counted by its reach
  std::vector<Step> steps_;
};

}  // namespace analogon::classify
