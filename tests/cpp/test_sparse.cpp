#include <doctest.h>

#include <random>

#include "analogon/learn/sparse_linear.hpp"
#include "analogon/regress/regressor.hpp"

namespace analogon::sparse_tests {

TEST_CASE("sparse: a linear model is a Kalman filter that keeps only its variances") {
  constexpr Index kFeatures = 12;
  std::mt19937 random(1);
  SparseLinear quick;
  quick.add_planes(2);
  std::vector<double> weights(kFeatures + 1), precisions(kFeatures + 1);
  for (int row = 0; row < 300; ++row) {
    std::vector<Token> bag;
    std::vector<Index> present{kFeatures};  // the constant
    for (Index j = 0; j < kFeatures; ++j) {
      if (random() % 4 != 0) continue;
      bag.push_back({100 + j, 1});
      present.push_back(j);
    }
    double score = 0, spread = 0;
    for (const Index j : present) {
      score += weights[j];
      spread += 1 / (1 + precisions[j]);
    }
    quick.read(bag, {});
    REQUIRE(quick.score(0, false) == doctest::Approx(score).epsilon(1e-12));
    const double error = static_cast<double>(random() % 5) - score;
    quick.admit();
    quick.step(0, false, error, 1, 1);
    for (const Index j : present) {
      const double variance = 1 / (1 + precisions[j]);
      weights[j] += variance * error / (1 + spread);
      precisions[j] = 1 / (variance - square(variance) / (1 + spread)) - 1 - precisions[j] / 2048;
    }
  }
}

TEST_CASE("sparse: when the slots run out, the features seen lately keep their weights") {
  SparseLinear model;
  model.add_planes(8191);  // which leaves 4,096 slots
  for (Index row = 0; row < 4200; ++row) {
    const std::vector<Token> bag{{100, row % 2 == 0 ? 1.0 : -1.0}, {1000 + row, 1}};
    model.read(bag, {});
    const double error = bag[0].value - model.score(0, false);
    if (row > 200) REQUIRE(std::abs(error) < 0.1);
    model.admit();
    model.step(0, false, error, 1, 1);
  }
  CHECK(model.slots() < 2300);
}

TEST_CASE("sparse: regrouping moves features between the columns and the bag") {
  Regrouping regrouping({5, 7, 9}, {3, 7, 8});
  const std::vector<Token> bag{{3, 30}, {4, 40}};
  regrouping.apply(std::vector{50.0, 70.0, kMissing}, bag);
  CHECK(std::ranges::equal(regrouping.columns(), std::vector{30.0, 70.0, 0.0}));
  CHECK(std::ranges::equal(regrouping.bag(), std::vector<Token>{{4, 40}, {5, 50}}));
}

TEST_CASE("regress: an exact product of three inputs is recovered, in any units") {
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  RowRegressor model(6, 0);
  std::vector<double> x(6);
  double errors = 0;
  for (int row = 0; row < 700; ++row) {
    for (double& value : x) value = normal(random);
    const double y = 1e9 + 1e3 * x[0] * x[1] * (1 + x[2]);
    x[1] = 1.7e9 + x[1];
    x[2] *= 1e-12;
    if (row >= 600) errors += std::abs(model.predict(x, {})[0] - y) / 100;
    model.update(y, x, {});
  }
  CHECK(errors < 1);
  CHECK_THROWS_AS(model.update(kInfinity, x, {}), std::invalid_argument);
}

}  // namespace analogon::sparse_tests
