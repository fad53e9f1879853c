#include "analogon/forecast/prior/origin.hpp"

#include <numbers>
#include <numeric>

namespace analogon::prior {
namespace {

constexpr std::array<Index, 4> kShortCounts{1, 2, 5, 16};
constexpr std::array<Index, 3> kMiddleCounts{1, 3, 8};
constexpr std::array<Index, 2> kLongCounts{1, 9};
constexpr double kLargestCandidate = 300;  // units

}  // namespace

void Origin::describe(const Situation& situation, Aids aids, std::span<float> room) {
  constexpr double kFarLonger = 20;  // as a year is than a week
  Column summary(room);
  series_.assign(situation);
  // A season tells nothing until one cycle has been seen.
  Values seasons = situation.seasons;
  if (!seasons.empty() && seasons[0] > static_cast<double>(series_.rows())) seasons = {};
  const double shortest = seasons.empty() ? 1 : seasons[0];
  season_ = std::llround(shortest);
  dynamics_.fit(series_, season_, summary);

  const std::size_t count = seasons.size();
  const bool has_long = count > 2 || (count == 2 && seasons[1] > kFarLonger * shortest);
  const bool has_middle = count > (has_long ? 2 : 1);
  const double guessed = best_multiple(season_, summary) * shortest;
  const double middle = has_middle ? seasons[1] : guessed;
  const double longest = has_long ? seasons.back() : 0;
  const Index week = std::llround(has_middle ? middle : shortest);
  const bool yearly = longest > kFarLonger * static_cast<double>(week);
  const double unit = dynamics_.unit(1);
  cycles_[0].fit(series_, {shortest}, season_, kShortCounts, unit, summary);
  cycles_[1].fit(series_, {middle}, season_, kMiddleCounts, unit, summary);
  cycles_[2].fit(series_, {longest, yearly ? week : 1}, season_, kLongCounts, unit, summary);
  calendar_.fit(series_, situation, yearly ? longest : 0, week);
  windows_.fit(series_, season_, unit, aids.windows, summary);
  law_.forget();
  if (aids.law) law_.fit(series_, situation);

  const auto rows = static_cast<double>(series_.rows());
  untried_ = situation.season_given && season_ > 1 ? std::max(2 - rows / shortest, 0.0) : 0;
  summary.ratio(rows / 64);
  summary.plain(4 / (rows + 1));
  summary.ratio(std::min(rows / shortest, 32.0) / 4);
  summary.ratio(shortest / 8);
  summary.plain(season_ > 1 ? 1 : 0);
  summary.plain(has_middle ? 1 : 0);
  summary.ratio(middle > 0 ? middle / shortest : 1);
  describe_kind(summary);
  describe_effects(situation, summary);
}

// The multiple of the season at which the series repeats best, compared with the multiples beside
// it. It stands in for a second season that nobody named.
double Origin::best_multiple(Index season, Column& summary) const {
  using Stretch = Eigen::Map<const Eigen::ArrayXd>;
  const Index end = series_.rows();
  const Index most = std::min<Index>(season > 1 ? 8 : 60, end * 2 / (3 * season));
  const Index rows = std::min(end - most * season, std::clamp<Index>(14 * season, 160, 1024));
  const double* latest = series_.values().data() + end - rows;
  std::array<double, 61> errors{};
  for (Index multiple = 1; multiple <= most; ++multiple) {
    errors[multiple] =
        (Stretch(latest, rows) - Stretch(latest - multiple * season, rows)).abs().sum() + 1e-6;
  }
  Index best = 0;
  double least = kInfinity;
  for (Index multiple = 2; multiple < most; ++multiple) {
    const double ratio = 2 * errors[multiple] / (errors[multiple - 1] + errors[multiple + 1]);
    if (ratio >= least * (1 - 1e-6)) continue;
    least = ratio;
    best = multiple;
  }
  summary.amount(best > 0 ? (1 - least) * std::sqrt(static_cast<double>(rows)) : 0);
  return static_cast<double>(best);
}

// What sort of numbers these are: counts, mostly zeros, a running total, a value that often stays.
void Origin::describe_kind(Column& summary) const {
  constexpr Index kRows = 256;
  const Index last = series_.rows() - 1;
  double zeros = 0, rises = 0, falls = 0, known = 0, largest = 0, smallest = 0;
  Index since_sale = -1, since_change = -1, back = 0;
  for (const Index reach : {Index{4}, Index{16}, kRows}) {
    for (; back < std::min(reach, last + 1); ++back) {
      const Index row = last - back;
      if (!series_.known(row)) continue;
      const double change = row > 0 ? series_[row] - series_[row - 1] : 0;
      ++known;
      zeros += series_.is_zero(row) ? 1 : 0;
      rises += change > 1e-6 ? 1 : 0;
      falls += change < -1e-6 ? 1 : 0;
      largest = std::max(largest, series_[row]);
      smallest = std::min(smallest, series_[row]);
      if (since_sale < 0 && !series_.is_zero(row)) since_sale = back;
      if (since_change < 0 && std::abs(change) > 1e-6) since_change = back;
    }
    for (const double count : {zeros, rises, falls}) summary.plain(2 * count / known);
  }
  summary.plain(2 - 2 * known / static_cast<double>(back));
  summary.ratio(1 - zeros / known);
  summary.ratio(static_cast<double>(1 + (since_sale < 0 ? back : since_sale)));
  summary.ratio(static_cast<double>(1 + (since_change < 0 ? back : since_change)));
  summary.amount(largest);
  summary.amount(smallest);
  summary.plain(series_.nonnegative() ? 1 : 0);
  summary.plain(series_.floored() ? 1 : 0);
  summary.amount(series_.nonnegative() ? std::max(series_.zero(), -100.0) : 0);
  // The step between whole numbers matters only while it is coarse.
  summary.amount(series_.whole() && series_.scale() > 0 ? 1 / (series_.scale() * dynamics_.unit(1))
                                                        : 0);
}

// How large the inputs' effects are, and whether the series still moves with them once they are
// out.
void Origin::describe_effects(const Situation& situation, Column& summary) {
  constexpr Index kRows = 512;
  multiplies_ = situation.multiplies;
  has_effects_ = false;
  usual_effect_ = 0;
  if (situation.effects.empty() || series_.scale() == 0) return;
  const Index rows = std::min(series_.rows(), kRows);
  const Index first = series_.rows() - rows;
  const Values effects = situation.effects.subspan(series_.skipped() + first, rows);
  has_effects_ = true;
  usual_effect_ = std::reduce(effects.begin(), effects.end()) / static_cast<double>(rows);
  const double size = multiplies_ ? series_.trailing(series_.rows() - 1, rows) - series_.zero()
                                  : 1 / series_.scale();
  double squares = 1e-9, changes = 1e-9, products = 0, sizes = 0, effect_sizes = 0,
         change_sizes = 0;
  for (Index i = 1; i < rows; ++i) {
    const double effect = (effects[i] - effects[i - 1]) * size;
    const double change = series_[first + i] - series_[first + i - 1];
    squares += square(effect);
    changes += square(change);
    products += effect * change;
    sizes += std::abs(effect * change);
    effect_sizes += std::abs(effect);
    change_sizes += std::abs(change);
  }
  const double norm = std::sqrt(squares * changes);
  summary.plain(multiplies_ ? -1 : 1);
  summary.ratio(std::sqrt(squares / changes));
  summary.plain(2 * products / norm);
  summary.plain(3 * (sizes - effect_sizes * change_sizes / static_cast<double>(rows)) / norm);
}

Frame Origin::describe(Target target, std::span<float> candidate_room, std::span<float> features,
                       std::vector<Index>* precedents) {
  Column candidates(candidate_room);
  Column evidence(features.subspan(kCandidates));
  const Index ahead = target.ahead + series_.gap();
  const double unit = dynamics_.unit(ahead);
  const Proposal proposal{ahead, 1 / unit, dynamics_.base(ahead), candidates, evidence, precedents};
  const CalendarPrecedents::Anomaly found = calendar_.propose(series_, proposal);
  const double anomaly = found.size;
  dynamics_.propose(series_, ahead, candidates, evidence);
  for (CyclePrecedents& cycles : cycles_) cycles.propose(series_, proposal);
  windows_.propose(series_, proposal);

  const bool scaled = series_.scale() > 0;
  const double level = series_.trailing(series_.rows() - 1, std::max<Index>(season_, 4));
  const double size = multiplies_ ? level - series_.zero() : scaled ? 1 / series_.scale() : 0;
  const double unusual = has_effects_ ? (target.effect - usual_effect_) * size : 0;
  candidates.plain(std::clamp(unusual, -10 * unit, 10 * unit));
  evidence.amount(std::abs(unusual) / unit);

  const double factor = multiplies_ ? std::exp(target.effect) : 1;
  const double base = series_.last() + series_.scale() * (proposal.base.value + anomaly);
  Frame frame{base * factor + (multiplies_ ? 0 : target.effect), series_.scale() * unit * factor,
              -kInfinity, anomaly / unit, series_.constant()};
  const double margin =
      std::max(series_.extent().width(), 6.0) *
      (8 + 12 * static_cast<double>(target.ahead) / static_cast<double>(series_.rows()));
  const double centre = proposal.base.value + anomaly;
  frame.plausible = {(series_.extent().low - margin - centre) / unit,
                     (series_.extent().high + margin - centre) / unit};
  frame.seen = {(series_.extent().low - centre) / unit, (series_.extent().high - centre) / unit};
  frame.long_mean = (series_.mean(0, series_.rows()) - centre) / unit;
  // The network has seldom met a date that stands out by many standard errors, so it may then stray
  // from the precedents by one usual error only.
  if (found.significance > 0) {
    const double leeway = 1 + square(square(20 / found.significance));
    const double rebased = found.usual - proposal.base.value;
    frame.supported = {(std::min(rebased, 0.0) + found.variants.low) / unit - leeway,
                       (std::max(rebased, 0.0) + found.variants.high) / unit + leeway};
  }
  frame.lawful = law_.at(ahead);
  frame.lawful.noise /= unit;
  for (Bounds* bounds : {&frame.lawful.mean, &frame.lawful.median})
    *bounds = {(bounds->low - centre) / unit, (bounds->high - centre) / unit};
  // One cycle cannot show whether its shape will come again. A season that the user gave is then
  // believed half way, unless the series is a steady line.
  if (untried_ > 0) {
    const Index row = series_.rows() - season_ + (ahead - 1) % season_;
    frame.last_cycle = (series_[row] - centre) / unit;
    frame.last_cycle_share = dynamics_.steady() ? 0 : untried_ / 2;
  }
  const double zero = scaled ? frame.inward(0) : 0;
  if (series_.floored()) frame.floor = zero;
  evidence.amount(series_.nonnegative() ? std::min(-zero, 60.0) : 60);

  const auto steps = static_cast<double>(ahead);
  const double turn =
      2 * std::numbers::pi * static_cast<double>(ahead % season_) / static_cast<double>(season_);
  evidence.ratio(steps / 8);
  evidence.plain(2 / steps);
  evidence.ratio(steps / static_cast<double>(season_));
  evidence.ratio(steps / static_cast<double>(series_.rows()));
  evidence.plain(std::cos(turn));
  evidence.plain(std::sin(turn));

  const auto inverse = static_cast<float>(1 / unit);
  constexpr auto kLargest = static_cast<float>(kLargestCandidate);
  for (Index i = 0; i < kCandidates; ++i) {
    candidate_room[i] = std::min(std::max(candidate_room[i] * inverse, -kLargest), kLargest);
    features[i] = compressed(candidate_room[i]);
  }
  return frame;
}

}  // namespace analogon::prior
