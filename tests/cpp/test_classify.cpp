#include <doctest.h>

#include <map>
#include <numeric>
#include <random>
#include <set>

#include "analogon/classify/classifier.hpp"

namespace analogon::classify_tests {
using namespace analogon::classify;

namespace {

std::vector<Grid> every_family() {
  return {{Family::contexts, {0, 1, 2, 3, 4, 5}},
          {Family::cycles},
          {Family::cells, {0, 1}, {}, true, false, 16},
          {Family::logistic},
          {Family::neighbors},
          {Family::partition, {1, 3}, {2, 3}},
          {Family::kernel, {1, 2}, {0.5, 2}, false, true},
          {Family::nearest, {2}, {1, 5}},
          {Family::correlation, {3}, {0, 0.5}}};
}

}  // namespace

TEST_CASE("classify: a node's counts and repeats are those of its rows") {
  constexpr Index kWindows = 4;
  std::mt19937 random(1);
  Stream stream(0, 1, 0);
  for (int c = 0; c < 5; ++c) stream.add_class();
  SuffixIndex<ClassCounts> index({kWindows, 1, false}, {1}, {true}, stream.schedule(), {});
  for (Index t = 0; t < 400; ++t) {
    stream.append(t % 97 == 50 ? kMissing : std::min(random() % 5, random() % 5));
    index.follow(stream.history());
    index.match(stream.history(), stream.present(), [&](Index, const auto& counts, auto path) {
      for (Index window = 0; window < kWindows && path[window] != kNoNode; ++window) {
        std::map<Index, std::pair<Index, Index>> expected;  // rows and repeats
        std::set<std::pair<Index, Index>> seen;             // a label and the one before the window
        const auto rows = index.matched_rows(stream.history(), window, 1);
        for (const Index row : rows) {
          auto& [count, repeats] = expected[stream.label(row)];
          ++count;
          if (!stream.labelled(row - window - 1)) continue;
          if (!seen.emplace(stream.label(row), stream.label(row - window - 1)).second) ++repeats;
        }
        std::map<Index, std::pair<Index, Index>> found;
        for (const auto& entry : counts.entries(path[window])) {
          found[entry.label] = {entry.rows, entry.repeats};
        }
        REQUIRE((found == expected));
        REQUIRE(counts.totals(path[window]).latest == stream.label(rows.back()));
      }
    });
  }
}

TEST_CASE("classify: the quick form of Bayes' rule equals the fixed-share rule") {
  const std::vector prior{1.0, 2.0, 5.0};
  Mixture quick(0.01, prior);
  Mixture slow({.rule = RuleKind::fixed_share, .rate = 1, .share = 0.01, .gradient = false}, prior);
  std::mt19937 random(2);
  Rows table(3, 2);
  Rows out(2, 2);
  std::vector<double> awake(3);
  const Probabilities predictions{table[0], awake.data(), table.stride()};
  for (int step = 0; step < 300; ++step) {
    for (Index j = 0; j < 3; ++j) {
      table[j][0] = (1 + random() % 98) / 100.0;
      table[j][1] = 1 - table[j][0];
      awake[j] = j > 0 && random() % 4 == 0 ? kMissing : 1;
    }
    REQUIRE(quick.predict(predictions, 2, out[0]));
    REQUIRE(slow.predict(predictions, 2, out[1]));
    REQUIRE(out[0][0] == doctest::Approx(out[1][0]).epsilon(1e-10));
    const Index label = table[1][0] > 0.5 ? 0 : 1;
    quick.learn(predictions, label, out[0][label]);
    slow.learn(predictions, label, out[1][label]);
  }
}

TEST_CASE("classify: a covariance is the inverse of the prior's precision plus the curvatures") {
  constexpr Index kSize = 59;
  std::mt19937 random(3);
  std::normal_distribution<double> normal;
  Covariance covariance(kSize, 0.5, 0);
  Rows x(41, kSize);
  for (Index row = 0; row < x.rows(); ++row) {
    std::generate_n(x[row], kSize, [&] { return normal(random); });
    covariance.project(x[row], kSize);
    if (row < 40) covariance.update(0.25);
  }
  const double* direction = covariance.direction();
  for (Index i = 0; i < kSize; ++i) {
    double product = direction[i] / 0.5;
    for (Index row = 0; row < 40; ++row) {
      product += 0.25 * x[row][i] * std::inner_product(direction, direction + kSize, x[row], 0.0);
    }
    CHECK(product == doctest::Approx(x[40][i]).epsilon(1e-9));
  }
}

TEST_CASE("classify: every family gives probabilities, and resumes from any row") {
  for (const auto& [inputs, max_history] : {std::pair(0, 0), {3, 0}, {3, 32}, {40, 64}}) {
    const ClassifierSettings settings{every_family(), {}, inputs, 0, max_history};
    std::mt19937 random(4);
    Classifier unbroken(settings);
    Classifier resumed(settings);
    std::vector<double> x(inputs);
    for (Index t = 0; t < 150; ++t) {
      for (double& value : x) value = random() % 200 == 0 ? kMissing : random() % 7;
      if (t % 7 == 3) {
        State state;
        resumed.serialize(Archive::writing(state));
        resumed = Classifier(settings);
        resumed.serialize(Archive::reading(state));
      }
      REQUIRE(resumed.predict(x) == unbroken.predict(x));
      const Values probabilities = unbroken.probabilities();
      REQUIRE(std::ranges::equal(resumed.probabilities(), probabilities));
      if (t > 0)
        REQUIRE(std::reduce(probabilities.begin(), probabilities.end()) == doctest::Approx(1));
      if (t % 50 == 20) CHECK(unbroken.explain(x).matcher >= 0);
      const double label = std::min<Index>(random() % 12, unbroken.classes());
      for (Classifier* model : {&unbroken, &resumed}) model->update(label, x, t % 40 == 39 ? 2 : 0);
    }
    resumed.relearn();
    CHECK(resumed.rows() == unbroken.rows());
    CHECK(resumed.kept().first == unbroken.kept().first);
    for (Classifier* model : {&unbroken, &resumed}) model->predict(x);
    if (max_history == 0)
      CHECK(std::ranges::equal(resumed.probabilities(), unbroken.probabilities()));
    CHECK_THROWS_AS(unbroken.update(unbroken.classes() + 1, x), std::invalid_argument);
  }
}

TEST_CASE("classify: labels that are held, late or never given resume from any row") {
  for (const auto& [inputs, max_history] : {std::pair(0, 0), {2, 0}, {2, 16}, {0, 40}}) {
    const ClassifierSettings settings{every_family(), {}, inputs, 0, max_history, /*sparse=*/true};
    std::mt19937 random(5);
    Classifier unbroken(settings);
    Classifier resumed(settings);
    std::vector<double> x(inputs);
    for (Index t = 0; t < 400; ++t) {
      for (double& value : x) value = random() % 20 == 0 ? kMissing : random() % 7;
      const std::vector<Token> bag{{static_cast<Index>(100 + random() % 5), 1}};
      if (t % 11 == 3) {
        State state;
        resumed.serialize(Archive::writing(state));
        resumed = Classifier(settings);
        resumed.serialize(Archive::reading(state));
      }
      REQUIRE(resumed.predict(x, bag) == unbroken.predict(x, bag));
      REQUIRE(std::ranges::equal(resumed.probabilities(), unbroken.probabilities()));
      if (t % 50 == 20) unbroken.explain(x, bag);
      const auto draw = [&] { return std::min<Index>(random() % 11, unbroken.classes_given()); };
      const double label = random() % 2 == 0 || t % 100 > 70 ? kMissing : draw();
      const Index delay = random() % 6;
      for (Classifier* model : {&unbroken, &resumed}) model->update(label, x, 0, bag, delay);
      const Index row = t - static_cast<Index>(random() % (t % 40 == 0 ? 200 : 12));
      if (row < unbroken.kept().first || !std::isnan(unbroken.label(row))) continue;
      const Index late = draw();
      for (Classifier* model : {&unbroken, &resumed}) model->settle(row, late, t % 3);
    }
    resumed.relearn();
    for (Classifier* model : {&unbroken, &resumed}) model->predict(x);
    if (max_history == 0)
      CHECK(std::ranges::equal(resumed.probabilities(), unbroken.probabilities()));
  }
}

}  // namespace analogon::classify_tests
