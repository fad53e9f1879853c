// Mixes outside forecasts of many series, with no look-ahead within a series or across them.
//
// Each row says when its forecasts were issued and when its outcome became known, and is predicted
// from the outcomes known by then. Pooled, the series share one set of weights. Their errors are
// then divided by each series' mean absolute error so far, so that the largest does not decide.
#pragma once

#include <span>

#include "analogon/combine/aggregator.hpp"
#include "analogon/support/driver.hpp"

namespace analogon {

struct OutsideForecasts {
  Values outcomes;
  Table forecasts;
  std::span<const Index> series;  // numbered from 0, ascending
  std::span<const Index> issued;
  std::span<const Index> known;  // later than the row's own `issued`
};

// Each set of weights starts as `start`. Both tables have a row for each row.
void combine_panel(const Aggregator& start, const OutsideForecasts& panel, bool pooled,
                   TableView<double> predictions, TableView<double> weights,
                   const Watcher& watcher = {});

}  // namespace analogon
