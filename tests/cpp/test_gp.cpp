// Runs on Eigen, since no host lends a LAPACK here.
#include <doctest.h>

#include <cmath>
#include <stdexcept>

#include "analogon/gp/comparison.hpp"
#include "analogon/gp/tuning.hpp"

namespace analogon::gp {

using doctest::Approx;

namespace {

// A curve with ripples for noise, at scattered and partly tied points.
struct Data {
  explicit Data(Index size, double level = 0) {
    for (Index i = 0; i < size; ++i) {
      x.push_back(std::round(200 * std::fmod(i * 0.618, 1.0)) / 50);
      y.push_back(level + std::sin(2 * x.back()) + 0.2 * std::sin(977.0 * i * i));
    }
  }
  Rows rows(Index first, Index count) const {
    return {{x.data() + first, count, 1}, Values(y).subspan(first, count), {}, {}};
  }
  Sample sample(Index count) const { return {rows(0, count), Prior::constant}; }

  std::vector<double> x, y;
};

Kernel kernel_of(Shape shape, double variance = 1, double length = 1) {
  return Kernel::single({shape, {0}, variance, {length}, 1.7, {0.5}});
}

Model model_of(Sample sample, const Kernel& kernel, Method method, Job& job) {
  return {std::move(sample), {{kernel, 0.05}}, std::move(method), {}, job};
}

}  // namespace

TEST_CASE("the imprecise process gives the worked example's interval") {
  const std::vector<double> x{-1, 0, 0.5, 1.5}, y{-2.53, -1.83, -1.63, -2.43};
  const double at = 3;
  Job job;
  Model model({{{x.data(), 4, 1}, y, {}, {}}, Prior::constant},
              {{kernel_of(Shape::squared_exponential), 0.01}}, {}, {2, true}, job);
  const Range interval = model.posterior({&at, 1, 1}, {}, true, job).interval(0.95)[0];
  CHECK(interval.lower == Approx(-5.47857690).epsilon(1e-8));
  CHECK(interval.upper == Approx(0.11550983).epsilon(1e-8));
}

TEST_CASE("the solvers agree at odd sizes, after updates and on several threads") {
  const Data data(259), points(35);
  const Table at = points.rows(0, 35).x;
  Method every_point{SolverKind::inducing, data.x};
  every_point.inducing.resize(33);
  Job job(3);
  for (const auto& [shape, size] :
       {std::pair{Shape::matern12, 1}, {Shape::matern32, 33}, {Shape::matern52, 259}}) {
    const Kernel kernel = kernel_of(shape);
    Model dense = model_of(data.sample(size), kernel, {SolverKind::dense, {}}, job);
    const auto expected = dense.posterior(at, {}, true, job).interval(0.9);
    const auto slopes = dense.likelihood_gradient(0, job);
    const double corner = dense.base_covariance(0, at, job)(3, 34);
    for (const Method& method : {Method{SolverKind::dense, {}}, Method{}, every_point}) {
      if (method.kind == SolverKind::inducing && size > 33) continue;
      Model model = model_of(data.sample(1), kernel, method, job);
      if (size > 1) model.update(data.rows(1, 1), job);
      if (size > 2) model.update(data.rows(2, size - 2), job);
      const auto found = model.posterior(at, {}, true, job).interval(0.9);
      for (Index i = 0; i < at.rows; ++i) CHECK(found[i].upper == Approx(expected[i].upper));
      CHECK(model.base_covariance(0, at, job)(34, 3) == Approx(corner));
      const auto gradient = model.likelihood_gradient(0, job);
      for (int p = 0; p < 3; ++p) CHECK(gradient[p] == Approx(slopes[p]).epsilon(1e-3));
    }
  }
}

TEST_CASE("a singular covariance gets jitter, and a refused update changes nothing") {
  Data data(259);
  Job job(3);
  Model model(data.sample(258), {{kernel_of(Shape::squared_exponential), 0}}, {}, {}, job);
  CHECK(model.jitter(0) > 0);
  data.y.back() = kMissing;
  CHECK_THROWS_AS(model.update(data.rows(258, 1), job), std::invalid_argument);
  CHECK(model.sample().size() == 258);
}

TEST_CASE("a tuned sum of kernels tells two shifted curves apart") {
  const Sample one = Data(21).sample(21), two = Data(23, 3).sample(23);
  Kernel kernel = kernel_of(Shape::periodic, kMissing, kMissing);
  kernel.factors[0].period = kMissing;
  kernel.factors.push_back(kernel_of(Shape::linear, kMissing, kMissing).factors[0]);
  kernel.terms.push_back({1});
  Job job(2);
  const Hyperparameters tuned =
      tune({&one, &two}, {{kernel, {kMissing, kMissing}}}, {}, {}, job)[0].values;
  CHECK(tuned.noises[0] < 0.1);
  Model first(one, {{tuned.kernel, tuned.noises[0]}}, {}, {}, job);
  Model second(two, {{tuned.kernel, tuned.noises[1]}}, {}, {}, job);
  CHECK(compare(first, second, {Region::common_to(one.x(), two.x())}, job).decision ==
        Decision::different);
  CHECK(compare(first, second, {Region{{{9, 10}}}}, job).doubt == Doubt::absent);
  CHECK(compared_curves(first, second, one.x(), job)[2].interval(0.95)[5].upper < 0);
}

}  // namespace analogon::gp
