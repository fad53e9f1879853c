#include "analogon/local/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/local/averager.hpp"
#include "analogon/local/copies.hpp"
#include "analogon/local/relevance.hpp"
#include "analogon/local/spread.hpp"

namespace analogon::local {
namespace {

// Every row of a small table; else one from each of `most` equal stretches.
std::vector<Index> evenly_spread(Index n, Index most) {
  const Index count = std::min(n, most);
  std::vector<Index> numbers(count);
  for (Index i = 0; i < count; ++i) {
    const Index begin = i * n / count, length = (i + 1) * n / count - begin;
    numbers[i] = begin + (i * i * 2654435761 >> 16) % length;  // out of step with any period
  }
  return numbers;
}

struct Sample {
  Sample(Table rows, Values all_targets, std::vector<Index> chosen)
      : columns(rows.columns), numbers(std::move(chosen)) {
    for (const Index row : numbers) {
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
constexpr double kClearGain = 0.98;  // of the loss, for which the columns are measured another way

double most_neighbors(double rows) { return std::floor(std::pow(rows, 0.8)); }

Index varying(const Settings& settings) {
  return std::ranges::count_if(settings.scale, [](double scale) { return scale > 0; });
}

class Tuner {
 public:
  Tuner(Settings settings, Table rows, Values targets, Index labels, Job& job)
      : settings_(std::move(settings)),
        rows_(rows),
        targets_(targets),
        labels_(labels),
        job_(job),
        queries_(rows, targets, evenly_spread(rows.rows, rows_held_out(settings_.method, rows))) {
    for (const Index row : queries_.numbers) held_out_.push_back({row, targets[row]});
  }

  double least_loss() const { return least_loss_; }

  double best_k(double largest = kInfinity) {
    const double n = rows_.rows;
    const double most = std::min({most_neighbors(n), n - 1, largest});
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
    const double d = std::max<Index>(1, varying(settings_));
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

// Standardised and winsorised: one outlier would otherwise choose the widest average everywhere.
std::vector<double> winsorised(Values targets, Job& job) {
  const Spread spread = spreads({targets.data(), std::ssize(targets), 1}, job).front();
  std::vector<double> found(targets.begin(), targets.end());
  for (double& y : found) {
    y = (std::clamp(y, spread.low, spread.high) - spread.centre) * spread.scale;
  }
  return found;
}

// Settings for the nearest neighbours, by which a way to measure the columns is judged.
Settings standardised(Table rows, std::vector<AsinhTransform> transformed, Index labels, Job& job) {
  Settings settings{Method::neighbors, labels > 0, 1, {}, {}, std::move(transformed)};
  for (const Spread& spread : spreads(rows, job, settings.transforms)) {
    settings.centre.push_back(spread.centre);
    settings.scale.push_back(spread.scale);
  }
  return settings;
}

// Shrinks less relevant columns as far as that clearly helps, and returns the loss.
double weigh_columns(Settings& settings, const Sample& sample, Values relevance, Index labels,
                     Job& job) {
  Settings trial = settings;
  const auto loss = [&] {
    Tuner tuner(trial, sample.table(), sample.targets, labels, job);
    tuner.best_k(kFewNeighbors);
    return tuner.least_loss();
  };
  const std::vector<double> even = settings.scale;
  const double most = std::ranges::max(relevance);
  double least_loss = loss();
  if (most == 0) return least_loss;
  for (const double power : {0.25, 0.5, 1.0}) {
    for (Index j = 0; j < sample.columns; ++j) {
      const double weight = std::pow(std::max(relevance[j] / most, square(kLeastWeight)), power);
      trial.scale[j] = even[j] * std::max(weight, kLeastWeight);
    }
    const double found = loss();
    if (found > least_loss) break;
    if (found < kClearGain * least_loss) {
      least_loss = found;
      settings.scale = trial.scale;
    }
  }
  return least_loss;
}

// How to measure the columns: as they are, or with the skewed ones transformed if that predicts
// better.
Settings measure(Table rows, Values targets, Index labels, Job& job) {
  Settings untransformed =
      standardised(rows, std::vector<AsinhTransform>(rows.columns), labels, job);
  if (rows.rows < 2) return untransformed;
  const Sample sample(rows, targets, evenly_spread(rows.rows, 16'384));
  std::vector<AsinhTransform> found = asinh_transforms(sample.table(), job);
  const bool skewed =
      std::ranges::any_of(found, [](AsinhTransform transform) { return transform.knee > 0; });
  std::vector<double> relevance{0};  // a lone column needs no weight
  if (rows.columns > 1) relevance = relevances(sample.table(), sample.targets, labels, job);
  if (!skewed && std::ranges::max(relevance) == 0) return untransformed;
  const double loss = weigh_columns(untransformed, sample, relevance, labels, job);
  if (!skewed) return untransformed;
  Settings transformed = standardised(rows, std::move(found), labels, job);
  // The neighbours along one column hardly depend on its transform, but a bandwidth does.
  const double bar = varying(untransformed) == 1 ? loss / kClearGain : loss * kClearGain;
  return weigh_columns(transformed, sample, relevance, labels, job) < bar ? transformed
                                                                          : untransformed;
}

Settings tune_on(Method method, Table rows, Values targets, Index labels, Job& job) {
  const std::vector<double> clipped =
      labels == 0 ? winsorised(targets, job) : std::vector<double>();
  if (labels == 0) targets = clipped;
  Settings settings = measure(rows, targets, labels, job);
  settings.method = method;
  if (rows.rows < 2) return settings;
  Tuner tuner(settings, rows, targets, labels, job);
  settings.size = method == Method::neighbors ? tuner.best_k() : tuner.best_bandwidth();
  return settings;
}

}  // namespace

Settings tune(Method method, Table rows, Values targets, Index labels, Job& job) {
  const Originals found = originals(rows, targets, job);
  if (found.rows.empty()) return tune_on(method, rows, targets, labels, job);
  const Sample distinct(rows, targets, found.rows);
  Settings settings = tune_on(method, distinct.table(), distinct.targets, labels, job);
  if (method == Method::neighbors) {  // each neighbour brings its copies
    settings.size = std::min(std::round(settings.size * found.repeats), most_neighbors(rows.rows));
  }
  return settings;
}

}  // namespace analogon::local
