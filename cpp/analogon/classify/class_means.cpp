#include "analogon/classify/class_means.hpp"

#include <numeric>

#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon::classify {
namespace {

constexpr double kRowsAtCentre = 2;   // that each mean starts with
constexpr double kMeanMemory = 1024;  // rows
constexpr double kLeastVariance = 1e-4;

}  // namespace

void ClassMeans::add_class() {
  means_.add_row();
  for (auto* numbers : {&rows_, &norms_, &precisions_, &logs_}) numbers->push_back(0);
  refresh(means_.rows() - 1);
}

void ClassMeans::refresh(Index label) {
  norms_[label] = std::inner_product(means_[label], means_[label] + inputs_, means_[label], 0.0);
  precisions_[label] = 1 / (1 + 1 / (rows_[label] + kRowsAtCentre));
  logs_[label] = std::log(precisions_[label]);
}

void ClassMeans::predict(const double* levels, double* probabilities) {
  const Index classes = means_.rows();
  std::copy_n(levels, inputs_, present_[0]);
  const double norm = std::inner_product(levels, levels + inputs_, levels, 0.0);
  loops().dots(means_[0], means_.shape(classes, inputs_), present_[0], probabilities);
  const double per_variance = 1 / variance_;
  for (Index c = 0; c < classes; ++c) {
    const double distance = norm - 2 * probabilities[c] + norms_[c];
    probabilities[c] = (inputs_ * logs_[c] - distance * precisions_[c] * per_variance) / 2;
  }
  softmax(probabilities, classes);
}

void ClassMeans::learn(Index label) {
  rows_[label] = std::min(rows_[label] + 1, kMeanMemory);
  updates_ = std::min(updates_ + 1, kMeanMemory);
  const double share = 1 / (rows_[label] + kRowsAtCentre);
  double distance = 0;
  for (Index j = 0; j < inputs_; ++j) {
    const double gap = present_[0][j] - means_[label][j];
    distance += square(gap);
    if (std::abs(gap) > 1e-100) means_[label][j] += share * gap;  // or it would turn subnormal
  }
  add_to_mean(variance_, distance * precisions_[label] / inputs_, updates_ + 1);
  variance_ = std::max(variance_, kLeastVariance);
  refresh(label);
}

void ClassMeans::serialize(const Archive& archive) {
  finite_numbers(archive, "means", means_.values(), -100, 100);
  finite_numbers(archive, "rows", rows_, 0, kMeanMemory);
  finite_numbers(archive, "variance", {&variance_, 1}, kLeastVariance, 1e6);
  finite_numbers(archive, "lessons", {&updates_, 1}, 0, kMeanMemory);
  for (Index label = 0; label < means_.rows(); ++label) refresh(label);
}

}  // namespace analogon::classify
