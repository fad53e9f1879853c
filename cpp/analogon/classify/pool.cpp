#include "analogon/classify/pool.hpp"

#include "analogon/support/saved.hpp"

namespace analogon::classify {

Pool::Pool(Index members)
    : members_(members),
      covariance_(members, 0.1, 3e-5),
      exponents_(1, members),
      slopes_(1, members) {
  std::fill_n(exponents_[0], members, 1.0 / members);
}

void Pool::predict(Probabilities predictions, const double* stand_in, Index classes, double* out) {
  const double floor = 0.01 / classes;  // so that no member has a veto
  if (logs_.stride() < classes) logs_ = Rows(members_, classes);
  for (Index j = 0; j < members_; ++j) {
    loops().logs(predictions.sleeps(j) ? stand_in : predictions[j], logs_.stride(), floor,
                 logs_[j]);
  }
  loops().combine(logs_[0], logs_.shape(members_, classes), exponents_[0], out);
  softmax(out, classes);
  std::fill(out + classes, out + padded(classes), 0);
}

// The slope of ln P(label) in w_j is ln P_j(label) less its mean under P. Its outer product stands
// for the Hessian, which is its mean.
void Pool::learn(const double* probabilities, Index classes, Index label, double weight) {
  double* slopes = slopes_[0];
  loops().dots(logs_[0], logs_.shape(members_, classes), probabilities, slopes);
  for (Index j = 0; j < members_; ++j) slopes[j] = logs_[j][label] - slopes[j];
  const double step = weight / (1 + weight * covariance_.project(slopes, members_));
  loops().add_outer(exponents_[0], exponents_.shape(1, members_), &step, covariance_.direction());
  covariance_.update(weight, weight);
}

void Pool::serialize(const Archive& archive) {
  covariance_.serialize(archive);
  finite_numbers(archive, "exponents", exponents_.values(), -1e100, 1e100);
}

}  // namespace analogon::classify
