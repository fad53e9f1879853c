// Local averaging, m(x) = sum_i W_i(x) y_i, over the rows of one or more trees. Prediction and
// leave-one-out validation both go through here.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "analogon/local/line_series.hpp"
#include "analogon/local/screen.hpp"
#include "analogon/local/settings.hpp"
#include "analogon/local/tally.hpp"
#include "analogon/local/tree.hpp"

namespace analogon::local {

constexpr bool has_series(Method method, Index columns) {
  return method == Method::gaussian && columns == 1;
}

// A tree, with a screen if trial searches show that the tree prunes little. A Gaussian kernel in
// one column may also have a series, which holds for the bandwidth of `settings` alone.
struct Searchable {
  Searchable(const Settings& settings, Table rows, Values targets, Job& job);

  bool prunes() const { return share_measured < 0.3; }

  Tree tree;
  double share_measured = 0;  // of the sites, by a trial search
  std::optional<Screen> screen;
  std::optional<LineSeries> series;
};

// A training row of the first tree, which its own query must not see.
struct HeldOut {
  Index row;
  double target;
};

// Receives a query's number, the position in `sizes` of the k or h used, and the outcome.
using Sink = std::function<void(Index query, Index size, const Tally& tally)>;

// Averages around each of `points` with each of `sizes`, which ascend.
// `labels` is 0 for a regression. `held_out` is empty, or has an entry for each point. `sink` is
// called from all of the job's threads. Without `held_out`, the job advances by one for each point.
void average(std::span<const Searchable* const> parts, Method method, Values sizes, Index labels,
             Table points, std::span<const HeldOut> held_out, const Sink& sink, Job& job);

}  // namespace analogon::local
