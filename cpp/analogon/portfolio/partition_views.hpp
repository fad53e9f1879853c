// The partition experts of a market, on the suffix index.
//
// A log-optimal portfolio has no running statistics, so a node keeps the list of its rows. To keep
// a step's cost constant on average, a node of more than 32 rows is solved for the first n of them,
// n being its count rounded down to five significant bits, and the solution is kept until that
// changes. It leaves out at most the latest sixteenth of the matches, which costs no consistency.
#pragma once

#include <unordered_map>

#include "analogon/match/suffix_index.hpp"
#include "analogon/portfolio/scan_views.hpp"

namespace analogon {

class PartitionViews {
 public:
  PartitionViews(const MarketRecord& record, const MarketGrid& grid, Schedule schedule,
                 bool semi_log);

  // Call after each row, before old rows are forgotten, and after a load.
  void follow(const MarketRecord& record) { index_.follow(record.history()); }

  void work_out(const MarketRecord& record, const MarketRecord& outcomes, const Occasion& occasion,
                Views& views);

  // The view's matches, latest first.
  std::vector<Precedent> precedents(const MarketRecord& record, Index known, Index view);

 private:
  struct NodeRows {
    struct List {
      Index count;
      Index last;
    };
    struct Link {
      Index row;
      Index previous;
    };
    struct Solution {
      Index count = 0;
      Index universe = 0;
      std::vector<double> numbers;
    };

    static bool accepts(const History& /*history*/, Index /*row*/) { return true; }
    void add(Node node, const History& history, Index row);
    void clear();
    List before(Node node, Index known) const;  // without the rows that await their outcome

    Buffer<List> lists;
    Buffer<Link> links;
    mutable std::unordered_map<Node, Solution> solutions;
  };

  // Calls visit(view, rows, node) for each view that has matches.
  template <class Visit>
  void match(const History& history, const Visit& visit) const;
  void list_rows(const NodeRows& nodes, NodeRows::List list, Index first);

  MarketGrid grid_;
  SuffixIndex<NodeRows> index_;
  SimplexSolver solver_;
  std::vector<const double*> columns_;
  std::vector<std::int32_t> rows_;  // those in use of one node, oldest first, counted from `first`
  std::vector<std::uint8_t> eligible_;
  Index universe_ = 0;  // how often eligible_ has changed
};

}  // namespace analogon
