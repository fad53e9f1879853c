#include "analogon/forecast/prior/dynamics.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace analogon::prior {
namespace {

constexpr double kLeastUnit = 0.01;  // of the series' scale

// Of an even sample of the latest rows, sorted.
template <std::size_t kSize>
std::span<double> sorted_sample(const Series& series, Index rows, std::array<double, kSize>& room) {
  rows = std::min(rows, series.rows());
  const Index count = std::min<Index>(rows, kSize);
  for (Index i = 0; i < count; ++i) {
    // The irregular offset keeps the sample from falling on one phase of a season.
    const Index back = i * rows / count + (i * i * 7 + i * 3) % (rows / count);
    room[i] = series[series.rows() - 1 - back];
  }
  std::sort(room.begin(), room.begin() + count);
  return std::span(room).first(count);
}

double damped(double steps, double reach) { return steps / (1 + steps / reach); }

}  // namespace

void Dynamics::fit(const Series& series, Index season, Column& summary) {
  season_ = season;
  block_ = season > 2 ? season : 4;
  const Index rows = std::min(series.rows(), std::clamp<Index>(8 * season, 640, 4096));
  const Index first = series.rows() - rows;
  adjusted_ = Eigen::Map<const Eigen::ArrayXd>(series.values().data() + first, rows).cast<float>();
  const auto half_age = static_cast<float>(2 * block_ + 16);
  weights_ =
      half_age / (Eigen::ArrayXf::LinSpaced(rows, static_cast<float>(rows - 1), 0) + half_age);
  for (Index i = 0; i < rows; ++i) weights_[i] = series.known(first + i) ? weights_[i] : 0;

  adjust(series, summary);
  measure_changes(series, summary);
  smooth(summary);
  measure_levels(series, summary);
  measure_memory(summary);
}

double Dynamics::weighted_mean(const Eigen::ArrayXf& latest) const {
  const auto weights = weights_.tail(latest.size());
  return latest.size() == 0 ? 0 : (latest * weights).sum() / weights.sum();
}

void Dynamics::adjust(const Series& series, Column& summary) {
  struct Fit {
    std::vector<double> products, squares;
    double explained = 0;
  };
  const Index rows = std::min<Index>(adjusted_.size(), std::max<Index>(6 * season_, 168));
  const Index end = series.rows();
  profile_.assign(season_ > 1 && 2 * rows >= 3 * season_ ? season_ : 0, 0);
  multiplied_ = false;
  double strength = 0, shrinkage = 0, gain = 0;
  if (!profile_.empty()) {
    const Index all = adjusted_.size();
    const double now = series.trailing(end - 1, season_);
    scratch_.resize(all);
    std::array<Fit, 2> fits;
    for (Fit& fit : fits) fit.products = fit.squares = std::vector<double>(season_);
    double total = 1e-12, count = 0;
    for (Index back = 1, phase = season_ - 1; back <= all; ++back) {
      const Index row = end - back;
      // An even window is centred by averaging two.
      const double level =
          (series.centred(row, season_) + series.centred(row + 1 - season_ % 2, season_)) / 2;
      const double size = scratch_[all - back] = static_cast<float>(series.growth(now, level));
      if (back <= rows && series.known(row)) {
        const double distance = series[row] - level;
        fits[0].products[phase] += distance;
        fits[0].squares[phase] += 1;
        fits[1].products[phase] += distance * size;
        fits[1].squares[phase] += size * size;
        total += square(distance);
        ++count;
      }
      phase = phase == 0 ? season_ - 1 : phase - 1;
    }
    for (Fit& fit : fits) {
      for (Index phase = 0; phase < season_; ++phase) {
        const double index = fit.products[phase] / (fit.squares[phase] + 1e-9);
        fit.explained += index * std::exchange(fit.products[phase], index);
      }
    }
    gain = (fits[1].explained - fits[0].explained) / (total - fits[0].explained + 1e-3 * total);
    multiplied_ = gain > 1e-6;
    const Fit& fit = fits[multiplied_ ? 1 : 0];
    const auto phases = static_cast<double>(season_);
    const double noise = (total - fit.explained) / std::max(count - phases, 1.0);
    strength = fit.explained / total;
    shrinkage =
        count > phases ? std::clamp(1 - phases * noise / (fit.explained + 1e-12), 0.0, 1.0) : 0;
    for (Index phase = 0; phase < season_; ++phase)
      profile_[phase] = shrinkage * fit.products[phase];
    for (Index back = 1, phase = season_ - 1; back <= all; ++back) {
      adjusted_[all - back] -=
          static_cast<float>(profile_[phase]) * (multiplied_ ? scratch_[all - back] : 1);
      phase = phase == 0 ? season_ - 1 : phase - 1;
    }
  }
  unexplained_ = std::sqrt(std::max(1 - strength, 0.0));
  summary.plain(strength);
  summary.plain(shrinkage);
  summary.ratio(1 - strength);
  summary.amount(10 * gain);
}

double Dynamics::unit(Index ahead) const {
  const auto steps = static_cast<double>(ahead);
  const Index below = std::bit_width(static_cast<std::uint64_t>(ahead)) - 1;
  if (below + 1 < lags_) {
    return std::lerp(changes_[below], changes_[below + 1],
                     std::ldexp(steps, -static_cast<int>(below)) - 1);
  }
  // Past the longest lag measured, changes go on growing as they did up to it.
  const double power = lags_ > 1 ? std::log2(changes_[lags_ - 1] / changes_[lags_ - 2]) : 0.5;
  return changes_[lags_ - 1] *
         std::pow(std::ldexp(steps, 1 - static_cast<int>(lags_)), std::clamp(power, 0.1, 1.0));
}

void Dynamics::measure_changes(const Series& series, Column& summary) {
  const Index rows = adjusted_.size();
  const auto changes_over = [&](Index lag) {
    const Index count = std::max<Index>(rows - lag, 0);
    scratch_ = adjusted_.tail(count) - adjusted_.head(count);
  };
  lags_ = 0;
  changes_[0] = 1;  // for a single row
  for (Index lag = 1; lags_ < kLags && 2 * lag <= rows; lag *= 2, ++lags_) {
    changes_over(lag);
    scratch_ = scratch_.abs();
    changes_[lags_] =
        std::max(weighted_mean(scratch_) + kLeastUnit, lags_ > 0 ? changes_[lags_ - 1] : 0);
  }
  if (series.rows() < 4) changes_[0] = std::max(changes_[0], 1.0);
  lags_ = std::max<Index>(lags_, 1);
  summary.ratio(changes_[0]);
  for (Index i = 1; i < kLags - 1; ++i)
    summary.plain(i < lags_ ? std::log2(changes_[i] / changes_[i - 1]) : -0.5);

  for (const Index lag : {block_, Index{1}}) {
    changes_over(lag);
    const Eigen::ArrayXf changes = scratch_ / static_cast<float>(unit(lag));
    const Index count = changes.size();
    const auto drift = static_cast<float>(weighted_mean(changes));
    summary.plain(drift);
    scratch_ = (changes - drift).square();
    summary.ratio(std::sqrt(weighted_mean(scratch_)));
    scratch_ = (changes - drift).cube();
    summary.amount(weighted_mean(scratch_) / 4);
    scratch_ = (changes - drift).abs();
    const double scatter = weighted_mean(scratch_);
    summary.ratio(scatter);
    steady_slope_ =
        count > 2
            ? drift * unit(1) * std::max(1 - square(5 * scatter / (std::abs(drift) + 1e-9)), 0.0)
            : 0;
    for (const Index recent : {Index{3}, Index{10}, 2 * block_ + 8}) {
      summary.ratio(count > 0 ? scratch_.tail(std::min(count, recent)).mean() : 1);
    }
    Index largest = 0;
    summary.ratio(count > 0 ? scratch_.maxCoeff(&largest) : 1);
    summary.ratio(static_cast<double>(count - largest) / static_cast<double>(lag));
    const Index pairs = std::max<Index>(count - lag, 0);
    scratch_ = (changes.tail(pairs) - changes.head(pairs)).abs();
    summary.ratio(pairs > 0 ? weighted_mean(scratch_) : 1);
    for (Index back = 1; back <= (lag == 1 ? 10 : 4); ++back)
      summary.amount(back <= count ? changes[count - back] : 0);
  }
}

// A bank of damped Holt smoothers, averaged by their one-step losses.
void Dynamics::smooth(Column& summary) {
  using Bank = Eigen::Array<float, 3 * kGains, 1>;
  constexpr Index kRows = 128;
  const Bank alpha = Eigen::Array4f(0.05F, 0.15F, 0.35F, 0.7F).replicate<3, 1>();
  Bank beta, damping;
  beta << 0, 0, 0, 0, 0.05F, 0.05F, 0.05F, 0.05F, 0.3F, 0.3F, 0.4F, 0.6F;
  damping << 1, 1, 1, 1, 1, 1, 1, 1, 0.95F, 0.95F, 0.95F, 0.95F;
  const Bank trended = (beta > 0).cast<float>();
  const Index first = std::max<Index>(adjusted_.size() - kRows, 0);
  Bank level = Bank::Constant(adjusted_[first]), trend = Bank::Zero(), loss = Bank::Zero();
  float counted = 1e-6F;
  for (Index row = first + 1; row < adjusted_.size(); ++row) {
    level += trend *= damping;
    if (weights_[row] == 0) continue;
    // Lower bounds on the gains make the first levels and trends those of a straight line's fit.
    const auto age = static_cast<float>(row - first + 1);
    const Bank error = adjusted_[row] - level;
    const Bank gain = alpha.max((1 + trended * 3 * (age - 1) / (age + 1)) / age);
    level += gain * error;
    trend += trended * (alpha * beta).max(6 / (age * (age + 1))) * error;
    const float weight = weights_[row] * (age - 2) / (age + 4);
    loss += weight * error.abs();
    counted += weight;
  }
  loss = loss / (counted * static_cast<float>(changes_[0])) + 1e-3F;
  const float least = loss.minCoeff();
  const Bank shares = (least / loss).square().square().square().square();
  holt_level_ = (shares * level).sum() / shares.sum();
  holt_trend_ = (shares * trend).sum() / shares.sum();
  for (Index i = 0; i < kGains; ++i) smoothed_[i] = level[i];
  summary.ratio(least);
  for (const float value : loss) summary.amount(8 * std::log(value / least));
}

void Dynamics::measure_levels(const Series& series, Column& summary) {
  const Index end = series.rows();
  const Index rows = adjusted_.size();
  const double block_unit = unit(block_);
  means_ = {series.trailing(end - 1, block_),      series.trailing(end - 1, 2 * block_),
            series.trailing(end - 1, 4 * block_),  series.trailing(end - 1, 8 * block_),
            series.trailing(end - 1, 32 * block_), series.trailing(end - 1, end)};
  const auto block = [&](Index i) { return series.trailing(end - 1 - i * block_, block_); };
  const Index blocks = end / block_;
  for (Index i = 1; i <= 7; ++i)
    summary.amount(i < blocks ? (block(i - 1) - block(i)) / block_unit : 0);
  cycle_slope_ = blocks > 1 ? (block(0) - block(1)) / static_cast<double>(block_) : 0;

  std::array<double, 31> room{};
  for (const Index i : {0, 1}) {
    const auto sample =
        sorted_sample(series, i == 0 ? std::max<Index>(2 * block_, 12) : 64 * block_, room);
    const auto at = [&](double level) {
      return sample[std::llround(level * static_cast<double>(sample.size() - 1))];
    };
    medians_[i] = at(0.5);
    summary.amount((medians_[i] - means_[0]) / block_unit);
    for (const double level : {0.0, 0.1, 0.25, 0.75, 0.9, 1.0})
      summary.amount((at(level) - medians_[i]) / block_unit);
  }

  // Least-squares lines through ever more rows, from running sums.
  slope_rows_ = {3, 6, 12, 2 * block_ + 12, 4 * block_ + 32, 8 * block_ + 96, rows};
  double sum = 0, moment = 0;
  Index count = 0;
  for (Index i = 0; i < kSlopes; ++i) {
    for (; count < std::min(slope_rows_[i], rows); ++count) {
      sum += adjusted_[rows - 1 - count];
      moment += static_cast<double>(count) * adjusted_[rows - 1 - count];
    }
    const auto n = static_cast<double>(count);
    slopes_[i] = count > 1 ? (sum * (n - 1) / 2 - moment) * 12 / (n * (n * n - 1)) : 0;
    if (i == 2 || i == 4) lines_[i / 4] = sum / n + slopes_[i] * (n - 1) / 2;
    summary.amount(slopes_[i] * static_cast<double>(block_) / block_unit);
  }

  for (const Index i : {0, 1}) {
    const Index width = std::clamp<Index>(end / 3, 1, block_);
    const Index lag = std::min(end - width, (i == 0 ? 1 : 4) * block_);
    const double ratio =
        series.growth(series.trailing(end - 1 - lag, width), series.trailing(end - 1, width));
    growth_rates_[i] = lag > 0 ? std::log(ratio) / static_cast<double>(lag) : 0;
    summary.amount(10 * growth_rates_[i] * static_cast<double>(block_));
  }
}

// Yule and Walker's equations, by Levinson's recursion.
std::vector<double> Dynamics::Autoregression::fit(const Eigen::ArrayXf& centred, Index order) {
  const Index rows = centred.size();
  std::vector<double> correlations(order + 1);
  const double variance = centred.square().sum() + 1e-9;
  for (Index lag = 0; lag <= std::min(order, rows - 1); ++lag) {
    correlations[lag] = (centred.tail(rows - lag) * centred.head(rows - lag)).sum() / variance;
  }
  coefficients.clear();
  double unexplained = 1.0001;
  std::vector<double> before;
  for (Index known = 0; known < std::min(order, rows / 6); ++known) {
    double reflection = correlations[known + 1];
    for (Index j = 0; j < known; ++j) reflection -= coefficients[j] * correlations[known - j];
    reflection = std::clamp(reflection / unexplained, -0.9999, 0.9999);
    before = coefficients;
    for (Index j = 0; j < known; ++j) coefficients[j] -= reflection * before[known - 1 - j];
    coefficients.push_back(reflection);
    unexplained *= 1 - square(reflection);
  }
  path.assign(centred.end() - std::ssize(coefficients), centred.end());
  correlations[0] = unexplained;
  return correlations;
}

double Dynamics::Autoregression::at(Index ahead) {
  const Index order = std::ssize(coefficients);
  while (std::ssize(path) < order + ahead) {
    path.push_back(
        std::inner_product(coefficients.begin(), coefficients.end(), path.rbegin(), 0.0));
  }
  return path[order + ahead - 1];
}

void Dynamics::measure_memory(Column& summary) {
  const Index rows = adjusted_.size();
  long_mean_ = adjusted_.mean();
  scratch_ = adjusted_ - static_cast<float>(long_mean_);
  const std::vector<double> levels = of_levels_.fit(scratch_, 14);
  summary.ratio(levels[0]);
  for (const Index lag : {1, 2, 3, 5, 8, 14}) summary.plain(levels[lag]);

  // Whether changes are larger where the series is higher.
  const auto unit = static_cast<float>(changes_[0]);
  const Eigen::ArrayXf changes =
      ((adjusted_.tail(rows - 1) - adjusted_.head(rows - 1)) / unit).cwiseMax(-6).cwiseMin(6);
  const auto height = scratch_.tail(rows - 1) + scratch_.head(rows - 1);
  summary.plain(2 * (height * changes.abs()).sum() /
                std::sqrt(height.square().sum() * changes.square().sum() + 1e-6));

  scratch_ = changes - (rows > 1 ? changes.mean() : 0);
  const std::vector<double> moves = of_changes_.fit(scratch_, 5);
  summary.ratio(moves[0]);
  for (Index lag = 1; lag <= 5; ++lag) summary.plain(2 * moves[lag]);
  const Index pairs = std::max<Index>(rows - 1 - block_, 0);
  summary.plain(2 * (scratch_.tail(pairs) * scratch_.head(pairs)).sum() /
                (scratch_.square().sum() + 1e-6));
}

Dynamics::Base Dynamics::base(Index ahead) const {
  const double index = profile_.empty() ? 0 : profile_[(ahead - 1) % season_];
  return {adjusted_[adjusted_.size() - 1] + index + steady_slope_ * static_cast<double>(ahead),
          index};
}

// Each candidate is the step from one estimate to a more recent one, so its weight is a gain.
void Dynamics::propose(const Series& series, Index ahead, Column& candidates, Column& evidence) {
  constexpr Index kLongestPath = 64;
  const Index rows = adjusted_.size();
  const auto steps = static_cast<double>(ahead);
  const auto block = static_cast<double>(block_);
  const auto back = [&](Index lag) -> double {
    return adjusted_[std::max<Index>(rows - 1 - lag, 0)];
  };
  const auto chain = [&](std::initializer_list<double> estimates) {
    for (const double* estimate = estimates.begin() + 1; estimate != estimates.end(); ++estimate) {
      candidates.plain(estimate[0] - estimate[-1]);
    }
  };
  const double index = base(ahead).index;
  const double trend = slopes_[3] * damped(steps + block / 2, 16 * block);
  candidates.plain(index * unexplained_);
  candidates.plain(index * (series.growth(means_[0], means_[0] + trend) - 1));
  candidates.plain(back(0) * unexplained_);
  chain({back(0), smoothed_[3], smoothed_[2], smoothed_[1], smoothed_[0]});
  chain({back(0), back(1), back(2)});
  chain({smoothed_[2], means_[0], means_[1], means_[2], means_[3], means_[4], means_[5]});
  candidates.plain(medians_[0] - means_[1]);
  candidates.plain(medians_[1] - means_[4]);
  for (const double level : {holt_level_, lines_[0], lines_[1]}) candidates.plain(level - back(0));
  candidates.plain(holt_trend_ * damped(steps, 16 * block));

  for (Index i = 0; i < kSlopes; ++i) {
    candidates.plain(slopes_[i] * damped(steps, static_cast<double>((i + 2) * slope_rows_[i])));
  }
  candidates.plain(slopes_[2] * steps);
  candidates.plain(slopes_[4] * steps);
  candidates.plain(cycle_slope_ * steps);
  for (const double rate : growth_rates_) {
    const double exponent = std::clamp(rate * steps, -6.0, 3.0);
    candidates.plain((back(0) - series.zero()) * std::expm1(exponent));
  }

  const Index reach = std::min(ahead, kLongestPath);
  candidates.plain(long_mean_ + of_levels_.at(reach) - back(0));
  double moved = 0;
  for (Index step = 1; step <= std::min<Index>(reach, 12); ++step) moved += of_changes_.at(step);
  candidates.plain(moved * changes_[0]);

  const double inverse = 1 / unit(ahead);
  evidence.ratio(inverse * changes_[0]);
  evidence.ratio(inverse);
  evidence.ratio(series.growth(means_[0], means_[0] + index + trend));
}

}  // namespace analogon::prior
