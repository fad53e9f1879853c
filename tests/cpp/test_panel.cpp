// The Panel's threads and saved state, and its optimiser against a plain twin.
#include <doctest.h>

#include "analogon/forecast/panel/totals.hpp"
#include "analogon/support/random.hpp"

namespace analogon::panel_tests {
namespace {

TEST_CASE("a panel is the same on any threads, and after it is saved") {
  constexpr Index kSeries = 5, kHorizon = 2;
  std::vector<Index> series, times, traits(kSeries, 0);
  std::vector<double> values;
  Random random(0);
  for (Index i = 0; i < kSeries; ++i) {
    for (Index t = i == 0 ? 27 : 0; t < 30; ++t) {
      series.push_back(i);
      times.push_back(t);
      const double input = random.uniform();
      values.insert(values.end(), {10 + 3 * static_cast<double>(t % 4) + 5 * input, input});
    }
  }
  const panel::Delivery delivery{
      series, times, times, {values.data(), std::ssize(series), 2}, {traits.data(), kSeries, 1},
      {},     {}};
  const panel::Panel empty({.grids = {{"Prior"}},
                            .seasons = {4},
                            .horizon = kHorizon,
                            .quantiles = {0.9},
                            .past_only = {false},
                            .calendar_seasons = false},
                           false, false, 1);
  const auto total_of = [&](const panel::Panel& model, Job& job) {
    std::vector<prior::Distribution> steps(kSeries * kHorizon);
    std::vector<panel::Summand> summands;
    const std::array inputs{0.5, 0.5};
    for (Index i = 0; i < kSeries; ++i) {
      model.forecast(i, {inputs.data(), kHorizon, 1}, std::array<Index, kHorizon>{30, 31},
                     std::span(steps).subspan(i * kHorizon, kHorizon));
      summands.push_back({i, &steps[i * kHorizon]});
    }
    std::array<double, 2 * kHorizon> total{};
    panel::total(model, summands, {total.data(), kHorizon, 2}, job);
    return total;
  };

  Job one(1), three(3);
  std::vector<panel::Fault> faults;
  panel::Panel first = empty.with(delivery, faults, one),
               second = empty.with(delivery, faults, three);
  first.learn(one);
  second.learn(three);
  State state;
  second.serialize(Archive::writing(state), three);
  panel::Panel loaded = empty;
  loaded.serialize(Archive::reading(state), three);
  CHECK(faults.empty());
  CHECK(loaded.loan(0).effects.size() == 4);
  CHECK(total_of(first, one) == total_of(loaded, three));
  CHECK(total_of(first, one)[0] == doctest::Approx(kSeries * 18.5).epsilon(0.1));
}

TEST_CASE("Adam's step follows its formula") {
  constexpr Index kSize = 32;
  std::vector<float> first(kSize), second(kSize, 1), means(kSize, 2), squares(kSize, 9),
      weights(kSize);
  for (Index i = 0; i < kSize; ++i) first[i] = static_cast<float>(i);
  const std::array gradients{first.data(), second.data()};
  simd::loops<simd::NetworkLoops>().adam({0.1F, 0.25F, 0.5F}, gradients.data(), 2, 0, kSize,
                                         means.data(), squares.data(), weights.data());
  for (Index i = 0; i < kSize; ++i) {
    const auto slope = static_cast<double>(i + 1);
    const double step = -0.1 * (1.5 + slope / 4) / (std::sqrt(4.5 + square(slope) / 2) + 1e-3);
    CHECK(weights[i] == doctest::Approx(step).epsilon(1e-5));
    CHECK(first[i] + second[i] == 0);
  }
}

}  // namespace
}  // namespace analogon::panel_tests
