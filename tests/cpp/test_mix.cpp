#include <doctest.h>

#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

#include "analogon/combine/combiner.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon::mix_tests {

namespace {

template <class Model>
Model reloaded(Model& model, Model fresh, auto... more) {
  State state;
  model.serialize(Archive::writing(state), more...);
  fresh.serialize(Archive::reading(state), more...);
  return fresh;
}

}  // namespace

TEST_CASE("every rule gives weights that sum to 1, at every size, and resumes exactly") {
  for (const char* name : {"Exponential", "FixedShare", "MLPoly", "BOA", "Ridge", "Randomized"}) {
    for (const Index n : {1, 2, 3, 7, 8, 9, 21}) {
      std::mt19937 random(1);
      const Mixer fresh({.rule = rule_named(name), .discount = 0.99}, std::vector<double>(n, 1));
      Mixer mixer = fresh;
      std::vector<double> forecasts(n), weights(n);
      for (Index t = 0; t < 60; ++t) {
        for (double& value : forecasts) value = random() % 4 == 0 ? kMissing : random() % 100;
        if (t == 3 || t == 30) forecasts[0] = 1e50;
        const double prediction = mixer.predict(forecasts, weights);
        const bool asleep = std::ranges::all_of(forecasts, [](double x) { return std::isnan(x); });
        REQUIRE(std::isfinite(prediction) != asleep);
        REQUIRE(std::reduce(weights.begin(), weights.end()) == doctest::Approx(asleep ? 0 : 1));
        if (!asleep) REQUIRE(reloaded(mixer, fresh).predict(forecasts, weights) == prediction);
        mixer.learn(forecasts, prediction, t % 7 == 0 ? kMissing : 50);
      }
    }
  }
}

TEST_CASE("with rate 1 and the loss -ln(growth), weights follow wealth, through ruin") {
  Rule rule({.rule = RuleKind::exponential, .rate = 1}, std::vector{1.0, 2.0, 1.0});
  std::vector<double> weights(3);
  rule.learn(std::vector{-std::log(3.0), -std::log(0.5), kInfinity}, 0);
  rule.weigh(weights);
  CHECK(weights[0] == doctest::Approx(0.75));
  CHECK(weights[2] == 0);
  CHECK(rule.weigh(std::vector{kMissing, kMissing, 0.0}, weights));
  CHECK(weights[2] == 1);
  CHECK_FALSE(rule.weigh(std::vector<double>(3, kMissing), weights));
  CHECK_THROWS_AS(Rule({.rule = RuleKind::ridge}, std::vector{1.0}), std::invalid_argument);
}

TEST_CASE("a combiner keeps its latest rows and strays") {
  const std::vector<double> row = {1, 2};
  const Combiner fresh({}, row, 3);
  Combiner combiner = fresh;
  combiner.update(1, row);
  CHECK(combiner.recall(0, 0).empty());
  combiner.update(kMissing, row, 2, true);
  combiner.settle(-1, 77, 2, row);
  combiner = reloaded(combiner, fresh);
  combiner.settle(3, 0, 5, row);
  CHECK(combiner.recall(3, 0)[0] == 5);
  CHECK(combiner.recall(-1, 77)[0] == 2);
  for (int t = 0; t < 20; ++t) combiner.update(t, row);
  CHECK(combiner.kept().first == combiner.rows() - 3);
  CHECK(combiner.recall(-1, 77).empty());
  CHECK_THROWS_AS(combiner.update(kInfinity, row), std::invalid_argument);
}

TEST_CASE("a timeline plans a batch as it does single times, out to the ends of its range") {
  for (const bool dates : {false, true}) {
    const Index limit = dates ? kLatestDate : kLargestTime;
    for (const Index step : {Index{1}, kHour, kDay, 30 * kDay}) {
      std::vector<Index> times = {-limit};
      for (Index t = 300; t >= 0; --t) {
        if (t % 50 != 25) times.push_back(limit - t * step);
      }
      Timeline fresh(/*gaps=*/true);
      fresh.expect(dates);
      Timeline batch = fresh, stream = fresh;
      std::vector<Index> rows(times.size());
      batch.plan(times, times, {}, rows);
      CHECK(rows.back() == 301);
      for (Index i = 0; i < std::ssize(times); ++i) {
        Index row = 0;
        const Index end = stream.end();
        stream.plan({&times[i], 1}, {&times[i], 1}, {std::max<Index>(end - 9, 0), end}, {&row, 1});
        REQUIRE(row == rows[i]);
        const KeptRows kept{std::max<Index>(row - 8, 0), row + 1};
        stream.commit(kept);
        if (i % 40 == 0) stream = reloaded(stream, fresh, kept);
      }
      CHECK(stream.instant_of(301) == limit);
      CHECK(stream.instant_of(5) == Timeline::kNoTime);
      CHECK(stream.upcoming(302, 2).back() == limit + 2 * step);
    }
  }
}

}  // namespace analogon::mix_tests
