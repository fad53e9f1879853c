// Class probabilities from the words, categories and other sparse inputs that a row has.
//
// Two multinomial logistic regressions on the tokens and the dense levels, one of which also has
// their products (learn/sparse_linear.hpp); and naive Bayes, which needs the fewest rows.
#pragma once

#include "analogon/classify/group.hpp"
#include "analogon/learn/sparse_linear.hpp"

namespace analogon::classify {

class TokenExperts : public Group {
 public:
  static std::vector<Expert> experts();
  void add_class();
  void predict(const Stream& stream, Probabilities out);
  void learn(const Stream& stream, Probabilities predictions, Index label);
  void serialize(const Archive& archive, const Stream& stream);

 private:
  void naive_bayes(const Stream& stream, double* probabilities);

  SparseLinear linear_;
  std::vector<double> totals_;  // of the tokens seen, by class
};

}  // namespace analogon::classify
