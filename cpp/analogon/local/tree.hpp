// A search tree over fixed rows: eight boxes to a node, up to 64 rows to a leaf, both measured
// with vector instructions. Building costs O(n log n + n d).
//
// The tree holds sites. A site is one row, or many equal rows with their count, so that heavily
// tied data costs no more than its distinct points. A site's value is the sum of its rows' targets,
// or their common label.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "analogon/local/shortlist.hpp"
#include "analogon/simd/local_loops.hpp"
#include "analogon/support/aligned.hpp"
#include "analogon/support/job.hpp"

namespace analogon::local {

inline constexpr Index kBlock = simd::LocalLoops::kBlock;
inline constexpr Index kGroup = simd::LocalLoops::kGroup;

class Tree {
 public:
  // A leaf's blocks of sites; or, with no blocks, the node whose number is `first`.
  struct Branch {
    Index first = 0;
    Index blocks = 0;
  };
  struct Visit {
    double distance;
    Branch branch;
  };
  using Stack = std::vector<Visit>;

  Tree(Table points, Values targets, bool labelled, Job& job);

  Index rows() const { return std::ssize(site_of_row_); }
  Index columns() const { return columns_; }
  Index site_of(Index row) const { return site_of_row_[row]; }

  // Sites come in blocks, as in local_loops.hpp. An unused one has a count of 0.
  Index sites() const { return blocks_ * kBlock; }
  const double* block(Index number) const { return points_.data() + number * kBlock * columns_; }
  double coordinate(Index site, Index column) const {
    return block(site / kBlock)[column * kBlock + site % kBlock];
  }
  const double* counts() const { return counts_.data(); }
  const double* values() const { return values_.data(); }

  // The least and greatest coordinate under a node; by default, the root.
  std::pair<double, double> extent(Index column, Index node = 0) const;

  // Offers the nearest sites to `shortlist`, as first_id + site. Returns how many it measured.
  Index search(const double* query, Index first_id, Shortlist& shortlist, Stack& stack) const;

  // Sets `runs` to runs of blocks that hold every site within the squared distance `bound`.
  void cover(const double* query, double bound, std::vector<Branch>& runs, Stack& stack) const;

 private:
  class Builder;

  double* boxes(Index node) const { return boxes_.data() + node * 2 * kBlock * columns_; }

  Index columns_;
  Index blocks_ = 0;
  std::vector<std::array<Branch, kBlock>> nodes_;  // the root is first
  Aligned<double> boxes_, points_, counts_, values_;
  std::vector<std::uint32_t> site_of_row_;
};

}  // namespace analogon::local
