#include "analogon/local/tally.hpp"

namespace analogon::local {

void Tally::add_votes(const double* weights, const double* labels, Index count, double total) {
  double* votes = votes_.data();
  for (Index i = 0; i < count; ++i) {
    const auto label = static_cast<Index>(labels[i]);
    if (votes[label] == 0 && weights[i] > 0) voted_.push_back(label);
    votes[label] += weights[i];
  }
  weight_ += total;
}

void Tally::add(std::span<const Neighbor> sites, double weight) {
  if (labels() > 0) {
    for (const Neighbor& site : sites) {
      add_vote(weight * site.count, static_cast<Index>(site.value));
    }
    return;
  }
  double count = 0, sum = 0;
  for (const Neighbor& site : sites) {
    count += site.count;
    sum += site.value;
  }
  add_sum(weight * count, weight * sum);
}

void Tally::add_nearest(std::span<const Neighbor> sites, Index k) {
  std::size_t end = 0;
  double rows = 0;
  while (end < sites.size() && rows < k) rows += sites[end++].count;
  const double last = sites[end - 1].distance;

  std::size_t begin = end;
  double tied = 0;
  while (begin > 0 && sites[begin - 1].distance >= last * (1 - kTie)) tied += sites[--begin].count;
  const double places = k - (rows - tied);
  while (end < sites.size() && sites[end].distance <= last * (1 + kTie)) tied += sites[end++].count;

  add(sites.first(begin), 1);
  add(sites.subspan(begin, end - begin), std::min(places / tied, 1.0));
}

double Tally::loss(double target) const {
  if (labels() == 0) return square(mean() - target);
  double squares = 0;
  for (const Index label : voted_) squares += square(votes_[label]);
  const double right = votes_[static_cast<Index>(target)] / weight_;
  return std::max(squares / square(weight_) - 2 * right + 1, 0.0);
}

}  // namespace analogon::local
