#include <doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <vector>

#include "analogon/local/estimator.hpp"

namespace analogon::local {

namespace {

// Whole numbers below `levels`, so that distances are exact and often tied.
std::vector<double> draw(Index count, int levels, std::mt19937& random) {
  std::vector<double> values(count);
  for (double& value : values) value = static_cast<double>(random() % levels);
  return values;
}

double plain_mean(Method method, double size, Table x, Values y, Values query) {
  std::vector<double> distances(x.rows);
  for (Index i = 0; i < x.rows; ++i) {
    for (Index j = 0; j < x.columns; ++j) distances[i] += square(x.row(i)[j] - query[j]);
  }
  std::vector<double> sorted = distances;
  std::ranges::sort(sorted);
  const Index k = std::min(static_cast<Index>(size), x.rows);
  const auto tied = std::ranges::equal_range(sorted, sorted[k - 1]);
  const double share = static_cast<double>(k - (tied.begin() - sorted.begin())) / tied.size();
  double total = 0, sum = 0;
  for (Index i = 0; i < x.rows; ++i) {
    double weight = std::exp((sorted[0] - distances[i]) / (2 * size * size));
    if (method == Method::neighbors) {
      weight = distances[i] == sorted[k - 1] ? share : distances[i] < sorted[k - 1] ? 1 : 0;
    }
    total += weight;
    sum += weight * y[i];
  }
  return sum / total;
}

}  // namespace

TEST_CASE("local means equal a plain scan, at odd sizes and learnt in two parts") {
  std::mt19937 random(1);
  Job job(3);
  for (const Index rows : {2, 9, 65, 777}) {
    for (const Index columns : {1, 3, 17}) {
      for (const int levels : {1, 2, 50}) {
        const auto x = draw(rows * columns, levels, random), y = draw(rows, 9, random);
        const auto queries = draw(7 * columns, levels + 1, random);
        const Table asked{queries.data(), 7, columns};
        const Index first = rows - 1 - rows / 9;
        for (const auto& [method, size] : {std::pair{Method::neighbors, 3.0},
                                           {Method::neighbors, 70.0},
                                           {Method::gaussian, 2.0}}) {
          const Estimator model =
              Estimator({method, false, size, {}, {}}, columns)
                  .extended({x.data(), first, columns}, Values(y).first(first), job)
                  .extended({&x[first * columns], rows - first, columns}, Values(y).subspan(first),
                            job);
          std::vector<double> means(7);
          model.means(asked, means.data(), job);
          for (Index q = 0; q < 7; ++q) {
            const double plain =
                plain_mean(method, size, {x.data(), rows, columns}, y, asked.row(q));
            CHECK(means[q] == doctest::Approx(plain).epsilon(1e-11));
          }
        }
      }
    }
  }
}

TEST_CASE("the Gaussian series on a line equals a plain scan, across its pieces") {
  std::mt19937 random(3);
  Job job(2);
  constexpr Index kRows = 17'000;
  const auto x = draw(kRows, 100'000, random), y = draw(kRows, 9, random);
  const Table table{x.data(), kRows, 1};
  const Settings settings{Method::gaussian, false, 900, {}, {}};
  REQUIRE(Searchable(settings, table, y, job).series);
  const std::vector<double> queries{-2500, 50'000.5, 104'000};
  std::vector<double> means(3);
  Estimator(settings, 1).extended(table, y, job).means({queries.data(), 3, 1}, means.data(), job);
  for (Index q = 0; q < 3; ++q) {
    const double plain = plain_mean(Method::gaussian, 900, table, y, {&queries[q], 1});
    CHECK(means[q] == doctest::Approx(plain).epsilon(1e-12));
  }
}

TEST_CASE("every tuned classifier learns a label that one column gives away") {
  std::mt19937 random(2);
  Job job(2);
  constexpr Index kRows = 530;
  std::vector<Index> classes(14);
  for (Index label = 0; label < 14; ++label) classes[label] = 13 - label;
  for (const Method method : {Method::neighbors, Method::box, Method::epanechnikov,
                              Method::gaussian, Method::partition}) {
    for (const Index columns : {1, 9}) {
      const int labels = columns == 1 ? 14 : 2;
      const auto x = draw(kRows * columns, labels, random);
      const Table table{x.data(), kRows, columns};
      std::vector<double> y(kRows), shares(kRows * 14);
      for (Index i = 0; i < kRows; ++i) y[i] = table.row(i)[0];
      const Estimator model = Estimator({method, true, 1, {}, {}}, columns).tuned(table, y, job);
      std::vector<Index> winners(kRows);
      model.winners(table, classes, winners.data(), job);
      model.shares(table, classes, shares.data(), job);
      Index right = 0;
      for (Index i = 0; i < kRows; ++i) {
        right += winners[i] == 13 - y[i] && shares[i * 14 + winners[i]] > 0.5 ? 1 : 0;
      }
      CHECK(right == kRows);
    }
  }
}

TEST_CASE("a local estimator refuses what it cannot use") {
  Job job;
  const std::vector<double> good{1, 2}, bad{1, kMissing};
  const Estimator empty({}, 1);
  double out = 0;
  CHECK_THROWS_AS(empty.means({good.data(), 1, 1}, &out, job), std::invalid_argument);
  CHECK_THROWS_AS(empty.extended({bad.data(), 2, 1}, good, job), std::invalid_argument);
  CHECK_THROWS_AS(empty.tuned({good.data(), 2, 1}, bad, job), std::invalid_argument);
  CHECK_THROWS_AS(empty.extended({good.data(), 1, 1}, good, job), std::invalid_argument);
  CHECK_THROWS_AS(Estimator({Method::neighbors, false, 2.5, {}, {}}, 1), std::invalid_argument);
}

}  // namespace analogon::local
