// Runs on Eigen, since no host lends a LAPACK here.
#include <doctest.h>

#include <cmath>
#include <stdexcept>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/error_covariance.hpp"
#include "analogon/gp/study.hpp"
#include "analogon/gp/tails.hpp"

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

TEST_CASE("the rough gradient is exact while each row has its own probe, and close after that") {
  Job job(2);
  for (const auto& [size, tolerance] : {std::pair{240, 1e-8}, {900, 0.3}}) {
    const Sample sample = Data(size).sample(size);
    const auto solver = dense_solver(sample, kernel_of(Shape::matern32), 0.05);
    REQUIRE(solver->learn(job));
    const Likelihood likelihood(sample, *solver);
    const auto exact = solver->gradient(likelihood.mix, job);
    const auto rough = solver->rough_gradient(likelihood.mix, job);
    for (int p = 0; p < 3; ++p) {
      CHECK(std::abs(rough[p] - exact[p]) * (p == 2 ? 0.05 : 1) < tolerance);
    }
  }
}

TEST_CASE("correlated errors give the inverse and the gradient of their dense covariance") {
  const Data data(40);
  std::vector<double> subjects(40), scales(40);
  for (Index i = 0; i < 40; ++i) {
    subjects[i] = static_cast<double>(i * 7 % 5);
    scales[i] = 1 + static_cast<double>(i % 3);
  }
  const VarianceProfile profile{0, {0, 1, 4}, {0.5, -0.3, 0.2}};
  const Deviations deviations{{{0, 4}}, {0.5, 0.2, 0, 0.3}, 0.1, 1.5, profile};
  Job job;
  for (const ErrorModel& errors :
       {ErrorModel{{profile}, deviations}, ErrorModel{{profile}, {}, 0.6}}) {
    Sample sample = data.sample(40);
    sample.set_subjects(subjects);
    sample.set_errors(errors, scales);
    const ErrorCovariance covariance(sample, 0.05);
    const Matrix dense(40, 40, 0.0);
    for (Index i = 0; i < 40; ++i) {
      for (Index j = i / 8 * 8; j < i / 8 * 8 + 8; ++j) {  // each subject has 8 rows
        dense(i, j) = std::pow(errors.persistence, std::abs(i - j)) *
                      std::sqrt(sample.noise_at(covariance.rows()[i], 0.05) *
                                sample.noise_at(covariance.rows()[j], 0.05));
        for (Index k = 0; k < covariance.loadings().columns; ++k) {
          dense(i, j) += covariance.loadings()(i, k) * covariance.loadings()(j, k);
        }
      }
    }
    const Matrix unit = Matrix::copy_of(dense);
    covariance.solve(unit);
    for (Index i = 0; i < 1600; ++i) CHECK(unit(i % 40, i / 40) == Approx(i % 41 == 0 ? 1 : 0));
    REQUIRE(algebra().cholesky(dense));
    CHECK(covariance.log_determinant() == Approx(log_determinant_of(dense)));

    const auto model_at = [&](double variance, double length, double noise) {
      return Model(sample, {{kernel_of(Shape::matern32, variance, length), noise}},
                   {SolverKind::inducing, {0, 0.5, 1, 2, 3, 3.5, 4}}, {}, job);
    };
    Model model = model_at(1, 1, 0.05);
    const std::vector<double> slopes = model.likelihood_gradient(0, job);
    constexpr double kStep = 1e-7;
    for (int p = 0; p < 3; ++p) {
      const auto moved = [p](int which) { return which == p ? kStep : 0; };
      const double rise = model_at(1 + moved(0), 1 + moved(1), 0.05 + moved(2)).likelihood(0, job) -
                          model.likelihood(0, job);
      CHECK(slopes[p] == Approx(rise / kStep).epsilon(1e-3));
    }
  }
}

TEST_CASE("the tails are those of the tables") {
  CHECK(f_tail(4.102821, 2, 10) == Approx(0.05));
  CHECK(f_tail(0.5, 3, 3) + f_tail(2, 3, 3) == Approx(1));
  CHECK(band_multiplier(0.05, 4) == Approx(2.776445));
  CHECK(band_multiplier(0.05, kInfinity, std::vector<double>(4, 1.57)) == Approx(2.575829));
}

TEST_CASE("a study of three groups of subjects finds the one that is apart") {
  Data data(120);
  std::vector<double> groups(120), subjects(120);
  for (Index i = 0; i < 120; ++i) {
    subjects[i] = static_cast<double>(i % 15);
    groups[i] = static_cast<double>(i % 3);
    data.y[i] += 0.3 * std::sin(40 * subjects[i]) + (i % 3 == 2 ? 3 : 0);
  }
  StudyOptions options;
  options.fit.kernels = {
      {kernel_of(Shape::matern52, kMissing, kMissing), {kMissing, kMissing, kMissing}}};
  options.margin = 2;
  Job job;
  const Report report =
      compare_groups({data.rows(0, 120).x, data.y, groups, subjects}, options, job);
  CHECK(report.decision == Decision::different);
  CHECK(report.pairs[0].comparison.decision == Decision::equivalent);
  CHECK(report.pairs[2].comparison.decision == Decision::different);
  CHECK(report.pairs[2].band[100].upper < 0);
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
