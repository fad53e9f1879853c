#include "analogon/gp/survey.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "analogon/gp/matrix.hpp"
#include "analogon/support/order_statistics.hpp"

namespace analogon::gp {
namespace {

// The standard fixes this engine's sequence, but not those of its distributions.
class Random {
 public:
  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

 private:
  std::mt19937_64 engine_;
};

double distance(const Survey& survey, Values a, Values b) {
  double sum = 0;
  for (Index j = 0; j < std::ssize(a); ++j) sum += square((a[j] - b[j]) / survey.input(j).spread);
  return sum;
}

// `values` stand for `rows` rows.
InputScale scale_of(std::vector<double> values, Index rows) {
  std::sort(values.begin(), values.end());
  const Index n = std::ssize(values);
  const double least = values.front(), extent = values.back() - least;
  if (!(extent > 1e-200)) return {least, 1, 1, 1, 1};
  double mean = 0, squares = 0;
  for (const double value : values) mean += (value - least) / extent / n;
  for (const double value : values) squares += square((value - least) / extent - mean);
  const double spread = extent * std::sqrt(squares / n);
  const double quartiles = (values[3 * n / 4] - values[n / 4]) / 1.35;

  std::vector<double> gaps;
  for (Index i = 1; i < n; ++i) {
    if (values[i] - values[i - 1] > 1e-12 * extent) gaps.push_back(values[i] - values[i - 1]);
  }
  const double middle = median(gaps);
  const bool thinned = 2 * std::ssize(gaps) > n;  // else the values are levels, and all were seen
  const double gap = thinned ? middle * n / rows : middle;
  const double bulk = std::min({spread, quartiles > 0 ? quartiles : spread, gap * rows});
  return {least + mean * extent, spread, bulk, extent, gap};
}

}  // namespace

std::vector<Index> some_rows(Index rows, Index count) {
  count = std::min(count, rows);
  Random random;
  std::vector<Index> chosen(count);
  for (Index i = 0; i < count; ++i) {
    const Index first = i * rows / count, end = (i + 1) * rows / count;
    chosen[i] = first + static_cast<Index>(random.uniform() * (end - first));
  }
  return chosen;
}

std::vector<double> distinct_values(Table x, Index column) {
  std::vector<double> values;
  for (const Index row : some_rows(x.rows, 4096)) values.push_back(x.row(row)[column]);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

Survey::Survey(const Samples& samples) {
  double squares = 0, level = 0;
  for (const Sample* sample : samples) {
    rows_ += sample->size();
    std::vector<double> targets(sample->targets());
    for (Index row = 0; row < sample->size(); ++row) {
      sample->write_targets(row, targets.data());
      squares += square(targets[0]);
      level += square(sample->y()[row]);
    }
    for (const Index row : some_rows(sample->size(), 4096)) {
      sample->write_targets(row, targets.data());
      points_.push_back(sample->x().row(row));
      rests_.push_back(targets[0]);
    }
  }
  // Data that their fit explains to rounding have no spread; their size is the only scale left.
  variance_ = (squares > 1e-30 * level ? squares : level) / rows_;
  if (!(variance_ > 1e-220)) variance_ = 1;
  for (std::size_t j = 0; j < points_.front().size(); ++j) {
    std::vector<double> values;
    values.reserve(points_.size());
    for (const Values point : points_) values.push_back(point[j]);
    inputs_.push_back(scale_of(std::move(values), rows_));
  }
}

std::vector<double> Survey::periods(Index input) const {
  constexpr double kOversampling = 6;
  constexpr std::size_t kPeaks = 5;
  const InputScale& scale = inputs_[input];
  const Index n = std::ssize(points_);
  const auto offset = [&](Index i) { return (points_[i][input] - scale.centre) / scale.spread; };
  double mean = 0, slope = 0;
  for (Index i = 0; i < n; ++i) {
    mean += rests_[i] / n;
    slope += rests_[i] * offset(i) / n;
  }

  // Each point's term turns by a fixed angle from one frequency to the next.
  const double spacing = 1 / (kOversampling * scale.extent);
  std::vector<double> real(n), imaginary(n), cosine(n), sine(n);
  for (Index i = 0; i < n; ++i) {
    real[i] = rests_[i] - mean - slope * offset(i);
    cosine[i] = std::cos(2 * std::numbers::pi * spacing * scale.spread * offset(i));
    sine[i] = std::sin(2 * std::numbers::pi * spacing * scale.spread * offset(i));
  }
  std::vector<double> power(static_cast<Index>(std::clamp(0.5 / (scale.gap * spacing), 16.0, 3e4)));
  for (double& value : power) {
    double real_sum = 0, imaginary_sum = 0;
    for (Index i = 0; i < n; ++i) {
      real_sum += real[i];
      imaginary_sum += imaginary[i];
      const double turned = real[i] * cosine[i] - imaginary[i] * sine[i];
      imaginary[i] = real[i] * sine[i] + imaginary[i] * cosine[i];
      real[i] = turned;
    }
    value = std::hypot(real_sum, imaginary_sum);
  }

  // A peak must top its neighbourhood, so that a strong one's side lobes do not crowd out the rest.
  std::vector<std::pair<double, Index>> peaks;
  const auto reach = static_cast<Index>(2 * kOversampling);
  for (auto k = static_cast<Index>(kOversampling); k < std::ssize(power); ++k) {
    const auto first = power.begin() + std::max<Index>(k - reach, 1);
    const auto end = power.begin() + std::min(k + reach + 1, std::ssize(power));
    if (std::max_element(first, end) == power.begin() + k) peaks.emplace_back(-power[k], k);
  }
  std::sort(peaks.begin(), peaks.end());
  std::vector<double> found;
  for (std::size_t i = 0; i < std::min(kPeaks, peaks.size()); ++i) {
    found.push_back(1 / (spacing * peaks[i].second));
  }
  // The strongest peak may be a harmonic.
  found.push_back(found.empty() ? scale.extent : 2 * found.front());
  return found;
}

std::vector<Sample> miniature(const Sample& sample, const Survey& survey, Index rows) {
  const Index near = rows / 3;
  const Values centre = sample.x().row(sample.size() / 2);
  std::vector<std::pair<double, Index>> by_distance(sample.size());
  for (Index row = 0; row < sample.size(); ++row) {
    by_distance[row] = {distance(survey, sample.x().row(row), centre), row};
  }
  std::partial_sort(by_distance.begin(), by_distance.begin() + near, by_distance.end());
  std::vector<Index> neighbours(near);
  for (Index i = 0; i < near; ++i) neighbours[i] = by_distance[i].second;
  return {sample.subset(some_rows(sample.size(), rows - near)), sample.subset(neighbours)};
}

std::vector<double> spread_points(const Samples& samples, Index count) {
  const Survey survey(samples);
  const Index inputs = samples.front()->x().columns;
  std::vector<Values> pool;
  for (const Sample* sample : samples) {
    const Index affordable = std::max(2 * count, 300'000'000 / (count * inputs));
    for (const Index row : some_rows(sample->size(), std::min(20 * count, affordable))) {
      pool.push_back(sample->x().row(row));
    }
  }
  Random random;
  std::vector<double> points, nearest(pool.size(), kInfinity), running(pool.size());
  for (std::size_t next = 0; std::ssize(points) < count * inputs;) {
    const Values point = pool[next];
    points.insert(points.end(), point.begin(), point.end());
    for (std::size_t i = 0; i < pool.size(); ++i) {
      nearest[i] = std::min(nearest[i], distance(survey, pool[i], point));
    }
    std::partial_sum(nearest.begin(), nearest.end(), running.begin());
    next = std::upper_bound(running.begin(), running.end(), random.uniform() * running.back()) -
           running.begin();
    if (next == pool.size()) break;  // every distinct row is taken
  }
  return points;
}

}  // namespace analogon::gp
