// Rows that repeat another in every column and in the target.
//
// Such a copy gives away a row that validation holds out. But in discrete data equal rows come by
// chance, and then each is evidence like any other row.
#pragma once

#include <vector>

#include "analogon/support/job.hpp"

namespace analogon::local {

struct Originals {
  std::vector<Index> rows;  // the table without its copies
  double repeats = 1;       // how often one usually occurs
};

// No rows if there are no copies, or if chance can explain them.
Originals originals(Table rows, Values targets, Job& job);

}  // namespace analogon::local
