#include "analogon/local/relevance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analogon/local/tally.hpp"

namespace analogon::local {
namespace {

using Pair = std::pair<double, double>;  // a value of the column, and the row's target

// The squared error of giving all of these rows the same answer.
double scatter(std::span<const Pair> rows, Tally& tally) {
  tally.clear();
  for (const auto& [value, target] : rows) {
    const Neighbor row{0, 1, target};
    tally.add({&row, 1}, 1);
  }
  if (tally.labels() == 0) {
    double total = 0;
    for (const auto& [value, target] : rows) total += tally.loss(target);
    return total;
  }
  double purity = 0;
  tally.each_share([&](Index, double share) { purity += square(share); });
  return rows.size() * (1 - purity);
}

double relevance_of(std::vector<Pair>& rows, Tally& tally) {
  std::ranges::sort(rows, {}, &Pair::first);
  const double n = std::ssize(rows), total = scatter(rows, tally);
  if (!(total > 0)) return 0;
  const double least = n / std::max(2.0, std::round(std::cbrt(n)));
  double within = 0, cuts = -1;
  for (auto begin = rows.begin(); begin != rows.end(); ++cuts) {
    // Equal values stay together, and many of them get a bin of their own.
    const auto last = begin + std::min<Index>(std::ceil(least), rows.end() - begin) - 1;
    const auto tied = std::ranges::equal_range(begin, rows.end(), last->first, {}, &Pair::first);
    const auto end = tied.begin() > begin && tied.size() >= least ? tied.begin() : tied.end();
    within += scatter({begin, end}, tally);
    begin = end;
  }
  if (cuts == 0) return 0;
  return std::max(0.0, 1 - within / total - (cuts + 2 * std::sqrt(2 * cuts)) / n);
}

}  // namespace

std::vector<double> relevances(Table rows, Values targets, Index labels, Job& job) {
  std::vector<double> found(rows.columns);
  job.split(rows.columns, kPiece / 16 / rows.rows, [&](Index begin, Index end, int) {
    std::vector<Pair> column(rows.rows);
    Tally tally(labels);
    for (Index j = begin; j < end; ++j) {
      for (Index i = 0; i < rows.rows; ++i) column[i] = {rows.row(i)[j], targets[i]};
      found[j] = relevance_of(column, tally);
    }
  });
  return found;
}

}  // namespace analogon::local
