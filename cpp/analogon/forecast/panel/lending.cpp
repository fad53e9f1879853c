#include "analogon/forecast/panel/lending.hpp"

#include <Eigen/Core>
#include <map>
#include <numeric>

#include "analogon/support/order_statistics.hpp"
#include "analogon/support/random.hpp"

namespace analogon::panel {
namespace {

constexpr Index kCycles = 4;           // of a lender that are read
constexpr Index kLongestCycle = 9000;  // rows: a year of hours

// Series on one calendar that borrow one season at one date.
struct Cohort {
  const Dates* calendar;
  double period;
  Index week;  // lags are rounded to this many rows
  bool multiplies;
  std::vector<Index> borrowers = {};

  Index lag(Index cycles) const {
    return std::llround(static_cast<double>(cycles) * period / static_cast<double>(week)) * week;
  }
};

// A series' outcomes at its latest places up to one of them, as logarithms if effects multiply.
std::vector<double> stretch_of(const Member& member, Index last_place, Index places, bool logs) {
  std::vector<double> values(places, kMissing);
  for (Index row = member.rows() - 1; row >= 0; --row) {
    const Index place = member.dates->almanac.position(row) - last_place + places - 1;
    if (place < 0) break;
    if (place < places) values[place] = *member.given.from(0, row);
  }
  screen_outliers(values);
  if (!logs) return values;
  double sum = 0, count = 1e-9;
  for (const double value : values) {
    sum += std::fmax(value, 0);
    count += std::isnan(value) ? 0 : 1;
  }
  // A twentieth of the mean is added, so that a count may be 0.
  const double mean = sum / count + 1e-300;
  for (double& value : values) value = std::log(std::max(value, 0.0) / mean + 0.05);
  return values;
}

// Where a lender's rows stand at the cohort's date, and how many places it has up to there.
struct Reach {
  Index last_place;
  Index places;
  Index silent;  // of them, after its last row
};

Reach reach_of(const Member& member, const Dates& calendar) {
  const Dates& own = *member.dates;
  const Index later =
      own.frequency.nearest_periods(own.last().local_time, calendar.last().local_time);
  const Index last_place = own.almanac.position(member.rows() - 1) + later;
  return {last_place, last_place - own.almanac.position(0) + 1, std::max<Index>(later, 0)};
}

// Two estimates by phase, from the odd and from the even cycles.
using Shape = Eigen::Array<double, Eigen::Dynamic, 2>;

Shape shape_of(const Member& lender, const Cohort& cohort) {
  const Reach reach = reach_of(lender, *cohort.calendar);
  const Index cycle = cohort.lag(1), places = std::min(reach.places, cohort.lag(kCycles));
  const std::vector<double> values =
      stretch_of(lender, reach.last_place, places, cohort.multiplies);
  std::vector<double> sums(places + 1), counts(places + 1);
  for (Index i = 0; i < places; ++i) {
    sums[i + 1] = sums[i] + (std::isnan(values[i]) ? 0 : values[i]);
    counts[i + 1] = counts[i] + (std::isnan(values[i]) ? 0 : 1);
  }
  const Index end = places - reach.silent;
  const auto mean_from = [&](Index begin) {
    return (sums[begin + cycle] - sums[begin]) / (counts[begin + cycle] - counts[begin]);
  };
  // Near an end, the average goes on with the slope of the whole stretch.
  const double slope = (mean_from(end - cycle) - mean_from(0)) / static_cast<double>(end - cycle);
  Shape shape = Shape::Zero(cycle, 2), seen = shape;
  for (Index back = 1; back <= kCycles; ++back) {
    for (Index phase = 0; phase < cycle; ++phase) {
      const Index place = places + phase - cohort.lag(back);
      if (place < 0 || place >= end) continue;
      const Index centred = place - cycle / 2, begin = std::clamp<Index>(centred, 0, end - cycle);
      const double distance =
          values[place] - mean_from(begin) -
          (std::isnan(slope) ? 0 : slope * static_cast<double>(centred - begin));
      shape(phase, back % 2) += std::isnan(distance) ? 0 : distance;
      seen(phase, back % 2) += std::isnan(distance) ? 0 : 1;
    }
  }
  shape /= seen.max(1);
  return shape.rowwise() - shape.colwise().mean();
}

class Lenders {
 public:
  // `able` are in a random order.
  Lenders(const Panel& panel, const Cohort& cohort, std::span<const Index> able, Job& job);

  Loan loan_to(Index borrower) const;

 private:
  static constexpr Index kSampled = 256;  // of all, and
  static constexpr Index kAlike = 24;     // of those with each of a borrower's labels

  using Label = std::pair<Index, Index>;  // a trait, and a value of it

  Index choose(Index series);
  double odds_of(Index trait) const;

  const Panel& panel_;
  const Cohort& cohort_;
  std::vector<Index> chosen_;
  std::map<Index, Index> places_;  // in chosen_, by series
  Index sampled_ = 0;              // the first that many stand for all
  std::map<Label, std::vector<Index>> alike_;
  std::vector<Shape> shapes_;
  std::vector<Eigen::ArrayXd> means_;  // of the two
  std::vector<double> odds_;           // by trait
  double noise_ = 0;                   // the usual variance of one estimate
};

Index Lenders::choose(Index series) {
  const auto [entry, is_new] = places_.emplace(series, std::ssize(chosen_));
  if (is_new) chosen_.push_back(series);
  return entry->second;
}

Lenders::Lenders(const Panel& panel, const Cohort& cohort, std::span<const Index> able, Job& job)
    : panel_(panel), cohort_(cohort), sampled_(std::min(std::ssize(able), kSampled)) {
  const TableView<const Index> traits = panel.traits();
  for (const Index series : able.first(sampled_)) choose(series);
  for (Index trait = 0; trait < traits.columns; ++trait) {
    for (const Index borrower : cohort.borrowers) {
      if (const Index value = traits.row(borrower)[trait]; value >= 0) alike_[{trait, value}];
    }
    for (const Index series : able) {
      const auto found = alike_.find({trait, traits.row(series)[trait]});
      if (found != alike_.end() && std::ssize(found->second) < kAlike)
        found->second.push_back(choose(series));
    }
  }
  shapes_.resize(chosen_.size());
  means_.resize(chosen_.size());
  std::vector<double> noises(chosen_.size());
  job.split(std::ssize(chosen_), 1 + kPiece / 8 / cohort.lag(1), [&](Index begin, Index end, int) {
    for (Index i = begin; i < end; ++i) {
      shapes_[i] = shape_of(*panel.member(chosen_[i]), cohort);
      means_[i] = shapes_[i].rowwise().mean();
      noises[i] = (shapes_[i].col(0) - shapes_[i].col(1)).square().mean();
    }
  });
  noise_ = median(noises);
  for (Index trait = 0; trait < traits.columns; ++trait) odds_.push_back(odds_of(trait));
}

// A trait's odds come from how much closer two seasonal shapes are when they have the same label.
// The product of the two halves' differences is a squared distance that noise adds nothing to.
double Lenders::odds_of(Index trait) const {
  const auto distance = [&](Index a, Index b) {
    return (shapes_[a] - shapes_[b]).rowwise().prod().mean();
  };
  double within = 0, pairs = 0, between = 0;
  std::map<Index, Index> latest;  // by label
  for (Index i = 0; i < std::ssize(chosen_); ++i) {
    const Index label = panel_.traits().row(chosen_[i])[trait];
    const auto [entry, is_new] = latest.emplace(label, i);
    if (is_new || label < 0) continue;
    within += distance(std::exchange(entry->second, i), i);
    ++pairs;
  }
  for (Index i = 1; i < sampled_; ++i)
    between += distance(i - 1, i) / static_cast<double>(sampled_ - 1);
  // With no pair to judge by, a shared label is taken to halve the distance.
  const double told =
      std::clamp(between > 0 ? (pairs + 1 - within / between) / (pairs + 2) : 0, 0.0, 0.98);
  return square(2 * told / (1 - told));
}

Loan Lenders::loan_to(Index borrower) const {
  constexpr double kPriorRows = 4;   // of the usual noise
  constexpr double kMostRows = 24;   // that count as independent
  constexpr double kNoSeason = 0.1;  // its prior weight
  constexpr Index kNamed = 5;
  const Member& member = *panel_.member(borrower);
  const Reach reach = reach_of(member, *cohort_.calendar);
  const Index cycle = cohort_.lag(1), places = std::clamp<Index>(reach.places, 1, 2 * cycle);
  const std::vector<double> values = stretch_of(
      member, member.dates->almanac.position(member.rows() - 1), places, cohort_.multiplies);
  // The borrower by phase, less its mean.
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(cycle), counts = sums;
  double squares = 0;
  const auto first = std::ranges::find_if(values, [](double value) { return !std::isnan(value); });
  if (first == values.end()) return {};
  for (Index i = 0; i < places; ++i) {
    if (std::isnan(values[i])) continue;
    const Index phase = (2 * cycle - places + i) % cycle;
    sums[phase] += values[i] - *first;
    squares += square(values[i] - *first);
    ++counts[phase];
  }
  const double rows = counts.sum(), mean = sums.sum() / rows, total = squares - rows * square(mean);
  sums -= counts * mean;
  const Index seen = std::min(places, cycle);
  const double counted = std::min(rows - 1, kMostRows);
  const auto log_likelihood = [&](double unexplained) {
    const double variance = std::max(unexplained, 0.0) / std::max(rows - 1, 1.0);
    return -(counted + kPriorRows) / 2 *
           std::log(kPriorRows * noise_ + counted * variance + 1e-300);
  };

  std::map<Index, double> weights;  // logarithms at first
  for (Index i = 0; i < sampled_; ++i) weights[i] = -std::log(static_cast<double>(sampled_));
  for (Index trait = 0; trait < std::ssize(odds_); ++trait) {
    const auto found = alike_.find({trait, panel_.traits().row(borrower)[trait]});
    for (const Index i : found == alike_.end() ? std::span<const Index>() : found->second) {
      const double boost =
          odds_[trait] * static_cast<double>(sampled_) / static_cast<double>(found->second.size());
      weights.emplace(i, -std::log(static_cast<double>(sampled_))).first->second +=
          std::log1p(boost);
    }
  }
  const double flat = std::log(kNoSeason) + log_likelihood(total);
  double best = flat;
  for (auto& [i, weight] : weights) {
    const auto shape = means_[i].tail(seen);
    const auto counted_shape = counts.tail(seen) * shape;
    weight += log_likelihood(total - 2 * (sums.tail(seen) * shape).sum() +
                             (counted_shape * shape).sum() - square(counted_shape.sum()) / rows);
    best = std::max(best, weight);
  }
  double sum = std::exp(flat - best);
  for (auto& [i, weight] : weights) sum += weight = std::exp(weight - best);
  Shape shape = Shape::Zero(cycle, 2);
  std::vector<std::pair<double, Index>> ranked;
  for (const auto& [i, weight] : weights) {
    if (weight < 1e-4) continue;
    shape += weight / sum * shapes_[i];
    ranked.emplace_back(-weight / sum, chosen_[i]);
  }

  const Eigen::ArrayXd average = shape.rowwise().mean();
  // Chance alone makes the halves agree a little, and more so over few phases.
  const double agreement = shape.rowwise().prod().sum() / (average.square().sum() + 1e-300);
  const double reliability =
      agreement - 3 * (1 - agreement) / std::sqrt(static_cast<double>(cycle));
  if (!(reliability > 0)) return {};
  Loan loan{.effects = std::vector<double>(cycle),
            .multiplies = cohort_.multiplies,
            .lenders = {},
            .shares = {}};
  Eigen::Map<Eigen::ArrayXd>(loan.effects.data(), cycle) = reliability * average;
  for (Index row = std::max<Index>(member.rows() - places, 0); row < member.rows(); ++row) {
    const double effect = loan.effect(row - member.rows() + 1, loan.multiplies);
    const double outcome = *member.given.from(0, row);
    if (!std::isnan(outcome))
      loan.level += prior::without_effect(outcome, effect, loan.multiplies) / rows;
  }
  std::ranges::sort(ranked);
  for (const auto& [weight, series] :
       std::span(ranked).first(std::min(std::ssize(ranked), kNamed))) {
    loan.lenders.push_back(series);
    loan.shares.push_back(std::min(-weight, 1.0));
  }
  return loan;
}

// The season that most often shows in the rows, if a fifth of the series have it; or none.
std::vector<double> commonest_season(const Panel& panel, std::span<const Index> series) {
  std::map<double, Index> counts;
  for (const Index i : series) {
    for (const double period : panel.study(i).seasons.periods) ++counts[period];
  }
  const auto most =
      std::ranges::max_element(counts, {}, [](const auto& pair) { return pair.second; });
  if (most == counts.end() || 5 * most->second < std::ssize(series)) return {};
  return {most->first};
}

bool has_floor(const Member& member) { return member.floor.holds(member.rows()); }

}  // namespace

std::vector<Loan> lend(const Panel& panel, Job& job) {
  const ForecastSettings& settings = panel.settings();
  std::vector<Index> shuffled;
  for (Index i = 0; i < panel.size(); ++i) {
    if (panel.member(i) != nullptr) shuffled.push_back(i);
  }
  std::ranges::sort(shuffled, {}, [](Index i) { return Random::scramble(i + 1); });

  const std::vector<double> commonest = commonest_season(panel, shuffled);
  // The longest seasons come first, and a series takes one loan at most.
  std::map<std::tuple<double, Index, Index, bool>, Cohort> cohorts;
  for (const Index i : shuffled) {
    const Dates& calendar = *panel.calendar(i);
    if (!calendar.regular() || panel.ended(i)) continue;
    const Frequency& frequency = calendar.almanac.frequency();
    const std::vector<double> periods = !settings.calendar_seasons             ? settings.seasons
                                        : calendar.timeline.calendar().dates() ? frequency.cycles()
                                                                               : commonest;
    for (const double period : periods) {
      if (static_cast<double>(panel.member(i)->rows()) >= 2 * period - 1 || period > kLongestCycle)
        continue;
      const Index week = frequency.week_periods();
      const bool multiplies = has_floor(*panel.member(i));
      const Cohort cohort{&calendar, period,
                          week > 0 && period > 20 * static_cast<double>(week) ? week : 1,
                          multiplies};
      cohorts
          .emplace(
              std::tuple(-period, calendar.last().local_time, calendar.frequency.step, multiplies),
              cohort)
          .first->second.borrowers.push_back(i);
    }
  }
  std::vector<Loan> loans(panel.size());
  std::vector<Index> able;
  for (auto& [key, cohort] : cohorts) {
    std::erase_if(cohort.borrowers, [&](Index i) { return !loans[i].effects.empty(); });
    able.clear();
    for (const Index i : shuffled) {
      const Member& member = *panel.member(i);
      if (static_cast<double>(member.rows()) < 2 * cohort.period - 1 || !member.dates->regular() ||
          !member.dates->frequency.counts_like(cohort.calendar->frequency) ||
          (cohort.multiplies && !has_floor(member)))
        continue;
      const Reach reach = reach_of(member, *cohort.calendar);
      if (std::min(reach.places, cohort.lag(kCycles)) - reach.silent >= cohort.lag(2))
        able.push_back(i);
    }
    if (able.empty() || cohort.borrowers.empty()) continue;
    const Lenders lenders(panel, cohort, able, job);
    job.split(std::ssize(cohort.borrowers), 16, [&, &own = cohort](Index begin, Index end, int) {
      for (Index i = begin; i < end; ++i)
        loans[own.borrowers[i]] = lenders.loan_to(own.borrowers[i]);
    });
  }
  return loans;
}

}  // namespace analogon::panel
