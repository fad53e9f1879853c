#include "analogon/forecast/experts/smoothing.hpp"

#include <array>

#include "analogon/forecast/experts/registry.hpp"

namespace analogon {
namespace {

struct Trend {
  double beta, damping;
};
struct SeasonGains {
  double first, other;
};

// The weights sharpen as rows are scored, like a posterior. Errors h steps ahead overlap, so they
// count for less.
struct Memory {
  double keep, most_sharpness;

  double sharpness(double scored, Index ahead) const {
    return std::min(most_sharpness, 0.2 * scored / static_cast<double>(ahead));
  }
};
constexpr Memory kLong{0.998, 40};
constexpr Memory kShort{0.96, 6};

}  // namespace

Smoothing::Smoothing(const Past& past) : seasonal_(!past.seasons.empty()) {
  // No trend, a steady drift, and a local trend that dies away.
  constexpr std::array<Trend, 3> kTrends{{{0, 1}, {0.005, 1}, {0.25, 0.95}}};
  std::vector<SeasonGains> gains{{0, 0}};
  if (past.seasons.size() == 1) gains = {{0, 0}, {0.03, 0}, {0.15, 0}, {0.35, 0}};
  if (past.seasons.size() > 1) gains = {{0, 0}, {0.1, 0}, {0.02, 0.05}, {0.1, 0.25}};

  const auto add = [&](double alpha, Trend trend, SeasonGains gain, double is_ratio) {
    alpha_.push_back(alpha);
    beta_.push_back(trend.beta);
    damping_.push_back(trend.damping);
    first_gamma_.push_back(gain.first);
    other_gamma_.push_back(gain.other);
    is_ratio_.push_back(is_ratio);
  };
  for (const SeasonGains gain : gains) {
    for (const double alpha : {0.03, 0.15, 0.4, 0.85}) {
      for (const Trend trend : kTrends) {
        add(alpha, trend, gain, 0);
        if (gain.first > 0) add(alpha, trend, gain, 1);
      }
    }
  }
  // The mean and the random walk, with and without drift, round the count up to whole vectors.
  for (const double alpha : {0.002, 1.0}) {
    for (const Trend trend : {kTrends[0], kTrends[1]}) add(alpha, trend, {0, 0}, 0);
  }

  count_ = std::ssize(alpha_);
  state_.resize(5 * count_);
  path_.resize(4 * count_);
  for (const Index season : past.seasons) indexes_.emplace_back(season * count_);
  phases_.resize(past.seasons.size());
  for (Index ahead = 1; ahead <= past.horizon; ++ahead) {
    horizons_.push_back(
        {Ring(ahead, count_), std::vector<double>(count_), std::vector<double>(count_)});
  }
}

std::string Smoothing::name(Index expert) const {
  constexpr std::array kNames{"smoothing, long memory", "smoothing, short memory",
                              "smoothing, by one-step loss"};
  return kNames[expert];
}

Index Smoothing::reach(const Past& past) const { return seasonal_ ? 2 * past.seasons[0] : 1; }

simd::Smoothers Smoothing::bank() {
  const auto part = [&](Index i) { return state_.data() + i * count_; };
  return {count_,  alpha_.data(), beta_.data(), damping_.data(), is_ratio_.data(),
          part(0), part(1),       part(2),      part(3),         part(4)};
}

void Smoothing::aim(const Past& past, Index row) {
  for (std::size_t k = 0; k < phases_.size(); ++k) {
    const auto [cycles, phase] = std::div(row - past.start, past.seasons[k]);
    // The shortest season starts from its first cycle's data; a longer one starts from 0, and half
    // of its first cycle's errors is taken for noise.
    const double least_gain = 1.0 / static_cast<double>(cycles + (k == 0 ? 1 : 2));
    phases_[k] = {indexes_[k].data() + phase * count_,
                  (k == 0 ? first_gamma_ : other_gamma_).data(), least_gain};
  }
}

void Smoothing::observe(const Past& past, const StepContext& step) {
  const simd::Smoothers smoothers = bank();
  const Index row = past.now() - 1;
  if (row == past.start) {
    std::fill_n(smoothers.level, count_, past.first);
  } else if (past.observed(row)) {
    aim(past, row);
    const bool in_season = seasonal_ && past.age() > past.seasons[0];
    // Lower bounds on the gains make the first levels and trends plain averages.
    const auto age = static_cast<double>(past.age());
    simd::SmoothingStep update{past.filled(row), step.observation_weights[0].weight(),
                               1 / age,          1.5 / (age + 4),
                               phases_.data(),   in_season ? std::ssize(phases_) : 0};
    simd::Smoothers stepped = smoothers;
    if (missed_ >= Past::kLongGap) {
      // After a gap, one update stands for all the missed ones: the level's gain is larger, and the
      // trend's change is divided among the rows.
      const auto steps = static_cast<double>(missed_ + 1);
      for (Index j = 0; j < count_; ++j) {
        path_[j] = 1 - std::pow(1 - std::max(alpha_[j], update.least_alpha), steps);
        path_[count_ + j] = beta_[j] / steps;
      }
      stepped.alpha = path_.data();
      stepped.beta = path_.data() + count_;
      update.least_beta /= steps;
    }
    simd::loops<simd::SmoothingLoops>().observe(stepped, update);
    if (missed_ >= Past::kLongGap) std::fill_n(smoothers.error, count_, 0);
  } else {
    for (Index j = 0; j < count_; ++j) {
      smoothers.trend[j] *= damping_[j];
      smoothers.level[j] += smoothers.trend[j];
      smoothers.error[j] = 0;
    }
  }
  if (seasonal_ && (past.age() == past.seasons[0] || past.age() == 2 * past.seasons[0])) {
    seed_season(past);
  }
  missed_ = past.gap;
  if (past.age() % 16 == 0) restart_strays(past);
}

// With a trend and a long season, some gains make the recursion unstable, and its errors then grow
// without end. No sound smoother errs by twice the range of the series.
void Smoothing::restart_strays(const Past& past) {
  const simd::Smoothers smoothers = bank();
  for (Index j = 0; j < count_; ++j) {
    if (std::abs(smoothers.error[j]) <= 2 * (past.high - past.low)) continue;
    for (Index i = j; i < std::ssize(state_); i += count_) state_[i] = 0;
    smoothers.level[j] = past.filled(past.now() - 1);
    for (std::vector<double>& indexes : indexes_) {
      for (Index i = j; i < std::ssize(indexes); i += count_) indexes[i] = 0;
    }
  }
}

// Classical decomposition of the first cycle, and again of the first two, which show the trend.
void Smoothing::seed_season(const Past& past) {
  const Index season = past.seasons[0];
  const Index rows = past.age();
  const double mean = past.mean_of(past.start, past.now());
  const double slope = 2 * (past.mean_of(past.now() - season, past.now()) - mean) / season;
  const auto line = [&](Index i) { return mean + slope * (i - 0.5 * (rows - 1)); };
  const bool positive = line(0) > 0 && line(rows - 1) > 0;

  const simd::Smoothers smoothers = bank();
  for (std::vector<double>& indexes : indexes_) std::ranges::fill(indexes, 0);
  for (Index j = 0; j < count_; ++j) {
    if (first_gamma_[j] == 0) continue;
    smoothers.level[j] = line(rows - 1);
    smoothers.trend[j] = beta_[j] > 0 ? slope : 0;
    smoothers.error[j] = smoothers.error_squares[j] = smoothers.error_products[j] = 0;
    for (Index i = 0; i < rows && (positive || is_ratio_[j] == 0); ++i) {
      const double gap = past.filled(past.start + i) - line(i);
      indexes_[0][i % season * count_ + j] +=
          gap / (is_ratio_[j] > 0 ? line(i) : 1) * season / rows;
    }
  }
}

void Smoothing::score(const Past& past, const StepContext& step) {
  const auto& loops = simd::loops<simd::SmoothingLoops>();
  const Index row = past.now() - 1;
  for (Index h = 0; h < past.steps; ++h) {
    HorizonState& state = horizons_[h];
    const double weight = step.observation_weights[h].weight();
    if (weight == 0 || !state.issued.holds(row)) continue;
    const double* issued = state.issued[row].data();
    loops.score(state.long_losses.data(), issued, count_, past.filled(row), kLong.keep, weight);
    loops.score(state.short_losses.data(), issued, count_, past.filled(row), kShort.keep, weight);
    ++state.scored;
  }
}

void Smoothing::learn(const Past& past, const StepContext& step) {
  score(past, step);
  observe(past, step);
}

void Smoothing::forecast(const Past& past, StepContext& step) {
  const auto& loops = simd::loops<simd::SmoothingLoops>();
  const simd::Smoothers smoothers = bank();
  const double trust = past.age() / (past.age() + 10.0);
  for (Index h = 0; h < past.steps; ++h) {
    HorizonState& state = horizons_[h];
    double* forecasts = state.issued.push(past.now() + h).data();
    aim(past, past.now() + h);
    loops.project(smoothers, h == 0, trust, phases_.data(), std::ssize(phases_), path_.data(),
                  forecasts);
    const auto blend = [&](const std::vector<double>& losses, double sharpness) {
      return loops.blend(losses.data(), forecasts, count_, sharpness);
    };
    double* out = step.slots[h];
    out[0] = blend(state.long_losses, kLong.sharpness(state.scored, h + 1));
    out[1] = blend(state.short_losses, kShort.sharpness(state.scored, h + 1));
    out[2] =
        h == 0 ? out[0] : blend(horizons_[0].long_losses, kLong.sharpness(horizons_[0].scored, 1));
    step.baseline[h] = (out[0] + out[2]) / 2;
  }
}

void Smoothing::serialize(const Archive& archive, const Past& past, Index /*known*/) {
  missed_ = past.gap;
  finite_numbers(archive, "state", state_);
  for (Index k = 0; k < std::ssize(indexes_); ++k) {
    finite_numbers(archive.scope("season", k), "indexes", indexes_[k]);
  }
  for (Index h = 0; h < std::ssize(horizons_); ++h) {
    const Archive part = archive.scope("lane", h);
    horizons_[h].issued.serialize(part);
    finite_numbers(part, "long_losses", horizons_[h].long_losses, 0);
    finite_numbers(part, "short_losses", horizons_[h].short_losses, 0);
    finite_size(part, "scored", horizons_[h].scored);
  }
}

extern constexpr Family kSmoothingFamily{
    .name = "Smoothing",
    .footprint = [](const Family::Sizes& sizes) -> Family::Footprint {
      return {.waiting = 88, .per_step = 176, .once = 88 * sizes.longest_season * sizes.seasons};
    },
    .add = [](const GridSettings& /*grid*/, const Past& past, Index /*ahead*/,
              Groups& groups) { groups.push_back(std::make_unique<Smoothing>(past)); }};

}  // namespace analogon
