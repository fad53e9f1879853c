#include "analogon/local/line_series.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace analogon::local {

// Each cell is paid for from the budget, and the work stops when that is below 0.
std::vector<LineSeries::Cell> LineSeries::cells_of(const Tree& tree, Index begin, Index end,
                                                   bool labelled,
                                                   std::atomic<Index>& budget) const {
  std::map<std::pair<double, double>, std::size_t> places;
  std::vector<Cell> cells;
  for (Index site = begin; site < end; ++site) {
    if (tree.counts()[site] == 0) continue;
    const double x = tree.coordinate(site, 0), value = tree.values()[site];
    const double centre = (std::floor(x / bandwidth_) + 0.5) * bandwidth_;
    const double a = (x - centre) / bandwidth_, label = labelled ? value : 0;
    const auto [place, fresh] = places.try_emplace({centre, label}, cells.size());
    // Where the bandwidth is as small as the rounding of x, no centre is near enough.
    if (!(std::abs(a) < 0.501)) budget = -1;
    if (fresh && --budget < 0) return {};
    if (fresh) cells.push_back({centre, label});
    const double count = tree.counts()[site];
    double power = std::exp(-a * a / 2);
    for (auto& [weights, targets] : cells[place->second].terms) {
      weights += power * count;
      targets += power * value;
      power *= a;
    }
  }
  for (Cell& cell : cells) {
    double factorial = 1;
    for (Index p = 2; p < kTerms; ++p) {
      factorial *= p;
      for (double& term : cell.terms[p]) term /= factorial;
    }
  }
  return cells;
}

std::optional<LineSeries> LineSeries::of(const Tree& tree, double bandwidth, bool labelled,
                                         Job& job) {
  constexpr Index kSites = kPiece / 4;  // a piece's sites are adjacent, so it has few cells
  std::atomic<Index> budget = tree.sites() / 32;
  LineSeries series(bandwidth);
  std::vector<std::vector<Cell>> pieces((tree.sites() + kSites - 1) / kSites);
  job.split(tree.sites(), kSites, [&](Index begin, Index end, int) {
    pieces[begin / kSites] = series.cells_of(tree, begin, end, labelled, budget);
  });
  if (budget < 0) return std::nullopt;
  for (const std::vector<Cell>& cells : pieces) {
    series.cells_.insert(series.cells_.end(), cells.begin(), cells.end());
  }
  std::ranges::stable_sort(series.cells_, {}, &Cell::centre);
  return series;
}

void LineSeries::add(double query, const Weighting& weighting, Tally& tally) const {
  const double reach = std::sqrt(weighting.limit) + 0.501 * bandwidth_;
  auto cell = std::ranges::lower_bound(cells_, -reach, {},
                                       [&](const Cell& other) { return other.centre - query; });
  for (; cell != cells_.end() && cell->centre - query <= reach; ++cell) {
    const double gap = query - cell->centre, b = gap / bandwidth_;
    double weight = 0, sum = 0;
    for (Index p = kTerms - 1; p >= 0; --p) {
      weight = weight * b + cell->terms[p][0];
      sum = sum * b + cell->terms[p][1];
    }
    const double factor = std::exp((gap * gap - weighting.shift) * weighting.rate);
    if (tally.labels() == 0) {
      tally.add_sum(factor * weight, factor * sum);
    } else {
      tally.add_vote(factor * weight, static_cast<Index>(cell->label));
    }
  }
}

}  // namespace analogon::local
