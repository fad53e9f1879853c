#include "analogon/gp/study.hpp"

#include <cmath>

#include "analogon/gp/chi_squared.hpp"
#include "analogon/gp/pairs.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

constexpr Index kMostGroups = 30;

// Returns the number of groups.
Index check_study(const Study& study, const StudyOptions& options) {
  const Index n = study.x.rows;
  for (const auto& [values, name] : {std::pair{study.y, "y"}, {study.groups, "groups"}}) {
    require(std::ssize(values) == n, About{"X"}, "has ", n, " rows and ", name, " has ",
            values.size());
  }
  for (const Values values : {study.subjects, study.trials, study.noise}) {
    require(values.empty() || std::ssize(values) == n,
            "give subjects, trials and noise for every row or for none");
  }
  check_values(study.x, "X");
  check_values(as_table(study.y, 1), "y");
  check_values(as_table(study.subjects, 1), "subjects");
  std::vector<bool> seen;
  for (const double group : study.groups) {
    require(group >= 0 && group < kMostGroups && group == std::floor(group), "there are over ",
            kMostGroups, " groups; compare fewer at a time");
    seen.resize(std::max(seen.size(), static_cast<std::size_t>(group) + 1));
    seen[static_cast<std::size_t>(group)] = true;
  }
  require(seen.size() >= 2 && std::count(seen.begin(), seen.end(), false) == 0,
          "give two or more groups, numbered from 0, each with a row");
  require(!options.fit.kernels.empty(), "give a kernel");
  for (const Hyperparameters& values : options.fit.kernels) {
    require(values.noises.size() == seen.size(), "give a noise for each group");
  }
  check_test({options.region, options.grid, options.alpha, options.eps}, study.x.columns);
  require(std::isnan(options.margin) || options.margin > 0, "margin is ", options.margin,
          "; give a positive difference in the units of y");
  require(std::isnan(options.c) || options.c > 0, About{"c"}, "is ", options.c,
          "; give a positive number");
  return std::ssize(seen);
}

// y as shares of the trials, if there are any. Whole numbers count the successes.
std::vector<double> outcomes_of(const Study& study, Outcome outcome) {
  std::vector<double> y(study.y.begin(), study.y.end());
  const bool successes = !study.trials.empty() && are_whole(y);
  for (Index i = 0; i < std::ssize(y); ++i) {
    const double trials = study.trials.empty() ? 1 : study.trials[i];
    require(trials >= 1 && trials <= 1e100, About{"trials", i}, "is ", trials,
            "; give counts of 1 or more");
    if (successes) y[i] /= trials;
    require(outcome != Outcome::counts || y[i] >= 0, About{"y", i}, "is ", y[i],
            "; counts cannot be negative");
    require(outcome != Outcome::proportions || (y[i] >= 0 && y[i] <= 1), About{"y", i}, "is ",
            study.y[i], "; give shares from 0 to 1, or successes with their trials");
  }
  return y;
}

// Holm's factors on one end of each pair's p-value.
std::vector<double> holm_factors(const std::vector<Finding>& pairs, double Range::* end) {
  std::vector<std::pair<double, Index>> order;
  order.reserve(pairs.size());
  for (const Finding& pair : pairs) {
    order.emplace_back(std::max(pair.comparison.p_value().*end, 1e-300), std::ssize(order));
  }
  std::ranges::sort(order);
  std::vector<double> factors(pairs.size());
  double adjusted = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const auto [p, pair] = order[rank];
    adjusted = std::max(adjusted, static_cast<double>(order.size() - rank) * p);
    factors[pair] = adjusted / p;
  }
  return factors;
}

// A band's half-width falls as the root of the data.
void apply_margin(Finding& finding, double margin) {
  Comparison& comparison = finding.comparison;
  double to_fit = 0, to_part = kInfinity;
  for (const Range band : finding.band) {
    const double size = std::abs(band.middle()), reach = (band.upper - band.lower) / 2;
    to_fit = std::max(to_fit, size < margin ? square(reach / (margin - size)) : kInfinity);
    to_part = std::min(to_part, square(reach / size));
  }
  finding.growth = std::min(to_fit, to_part);
  if (comparison.doubt == Doubt::absent || comparison.doubt == Doubt::unseen ||
      comparison.doubt == Doubt::subjects) {
    return;
  }
  if (to_fit < 1 && !comparison.leaves_unseen()) {
    comparison.decision = Decision::equivalent;
    comparison.doubt = Doubt::none;
  } else if (comparison.decision == Decision::no_difference) {
    comparison.decision = Decision::undecided;
    comparison.doubt = Doubt::margin;
  }
}

Report report_on(std::vector<Finding> pairs) {
  Report report{Decision::undecided, {1, 1}, std::move(pairs)};
  const auto count = [&](Decision decision) {
    return std::ranges::count_if(
        report.pairs, [&](const Finding& pair) { return pair.comparison.decision == decision; });
  };
  for (const Decision decision : {Decision::no_difference, Decision::equivalent}) {
    if (count(decision) == std::ssize(report.pairs)) report.decision = decision;
  }
  if (count(Decision::different) > 0) report.decision = Decision::different;
  for (const Finding& pair : report.pairs) {
    const Range p = pair.comparison.p_value();
    report.p_value.lower = std::min(report.p_value.lower, p.lower);
    if (pair.comparison.doubt == Doubt::absent || pair.comparison.lone_subject) continue;
    report.p_value.upper = std::min(report.p_value.upper, p.upper);
  }
  return report;
}

}  // namespace

Report compare_groups(const Study& study, const StudyOptions& options, Job& job) {
  const Index groups = check_study(study, options), count = groups * (groups - 1) / 2;
  StudyOptions own = options;
  if (!study.trials.empty()) {
    require(own.outcome == Outcome::automatic || own.outcome == Outcome::proportions,
            "trials is given, which makes the outcome proportions; leave outcome out");
    own.outcome = Outcome::proportions;
  }
  const bool modelled = own.outcome == Outcome::counts || own.outcome == Outcome::proportions;
  require(!modelled || (study.noise.empty() && !own.fit.tuning.hold_noise),
          "the noise of counts and proportions follows from their mean; leave noise out");
  const std::vector<double> y = outcomes_of(study, own.outcome);
  Study checked = study;
  checked.y = y;
  const bool pooled = own.fit.tuning.optimize || !study.subjects.empty() || modelled;

  std::vector<Finding> pairs;
  for (Index first = 0; first < groups; ++first) {
    for (Index second = first + 1; second < groups; ++second) {
      job.part(static_cast<double>(pairs.size()) / count, (pairs.size() + 1.0) / count);
      std::vector<Index> chosen;
      for (const Index group : {first, second}) {
        for (Index i = 0; i < study.x.rows; ++i) {
          if (study.groups[i] == static_cast<double>(group)) chosen.push_back(i);
        }
      }
      const PairRows rows(checked, chosen, second);
      for (std::size_t k = 0; k < own.fit.kernels.size(); ++k) {
        const std::vector<double>& noises = options.fit.kernels[k].noises;
        own.fit.kernels[k].noises = {noises[first], noises[second]};
      }
      if (options.region.sides.empty()) {
        own.region = Region::common_to(rows.extent_of(0), rows.extent_of(1));
      }
      pairs.push_back((pooled ? compare_pooled : compare_apart)(rows, own, own.alpha / count, job));
      pairs.back().groups = {first, second};
      pairs.back().region = own.region;
    }
  }

  const std::array factors{holm_factors(pairs, &Range::lower), holm_factors(pairs, &Range::upper)};
  for (Index i = 0; i < count; ++i) {
    Comparison& comparison = pairs[i].comparison;
    for (Test& test : comparison.tests) {
      const double upper = std::min(test.p_value.upper * factors[1][i], 1.0);
      test.p_value = {std::min(test.p_value.lower * factors[0][i], upper), upper};
      test.precise_p_value = std::min(test.precise_p_value * factors[0][i], 1.0);
      test.critical = chi_squared_critical(options.alpha / factors[1][i], test.dof);
    }
    comparison.decide(options.alpha, pooled || !options.raw_units);
    if (!std::isnan(options.margin)) apply_margin(pairs[i], options.margin);
  }
  return report_on(std::move(pairs));
}

}  // namespace analogon::gp
