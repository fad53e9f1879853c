// Online multinomial logistic regressions, by Newton steps.
//
// The Hessian is taken as a product: each class's share of the curvature so far, times one matrix
// over the features. So a step costs features * (features + classes), and with two classes it is
// the extended Kalman filter.
#pragma once

#include "analogon/classify/covariance.hpp"
#include "analogon/classify/group.hpp"

namespace analogon::classify {

class Regression {
 public:
  Regression(Index features, double prior, double process_noise);

  void add_class();
  void predict(const double* x, Index width, double* probabilities) const;
  void learn(const double* x, Index width, const double* probabilities, Index label, double weight);
  void serialize(const Archive& archive);

 private:
  Covariance covariance_;
  Rows weights_;                    // classes by features
  std::vector<double> curvatures_;  // by class: a fading sum of p (1 - p)
  std::vector<double> steps_;
};

class LogisticExperts : public Group {
 public:
  explicit LogisticExperts(const Stream& stream);

  std::vector<Expert> experts() const;
  void add_class();
  void predict(const Stream& stream, Probabilities out);
  void learn(const Stream& stream, Probabilities predictions, Index label);
  void serialize(const Archive& archive, const Stream& stream);

 private:
  struct Member {
    const char* name;
    bool levels_only;
    Regression regression;
  };

  const double* row(const Member& member, const Stream& stream) const {
    return member.levels_only ? levels_[0] : stream.features().row();
  }
  static Index width(const Member& member, const Stream& stream) {
    return member.levels_only ? 1 + 2 * stream.inputs() : stream.features().width(stream.classes());
  }

  Rows levels_;  // the present ones, with their absolute values
  std::vector<Member> members_;
};

}  // namespace analogon::classify
