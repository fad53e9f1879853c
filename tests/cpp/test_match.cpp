// Every matcher against a brute-force twin, on seeded data with ties and gaps.
#include <doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "analogon/match/suffix_index.hpp"
#include "analogon/match/window_scan.hpp"

namespace analogon::match_tests {

namespace {

using Indices = std::vector<Index>;

// Outcomes are small whole numbers, so that ties are common. A few values are missing.
std::vector<double> random_row(std::mt19937& random) {
  const auto sometimes_missing = [&](double value) {
    return random() % 25 == 0 ? kMissing : value;
  };
  return {sometimes_missing(random() % 3), sometimes_missing(random() % 50 / 7.0)};
}

struct RowLists {
  std::vector<Indices> rows;

  bool accepts(const History& history, Index row) const { return !std::isnan(history.at(0, row)); }
  void add(Node node, const History&, Index row) {
    if (node == std::ssize(rows)) rows.emplace_back();
    rows[node].push_back(row);
  }
  void clear() { rows.clear(); }
};

// The context of a row, written out from its definition.
std::vector<std::pair<Index, double>> context_of(const History& history, const Present& present,
                                                 const Indices& first_lags, Index window) {
  std::vector<std::pair<Index, double>> cells;
  for (Index column = 0; column < 2; ++column) {
    const Index first = first_lags[column];
    if (first == Context::kUnused) continue;
    for (Index lag = first; lag <= (first == 0 ? window : first + window - 1); ++lag) {
      cells.emplace_back(column, present.at(history, {column, lag}));
    }
  }
  return cells;
}

Indices same_cells(const History& history, const Present& present, const Indices& first_lags,
                   const std::vector<Quantizer>& edges, Index window, Index level) {
  const auto now = context_of(history, present, first_lags, window);
  Indices rows;
  for (Index row = history.first(); row < history.end(); ++row) {
    const auto then = context_of(history, {row, {}}, first_lags, window);
    const auto same = [&](auto a, auto b) {
      return !std::isnan(a.second + b.second) &&
             Quantizer::cell(edges[a.first].rank(a.second), level) ==
                 Quantizer::cell(edges[a.first].rank(b.second), level);
    };
    if (std::isnan(history.at(0, row))) continue;
    if (std::equal(now.begin(), now.end(), then.begin(), same)) rows.push_back(row);
  }
  return rows;
}

double brute_distance(Metric metric, const std::vector<std::pair<Index, double>>& a,
                      const std::vector<std::pair<Index, double>>& b, Values centres,
                      Values scales) {
  const auto standard = [&](auto cell) {
    return (cell.second - centres[cell.first]) * scales[cell.first];
  };
  double mean_a = 0, mean_b = 0, aa = 0, bb = 0, ab = 0, distance = 0;
  for (std::size_t i = 0; i < a.size(); ++i) mean_a += standard(a[i]), mean_b += standard(b[i]);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double u = standard(a[i]) - mean_a / a.size();
    const double v = standard(b[i]) - mean_b / a.size();
    aa += u * u, bb += v * v, ab += u * v;
    distance += square(standard(a[i]) - standard(b[i]));
  }
  if (metric == Metric::squared_distance) return distance;
  return aa * bb > 1e-20 ? -ab / std::sqrt(aa * bb) : kMissing;
}

Indices sorted(std::span<const std::int32_t> members) {
  Indices rows(members.begin(), members.end());
  std::sort(rows.begin(), rows.end());
  return rows;
}

}  // namespace

TEST_CASE("the suffix index finds the rows with the same cells, through swaps and rebuilds") {
  for (const Indices& first_lags : {Indices{1, Context::kUnused}, Indices{1, 0}, Indices{3, 3}}) {
    for (const Index max_history : {0, 43}) {
      std::mt19937 random(1);
      const Schedule schedule(max_history);
      const SuffixIndex<RowLists> fresh({4, 3, false}, first_lags, {}, schedule, {});
      SuffixIndex<RowLists> index = fresh;
      History history(2, 0);
      Index matches = 0;
      for (Index t = 0; t < 140; ++t) {
        const std::vector<double> row = random_row(random);
        const Present present{t, {row.data(), 1, 2}};
        const Index swap = schedule.last_swap(t);
        const std::vector<Quantizer> edges = {
            {history, 0, schedule.origin(swap), schedule.start(swap)},
            {history, 1, schedule.origin(swap), schedule.start(swap)}};
        index.match(history, present, [&](Index level, const RowLists& lists, auto path) {
          for (Index window = 0; window <= 4; ++window) {
            const Indices found = path[window] == kNoNode ? Indices{} : lists.rows[path[window]];
            REQUIRE(found == same_cells(history, present, first_lags, edges, window, level));
            matches += window > 0 ? std::ssize(found) : 0;
          }
        });
        history.append(row);
        index.follow(history);
        history.forget_before(schedule.oldest(history.end()));
        REQUIRE((max_history == 0 || history.end() - history.first() <= max_history));
        if (t % 50 == 49) {
          index = fresh;
          index.follow(history);
        }
      }
      CHECK(matches > 100);
    }
  }
}

TEST_CASE("cells are nested, about equally full, and the same in any units") {
  std::mt19937 random(2);
  History history(2, 0);
  for (int i = 0; i < 4000; ++i) {
    const double value = random() % 1000;
    history.append(std::vector{value, value * 1e-12});
  }
  const Quantizer plain(history, 0, 0, 4000);
  const Quantizer tiny(history, 1, 0, 4000);
  std::vector<int> counts(4);
  for (int i = 0; i < 4000; ++i) {
    const std::uint32_t rank = plain.rank(history.at(0, i));
    REQUIRE(Quantizer::cell(rank, 12) == Quantizer::cell(tiny.rank(history.at(1, i)), 12));
    REQUIRE(rank <= plain.rank(history.at(0, i) + 0.5));
    ++counts[Quantizer::cell(rank, 2)];
  }
  for (const int count : counts) CHECK(std::abs(count - 1000) < 200);
}

TEST_CASE("the scan gives each window's distance and correlation") {
  const std::vector<double> centres = {1, 3};
  const std::vector<double> scales = {1, 0.5};
  for (const Metric metric : {Metric::squared_distance, Metric::negative_correlation}) {
    for (const Indices& first_lags : {Indices{1, Context::kUnused}, Indices{2, 0}}) {
      std::mt19937 random(3);
      WindowScan scan(metric, first_lags, {2, 3, 7}, 0);
      History history(2, scan.context().reach());
      for (Index t = 0; t < 80; ++t) {
        const std::vector<double> row = random_row(random);
        const Present present{t, {row.data(), 1, 2}};
        scan.run(history, present, centres, scales, 0, t);
        for (Index i = 0; i < 3; ++i) {
          const auto now = context_of(history, present, first_lags, scan.windows()[i]);
          for (Index past = 0; past < t; ++past) {
            const auto then = context_of(history, {past, {}}, first_lags, scan.windows()[i]);
            const double expected =
                brute_distance(metric, now, then, centres, scales) + 0 * history.at(0, past);
            const double found = scan.distances(i)[past];
            REQUIRE((std::isnan(expected) ? std::isnan(found) : std::abs(found - expected) < 1e-9));
          }
        }
        history.append(row);
      }
    }
  }
}

TEST_CASE("nested sets equal a stable sort") {
  std::mt19937 random(4);
  NestedSets sets;
  for (const Index n : {0, 1, 2, 7, 33, 500, 3000}) {
    for (const unsigned distinct : {1U, 5U, 100000U}) {
      std::vector<double> distances(n);
      Indices order;
      for (Index i = 0; i < n; ++i) {
        distances[i] = random() % 9 == 0 ? kMissing : square(random() % distinct);
        if (!std::isnan(distances[i])) order.push_back(i);
      }
      std::stable_sort(order.begin(), order.end(),
                       [&](Index a, Index b) { return distances[a] < distances[b]; });
      const auto first = [&](Index count) {
        Indices rows(order.begin(), order.begin() + std::min(count, std::ssize(order)));
        std::sort(rows.begin(), rows.end());
        return rows;
      };

      const Indices counts = {0, 1, 2, 2, 30, 31, 400, 5000};
      sets.nearest(distances, counts);
      for (Index l = 0; l < 8; ++l) REQUIRE(sorted(sets.members(l)) == first(counts[l]));

      const std::vector<double> radii = {0, 4, 1e9};
      sets.within(distances, radii);
      for (Index l = 0; l < 3; ++l) {
        const Index count =
            std::ranges::count_if(distances, [&](double d) { return d <= radii[l]; });
        REQUIRE(sorted(sets.members(l)) == first(count));
      }
    }
  }
}

}  // namespace analogon::match_tests
