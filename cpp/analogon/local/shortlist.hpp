// The points that may still be among a query's k nearest, every tie for the last place included.
//
// Candidates are appended unsorted and thinned now and then, so each costs O(1) for any k.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon::local {

// Squared distances that differ by less than this share are tied. It is far above the rounding
// that another order of the columns brings.
inline constexpr double kTie = 1e-11;

struct Candidate {
  double distance;  // squared
  Index id;
};

class Shortlist {
 public:
  // Keeps all candidates up to stretch * (the k-th least distance) + slack.
  void reset(Index k, double stretch = 1 + kTie, double slack = 0);

  // No candidate beyond this need be added. It is finite.
  double bound() const { return bound_; }
  void add(double distance, Index id) { candidates_.push_back({distance, id}); }
  // Lowers the bound, if enough candidates have come to make that worth the time.
  void tighten() {
    if (std::ssize(candidates_) >= next_thinning_) thin();
  }

  std::span<const Candidate> in_order_added();
  std::span<const Candidate> nearest_first();  // equal distances by id

 private:
  void thin();
  void sort_into_buckets();

  Index k_ = 1;
  Index next_thinning_ = 1;
  double stretch_ = 1;
  double slack_ = 0;
  double bound_ = 0;
  std::vector<Candidate> candidates_, sorted_;
  std::vector<double> scratch_;
  std::vector<Index> bucket_ends_;
};

}  // namespace analogon::local
