#include "analogon/forecast/paths.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "analogon/support/random.hpp"

namespace analogon {
namespace {

class PathSampler {
 public:
  PathSampler(std::span<const prior::Distribution> steps, std::uint64_t seed)
      : steps_(steps), random_(seed), kept_(steps.size()) {
    for (std::size_t h = 1; h < steps.size(); ++h) {
      const double fading =
          std::midpoint(steps[h - 1].dependence.fading, steps[h].dependence.fading);
      kept_[h] = std::pow(static_cast<double>(h) / static_cast<double>(h + 1), fading);
    }
  }

  // A step's score is its loading times a lasting part, plus a part of its own.
  void draw(std::span<double> path) {
    double lasting = 0;
    for (std::size_t h = 0; h < steps_.size(); ++h) {
      const auto [first, second] = random_.normals();
      const double loading = steps_[h].dependence.loading;
      lasting = kept_[h] * lasting + std::sqrt(1 - square(kept_[h])) * first;
      const double score = loading * lasting + std::sqrt(1 - square(loading)) * second;
      path[h] = steps_[h].quantile(
          std::clamp(std::erfc(-score / std::numbers::sqrt2) / 2, 1e-9, 1 - 1e-9));
    }
  }

 private:
  std::span<const prior::Distribution> steps_;
  Random random_;
  std::vector<double> kept_;  // of the lasting part, from the step before
};

}  // namespace

void sample_paths(std::span<const prior::Distribution> steps, std::uint64_t seed,
                  TableView<double> paths) {
  PathSampler sampler(steps, seed);
  for (Index i = 0; i < paths.rows; ++i) sampler.draw(paths.row(i));
}

void total_quantiles(std::span<const prior::Distribution> steps, Values levels,
                     std::span<double> quantiles) {
  constexpr Index kPaths = 4000;
  if (steps.size() == 1) {
    std::ranges::transform(levels, quantiles.begin(),
                           [&](double level) { return steps[0].quantile(level); });
    return;
  }
  PathSampler sampler(steps, 0);
  std::vector<double> path(steps.size()), sums(kPaths);
  for (double& sum : sums) {
    sampler.draw(path);
    sum = std::reduce(path.begin(), path.end());
  }
  std::ranges::sort(sums);
  sample_quantiles(sums, levels, quantiles);
}

void sample_quantiles(Values sorted, Values levels, std::span<double> quantiles) {
  std::ranges::transform(levels, quantiles.begin(), [&](double level) {
    const double place = level * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[below + 1], place - std::floor(place));
  });
}

}  // namespace analogon
