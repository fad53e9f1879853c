// The forecaster's fast paths against plain twins, and every family under the sanitizers.
#include <doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "analogon/forecast/forecaster.hpp"
#include "analogon/forecast/paths.hpp"
#include "analogon/learn/nested_regression.hpp"
#include "analogon/learn/sparse_regression.hpp"
#include "analogon/match/window_tree.hpp"
#include "analogon/simd/fit_loops.hpp"
#include "analogon/simd/smoothing_loops.hpp"

namespace analogon::forecast_tests {
namespace {

using Vector = std::vector<double>;

Vector normals(Index count, std::mt19937& random) {
  Vector values(count);
  std::ranges::generate(values, [&] { return std::normal_distribution()(random); });
  return values;
}

// Minimises the weighted squared error plus penalty(j, sum of squares of column j) b_j^2, one
// coordinate at a time. A row's first `size` numbers are its features, and its last is the target.
template <class Penalty>
Vector ridge(const std::vector<Vector>& rows, const Vector& weights, Index size, Penalty penalty) {
  Vector b(size);
  for (Index turn = 0; turn < 60 * size; ++turn) {
    const Index j = turn % size;
    b[j] = 0;
    double product = 0;
    double squares = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double fitted = std::inner_product(b.begin(), b.end(), rows[i].begin(), 0.0);
      product += weights[i] * rows[i][j] * (rows[i].back() - fitted);
      squares += weights[i] * square(rows[i][j]);
    }
    b[j] = product / (squares + penalty(j, squares));
  }
  return b;
}

TEST_CASE("forecast: the nearest few are those of a stable sort") {
  std::mt19937 random(1);
  NearestFew nearest;
  for (const Index size : {0, 3, 17, 64, 300, 2001}) {
    for (const unsigned values : {4U, 100'000U}) {
      Vector distances(size);
      std::vector<Index> order;
      for (Index i = 0; i < size; ++i) {
        distances[i] = random() % 9 == 0 ? kMissing : random() % values;
        if (!std::isnan(distances[i])) order.push_back(i);
      }
      std::ranges::stable_sort(order, {}, [&](Index i) { return distances[i]; });
      for (const std::vector<Index>& counts : {std::vector<Index>{5, 17, 65}, {1, 200}}) {
        nearest.select(distances, counts);
        for (Index level = 0; level < nearest.levels(); ++level) {
          std::vector<Index> found(nearest.size(level));
          for (Index i = 0; i < std::ssize(found); ++i) found[i] = nearest.position(i);
          REQUIRE(std::ssize(found) == std::min(counts[level], std::ssize(order)));
          CHECK(std::is_permutation(found.begin(), found.end(), order.begin()));
        }
      }
    }
  }
}

TEST_CASE("forecast: a tree holds each point once, and a short search finds the nearest") {
  constexpr Index kPoints = 4000;  // enough for two levels above the leaves
  std::mt19937 random(2);
  const auto draw = [&] {
    WindowTree::Point point{};
    for (Index d = 0; d < 3; ++d) point[d] = static_cast<float>(random() % 1000);
    return point;
  };
  WindowTree tree(3);
  std::vector<WindowTree::Point> points;
  for (Index i = 0; i < kPoints; ++i) tree.insert(points.emplace_back(draw()), i);

  for (int trial = 0; trial < 5; ++trial) {
    const WindowTree::Point query = draw();
    Vector expected(kPoints);
    for (Index i = 0; i < kPoints; ++i) {
      for (Index d = 0; d < 3; ++d) expected[i] += square(points[i][d] - query[d]);
    }
    const auto search = [&](Index leaves) {
      tree.search(query, leaves);
      Vector found(kPoints, kInfinity);
      for (Index i = 0; i < std::ssize(tree.distances()); ++i) {
        if (!std::isnan(tree.distances()[i])) found[tree.item(i)] = tree.distances()[i];
      }
      return found;
    };
    CHECK(search(kPoints) == expected);
    CHECK(std::ranges::min(search(12)) == std::ranges::min(expected));
  }
}

TEST_CASE("forecast: a local line's weights give the intercept of a ridge fit") {
  std::mt19937 random(3);
  for (const Index count : {17, 65}) {
    std::vector<Vector> rows;
    Vector design;
    Vector weights;
    double typical = 0;
    for (Index i = 0; i < count; ++i) {
      Vector& row = rows.emplace_back(normals(simd::kFitAlign + 1, random));
      row[0] = 1;
      design.insert(design.end(), row.begin(), row.end() - 1);
      weights.push_back(1 + random() % 3);
      for (Index j = 1; j < simd::kFitAlign; ++j) typical += weights[i] * square(row[j]) / 7;
    }
    Vector line(count);
    simd::loops<simd::FitLoops>().line_weights(design.data(), weights.data(), count, 2, 3,
                                               line.data());
    double found = 0;
    for (Index i = 0; i < count; ++i) found += line[i] * rows[i].back();
    const Vector b = ridge(rows, weights, simd::kFitAlign, [&](Index j, double squares) {
      return (j == 0 ? 3 * squares : typical + squares) / count;
    });
    CHECK(found == doctest::Approx(b[0]));
  }
}

TEST_CASE("forecast: each nested regression is the ridge fit of its own features") {
  constexpr Index kFeatures = 11;
  constexpr double kForgetting = 0.9;  // so short a memory solves after every row
  std::mt19937 random(4);
  const std::vector<Index> orders{2, 8, kFeatures};
  NestedRegression regression(Vector(kFeatures, 5), orders, kForgetting, 0.1);
  std::vector<Vector> rows;
  Vector weights;
  double counted = 0;
  for (Index t = 0; t < 40; ++t) {
    const Vector& row = rows.emplace_back(normals(kFeatures + 1, random));
    const double importance = 1 + t % 3;
    regression.learn(Values(row).first(kFeatures), row.back(), {1e9, 1e9 * importance});
    for (double& weight : weights) weight *= kForgetting;
    weights.push_back(importance);
    counted = kForgetting * counted + 1;
  }
  for (Index model = 0; model < regression.models(); ++model) {
    const Vector b = ridge(rows, weights, orders[model],
                           [&](Index, double squares) { return 5 * squares / counted; });
    for (Index j = 0; j < orders[model]; ++j) {
      CHECK(regression.coefficients(model)[j] == doctest::Approx(b[j]));
    }
  }
}

TEST_CASE("forecast: a sparse regression finds the true features and their coefficients") {
  std::mt19937 random(5);
  std::vector<Index> groups(21);
  std::iota(groups.begin(), groups.end(), 0);
  SparseRegression regression(groups, {{20, 20}}, {}, 1, 1);
  const auto truth = [](const Vector& x) { return 3 - 2 * x[17] + x[4]; };
  for (Index t = 0; t < 200; ++t) {
    Vector x = normals(21, random);
    x[0] = 1;
    regression.learn(x, truth(x) + 1e-3 * normals(1, random)[0], 1);
  }
  CHECK(std::ranges::equal(regression.chosen(0), std::array{0, 17, 4}));
  const Vector x(21, 1);
  CHECK(regression.predict(0, x) == doctest::Approx(truth(x)).epsilon(1e-3));
}

TEST_CASE("forecast: each lane of the bank is a Holt-Winters smoother") {
  constexpr Index kLanes = simd::kSmootherAlign;
  constexpr Index kSeason = 3;
  const Vector alpha{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8};
  const Vector beta{0, 0.1, 0.2, 0.3, 0, 0.1, 0.2, 0.3};
  const Vector damping{1, 0.9, 1, 0.8, 1, 0.9, 1, 0.8};
  const Vector is_ratio{0, 0, 0, 0, 1, 1, 1, 1};
  const Vector gamma{0.3, 0, 0.1, 0.2, 0.3, 0, 0.1, 0.2};
  Vector state(5 * kLanes);
  std::fill_n(state.begin(), kLanes, 20);
  Vector indexes(kSeason * kLanes);
  const simd::Smoothers bank{kLanes,          alpha.data(), beta.data(), damping.data(),
                             is_ratio.data(), state.data(), &state[8],   &state[16],
                             &state[24],      &state[32]};
  const auto phase = [&](Index t) {
    return simd::SeasonPhase{&indexes[t % kSeason * kLanes], gamma.data(), 0};
  };
  std::mt19937 random(6);
  Vector y = normals(30, random);
  const auto& loops = simd::loops<simd::SmoothingLoops>();
  for (Index t = 0; t < 30; ++t) {
    const simd::SeasonPhase now = phase(t);
    loops.observe(bank, {y[t] += 20 + t % kSeason, 1, 0, 0, &now, 1});
  }
  Vector path(4 * kLanes);
  Vector found(kLanes);
  for (const Index t : {30, 31}) {
    const simd::SeasonPhase then = phase(t);
    loops.project(bank, t == 30, 0, &then, 1, path.data(), found.data());
  }

  for (Index j = 0; j < kLanes; ++j) {
    const bool ratio = is_ratio[j] > 0;
    double level = 20;
    double trend = 0;
    std::array<double, kSeason> season{};
    double expected = 0;
    for (Index t = 0; t < 32; ++t) {
      double& index = season[t % kSeason];
      level += trend *= damping[j];
      expected = ratio ? level * (1 + index) : level + index;
      const double error = t < 30 ? y[t] - expected : 0;
      const double rise = alpha[j] * error / (ratio ? 1 + index : 1);
      level += rise;
      trend += beta[j] * rise;
      index += gamma[j] * (1 - alpha[j]) * error / (ratio ? level : 1);
    }
    CHECK(found[j] == doctest::Approx(expected));
  }
}

TEST_CASE("forecast: every family resumes from any row, through gaps, shifts and new seasons") {
  const std::vector<GridSettings> grids{{"Smoothing", {}, {}},
                                        {"Linear", {5}, {}, 0.99},
                                        {"Correction", {}, {}, 0.99},
                                        {"Analogue", {3, 20}, {4, 16}, 1, false, true, 64},
                                        {"SamePhase", {}, {8}},
                                        {"Partition", {1, 2}, {1, 3}},
                                        {"Kernel", {2}, {0.5, 1}, 1, true},
                                        {"Nearest", {1}, {0.2}},
                                        {"Correlation", {4}, {0.1}}};
  for (const auto& [inputs, max_history] : {std::pair(0, 0), {4, 48}}) {
    std::vector<bool> past_only(inputs);
    if (inputs > 0) past_only[1] = true;
    const ForecastSettings settings{grids, {}, {}, 2, {0.1, 0.9}, past_only, max_history};
    std::mt19937 random(7);
    Forecaster unbroken(settings);
    Forecaster resumed(settings);
    for (Index t = 0; t < 140; ++t) {
      const Vector x = normals(2 * Index{inputs}, random);
      const Values now = Values(x).first(inputs);
      if (t % 13 == 3) {
        State state;
        resumed.serialize(Archive::writing(state));
        resumed = Forecaster(settings);
        resumed.serialize(Archive::reading(state));
        std::array<Vector, 2> results{Vector(6), Vector(6)};
        for (const int i : {0, 1}) {
          (i == 0 ? unbroken : resumed)
              .forecast({x.data(), 2, inputs}, std::span(results[i]).first(2),
                        {&results[i][2], 2, 2});
        }
        REQUIRE(results[0] == results[1]);
        CHECK(resumed.explain({x.data(), 1, inputs}).prediction == results[0][0]);
      }
      REQUIRE(resumed.predict(now) == unbroken.predict(now));
      double y = 10 * (t % 5) + (inputs > 0 ? x[0] : 0) + 0.1 * normals(1, random)[0];
      y = t % 31 == 30 ? kMissing : t == 2 || (t >= 100 && t < 110) ? y + 1e6 : y;
      for (Forecaster* model : {&unbroken, &resumed}) model->update(y, now);
    }
    CHECK(unbroken.seasons() == std::vector<Index>{5});
    resumed.relearn();
    CHECK(resumed.rows() == unbroken.rows());
    CHECK(resumed.kept().first == unbroken.kept().first);
    if (max_history == 0) CHECK(resumed.predict() == unbroken.predict());
    CHECK_THROWS_AS(unbroken.update(kInfinity, Vector(inputs)), std::invalid_argument);
  }
}

TEST_CASE("forecast: the prior resumes, backtests and explains, with dates, inputs and labels") {
  constexpr Index kRows = 270, kCut = 260, kHorizon = 14;
  const ForecastSettings settings{.grids = {{"Prior"}, {"Smoothing"}},
                                  .horizon = kHorizon,
                                  .quantiles = {0.1, 0.9},
                                  .past_only = {false, false},
                                  .calendar_seasons = true,
                                  .categories = {0, 3}};
  std::mt19937 random(8);
  Vector y = normals(kRows + kHorizon, random), x = normals(2 * (kRows + kHorizon), random);
  std::vector<Index> days(kRows), rows(kRows);
  for (Index t = 0; t < kRows + kHorizon; ++t)
    y[t] += 3 * x[2 * t] + 5 * (x[2 * t + 1] = random() % 3) + t % 7;
  for (Index t = 0; t < kRows; ++t) days[t] = t * kDay;
  y[40] = 1e9;
  const auto inputs = [&](Index begin, Index count) { return Table{&x[2 * begin], count, 2}; };
  Forecaster model(settings), resumed(settings);
  model.timeline().expect(true);
  model.timeline().plan(days, days, model.kept(), rows);
  model.fit(Values(y).first(kCut), inputs(0, kCut));
  CHECK(model.outliers() == std::vector<Index>{40});

  State state;
  model.serialize(Archive::writing(state));
  resumed.serialize(Archive::reading(state));
  Vector means(kHorizon), quantiles(2 * kHorizon), paths(3 * kHorizon);
  const auto steps =
      resumed.forecast(inputs(kCut, kHorizon), means, {quantiles.data(), kHorizon, 2});
  sample_paths(steps, 0, {paths.data(), 3, kHorizon});
  for (Index h = 0; h < kHorizon; ++h) CHECK(std::abs(paths[h] - y[kCut + h]) < 8);
  CHECK(resumed.explain(inputs(kCut, 5)).prediction == means[4]);
  const double surprise = resumed.surprise(y[kCut], inputs(kCut, 1).row(0));

  const Backtest run = model.run(Values(y).subspan(kCut, kRows - kCut), inputs(kCut, kRows - kCut));
  Vector ahead(run.rows());
  run.forecasts(5, {ahead.data(), run.rows(), 1}, {nullptr, run.rows(), 0});
  CHECK(ahead[4] == means[4]);
  run.surprises(ahead);
  CHECK(ahead[0] == surprise);
}

TEST_CASE("a forecaster keeps each planned time as it learns the row, and saves it") {
  const ForecastSettings settings{{{"Smoothing", {}, {}}}};
  Forecaster model(settings);
  std::vector<Index> days, rows(40);
  for (Index day = 0; day < 40; ++day) days.push_back(day * kDay);
  model.timeline().expect(true);
  model.timeline().plan(days, days, model.kept(), rows);
  for (Index row = 0; row < 30; ++row) {
    CHECK(model.timeline().seen() == row);
    model.update(1);
  }
  CHECK(model.seasons() == std::vector<Index>{7});

  State state;
  model.serialize(Archive::writing(state));
  Forecaster copy(settings);
  copy.serialize(Archive::reading(state));
  CHECK(copy.timeline().instant_of(29) == 29 * kDay);
  CHECK(copy.timeline().end() == 30);
}

}  // namespace
}  // namespace analogon::forecast_tests
