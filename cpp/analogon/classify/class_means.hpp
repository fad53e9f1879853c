// Class probabilities from the distance to each class's mean input, as if every class were a
// Gaussian of one common variance. It needs far fewer rows for each class than a regression does.
#pragma once

#include "analogon/classify/rows.hpp"
#include "analogon/support/archive.hpp"

namespace analogon::classify {

class ClassMeans {
 public:
  explicit ClassMeans(Index inputs) : inputs_(inputs), means_(0, inputs), present_(1, inputs) {}

  void add_class();
  void predict(const double* levels, double* probabilities);
  void learn(Index label);  // after predict
  void serialize(const Archive& archive);

 private:
  void refresh(Index label);

  Index inputs_;
  Rows means_;                // classes by inputs
  std::vector<double> rows_;  // by class, up to a limit past which the oldest fade
  double variance_ = 1;       // of an input about its class's mean
  double updates_ = 0;

  // Derived from the above, by class: |mean|^2, and 1 / (1 + the variance of the mean) with its
  // logarithm.
  std::vector<double> norms_;
  std::vector<double> precisions_;
  std::vector<double> logs_;
  Rows present_;
};

}  // namespace analogon::classify
