// An exact search for where a tree cannot prune: a scan in single precision, as a matrix product,
// rules out nearly all sites, and the rest are measured in double precision.
//
// With e = (columns + 8) 2^-22, which is twice what rounding can do, the scan computes
//   low = (1 - e) (|x|^2 + |q|^2) - 2 x.q,   so that   low <= D <= low + 2 e (|x|^2 + |q|^2)
// for D = |x - q|^2. As |x|^2 <= 2 |q|^2 + 2 D, D <= (low + 6 e |q|^2) / (1 - 4 e). No site whose
// `low` exceeds that figure for the k-th least `low` can be among the k nearest.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analogon/local/tree.hpp"

namespace analogon::local {

class Screen {
 public:
  struct Workspace {
    std::vector<Shortlist> rough;
    std::vector<float> queries, bounds, scores;
    std::vector<double> norms;
    std::vector<std::uint64_t> masks;
  };

  Screen(const Tree& tree, Job& job);

  // Offers each query's k nearest sites of the same `tree` to its shortlist, as first_id + site.
  // There are at most 64 queries.
  void search(const Tree& tree, Table queries, Index k, Index first_id,
              std::span<Shortlist> shortlists, Workspace& space) const;

 private:
  void start(Table queries, Index k, Workspace& space) const;

  double error_;  // e
  std::vector<double> centre_;
  double scale_ = 1;  // brings every coordinate into [-1, 1]
  std::vector<std::uint32_t> sites_;
  Aligned<float> groups_;
};

}  // namespace analogon::local
