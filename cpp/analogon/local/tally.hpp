// The weighted targets of one query's neighbourhood: their mean, or each label's share.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "analogon/local/shortlist.hpp"

namespace analogon::local {

// A site, as a query sees it.
struct Neighbor {
  double distance;  // squared
  double count;
  double value;  // the sum of the targets, or the label
};

class Tally {
 public:
  explicit Tally(Index labels) : votes_(labels) {}  // no labels: a regression

  Index labels() const { return std::ssize(votes_); }
  bool empty() const { return weight_ == 0; }

  void clear() {
    for (const Index label : voted_) votes_[label] = 0;
    voted_.clear();
    weight_ = sum_ = 0;
  }
  void add_sum(double weight, double sum) {
    weight_ += weight;
    sum_ += sum;
  }
  void add_vote(double weight, Index label) {
    if (weight == 0) return;
    if (votes_[label] == 0) voted_.push_back(label);
    votes_[label] += weight;
    weight_ += weight;
  }
  // As add_vote for each of `count` weights, whose sum is `total`.
  void add_votes(const double* weights, const double* labels, Index count, double total);
  // Adds each row of the sites with this weight.
  void add(std::span<const Neighbor> sites, double weight);
  // Adds the k nearest rows of sites sorted by distance. Rows tied for the last places share them.
  void add_nearest(std::span<const Neighbor> sites, Index k);

  double mean() const { return sum_ / weight_; }
  // The labels with any weight, and their shares. Those within rounding of the largest get the very
  // same share, so that the order of summing picks no winner.
  template <class Use>
  void each_share(const Use& use) const {
    double most = 0;
    for (const Index label : voted_) most = std::max(most, votes_[label]);
    for (const Index label : voted_) {
      use(label, (votes_[label] >= most * (1 - kTie) ? most : votes_[label]) / weight_);
    }
  }
  // The squared error; for labels, that of the shares (the Brier score).
  double loss(double target) const;

 private:
  double weight_ = 0, sum_ = 0;
  std::vector<double> votes_;
  std::vector<Index> voted_;
};

}  // namespace analogon::local
