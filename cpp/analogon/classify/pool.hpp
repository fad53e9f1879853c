// A product of class probabilities, P(c) ~ prod_j P_j(c)^(w_j), with the exponents learnt by online
// Newton steps on the log loss. Unlike a mean, it adds up independent evidence and can be surer
// than any of its members.
#pragma once

#include "analogon/classify/covariance.hpp"
#include "analogon/classify/group.hpp"

namespace analogon::classify {

class Pool {
 public:
  explicit Pool(Index members);

  Values exponents() const { return {exponents_[0], static_cast<std::size_t>(members_)}; }

  // `stand_in` speaks for a member that sleeps.
  void predict(Probabilities predictions, const double* stand_in, Index classes, double* out);
  void learn(const double* probabilities, Index classes, Index label, double weight);
  void serialize(const Archive& archive);

 private:
  Index members_;
  Covariance covariance_;
  Rows exponents_;
  Rows slopes_;
  Rows logs_;  // members by classes
};

}  // namespace analogon::classify
