#include "analogon/local/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/local/averager.hpp"
#include "analogon/local/relevance.hpp"
#include "analogon/local/spread.hpp"

namespace analogon::local {
namespace {

// Every row of a small table; else one from each of `most` equal stretches.
struct Sample {
  Sample(Table rows, Values all_targets, Index most) : columns(rows.columns) {
    const Index n = rows.rows, count = std::min(n, most);
    for (Index i = 0; i < count; ++i) {
      const Index begin = i * n / count, length = (i + 1) * n / count - begin;
      const Index row = begin + (i * i * 2654435761 >> 16) % length;  // out of step with any period
      numbers.push_back(row);
      targets.push_back(all_targets[row]);
      features.insert(features.end(), rows.row(row).begin(), rows.row(row).end());
    }
  }

  Table table() const { return {features.data(), std::ssize(numbers), columns}; }

  Index columns;
  std::vector<Index> numbers;
  std::vector<double> features, targets;
};

// A kernel may read all rows for each one held out, so it gets fewer.
Index rows_held_out(Method method, Table rows) {
  if (!is_kernel(method)) return 4096;
  return std::clamp<Index>(50'000'000 / (rows.rows + rows.rows * rows.columns / 32), 1024, 4096);
}

constexpr double kFewNeighbors = 64;

class Tuner {
 public:
  Tuner(Settings settings, Table rows, Values targets, Index labels, Job& job)
      : settings_(std::move(settings)),
        rows_(rows),
        targets_(targets),
        labels_(labels),
        job_(job),
        queries_(rows, targets, rows_held_out(settings_.method, rows)) {
    for (const Index row : queries_.numbers) held_out_.push_back({row, targets[row]});
  }

  double least_loss() const { return least_loss_; }

  double best_k(double largest = kInfinity) {
    const double n = rows_.rows;
    const double most = std::min({std::floor(std::pow(n, 0.8)), n - 1, largest});
    double k = std::max(1.0, std::floor(std::log(n) / 3));
    // One search serves every k up to a limit, which grows while the loss has not turned upwards.
    for (double limit = kFewNeighbors; k <= most; limit *= 4) {
      std::vector<double> sizes;
      for (; k <= std::min(limit, most); k = std::max(k + 1, std::round(k * 1.2))) {
        sizes.push_back(k);
      }
      if (last_loss(sizes) > least_loss_ * 1.002 || least_loss_ < kNoLoss) break;
    }
    return best_;
  }

  double best_bandwidth() {
    const double n = rows_.rows;
    const double d = std::max<Index>(
        1, std::ranges::count_if(settings_.scale, [](double scale) { return scale > 0; }));
    const double reach = settings_.method == Method::gaussian ? 1 : 2.5;
    const double least = 0.05 * reach * std::pow(std::log(n) / n, 1 / d);
    const double most = 3 * reach * std::sqrt(d) * std::pow(n, -1 / (d + 4));
    std::vector<double> doublings;
    for (int i = 0; std::ldexp(least, i) <= most; ++i) doublings.push_back(std::ldexp(least, i));

    // Where every row is measured anyway, bandwidths share the distances. Elsewhere wide ones cost
    // the most, so go up from the narrow end and stop once clearly past the best.
    const bool together = is_kernel(settings_.method) && !searchable().prunes();
    if (together) {
      last_loss(doublings);
    } else {
      for (const double h : doublings) {
        if (last_loss({&h, 1}) > least_loss_ * 1.25 + kNoLoss) break;
      }
    }
    for (const double exponent : {0.5, 0.25, 0.125}) {
      std::vector<double> around{best_ / std::exp2(exponent), best_ * std::exp2(exponent)};
      std::erase_if(around, [&](double h) { return h < least || h > most; });
      if (together) {
        last_loss(around);
      } else {
        for (const double h : around) last_loss({&h, 1});
      }
    }
    return best_;
  }

 private:
  static constexpr double kNoLoss = 1e-14;  // a difference in mean loss that is only rounding

  const Searchable& searchable() {
    return searchable_ ? *searchable_ : searchable_.emplace(settings_, rows_, targets_, job_);
  }

  // Validates each size, remembers the best so far, and returns the mean loss of the last.
  double last_loss(Values sizes) {
    settings_.size = sizes.back();
    if (settings_.method == Method::partition || has_series(settings_.method, rows_.columns)) {
      searchable_.reset();  // it depends on the size
    }
    const Searchable* part = &searchable();
    const Index count = std::ssize(held_out_);
    const Points points(settings_, queries_.table(), job_);
    std::vector<double> losses(count * sizes.size());
    const auto record = [&](Index query, Index size, const Tally& tally) {
      losses[size * count + query] = tally.loss(held_out_[query].target);
    };
    average({&part, 1}, settings_.method, sizes, labels_, points.table(), held_out_, record, job_);
    if (job_.done() < kTuningSteps) job_.advance(1);

    double loss = 0;
    for (Index s = 0; s < std::ssize(sizes); ++s) {
      const auto first = losses.begin() + s * count;
      loss = std::accumulate(first, first + count, 0.0) / count;
      if (loss < least_loss_ * (1 - 1e-9) - kNoLoss) {
        least_loss_ = loss;
        best_ = sizes[s];
      }
    }
    return loss;
  }

  Settings settings_;
  Table rows_;
  Values targets_;
  Index labels_;
  Job& job_;
  Sample queries_;
  std::vector<HeldOut> held_out_;
  std::optional<Searchable> searchable_;
  double best_ = 1;
  double least_loss_ = kInfinity;
};

// Standardised and clipped: one wild target would otherwise choose the widest average everywhere.
std::vector<double> tamed(Values targets, Job& job) {
  const Spread spread = spreads({targets.data(), std::ssize(targets), 1}, job).front();
  std::vector<double> found(targets.begin(), targets.end());
  for (double& y : found) {
    y = (std::clamp(y, spread.low, spread.high) - spread.centre) * spread.scale;
  }
  return found;
}

// The scales, with less relevant columns shrunk as far as that clearly helps the nearest
// neighbours.
std::vector<double> weighted_scales(Settings settings, Table rows, Values targets, Index labels,
                                    Job& job) {
  std::vector<double> even = settings.scale;
  if (rows.columns < 2) return even;
  const Sample sample(rows, targets, 16'384);
  const std::vector<double> relevance = relevances(sample.table(), sample.targets, labels, job);
  const double most = std::ranges::max(relevance);
  if (most == 0) return even;

  settings.method = Method::neighbors;
  const auto loss = [&] {
    Tuner tuner(settings, sample.table(), sample.targets, labels, job);
    tuner.best_k(kFewNeighbors);
    return tuner.least_loss();
  };
  std::vector<double> best = even;
  double least_loss = loss();
  for (const double power : {0.25, 0.5, 1.0}) {
    for (Index j = 0; j < rows.columns; ++j) {
      const double weight = std::pow(std::max(relevance[j] / most, square(kLeastWeight)), power);
      settings.scale[j] = even[j] * std::max(weight, kLeastWeight);
    }
    const double found = loss();
    if (found > least_loss) break;
    if (found < 0.98 * least_loss) {
      least_loss = found;
      best = settings.scale;
    }
  }
  return best;
}

}  // namespace

Settings tune(Method method, Table rows, Values targets, Index labels, Job& job) {
  Settings settings{method, labels > 0, 1, {}, {}};
  for (const Spread& spread : spreads(rows, job)) {
    settings.centre.push_back(spread.centre);
    settings.scale.push_back(spread.scale);
  }
  if (rows.rows < 2) return settings;
  const std::vector<double> tame = labels == 0 ? tamed(targets, job) : std::vector<double>();
  if (labels == 0) targets = tame;
  settings.scale = weighted_scales(settings, rows, targets, labels, job);
  Tuner tuner(settings, rows, targets, labels, job);
  settings.size = method == Method::neighbors ? tuner.best_k() : tuner.best_bandwidth();
  return settings;
}

}  // namespace analogon::local
