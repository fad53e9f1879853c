#include "analogon/gp/dependence.hpp"

#include <array>
#include <cmath>
#include <map>

#include "analogon/gp/tails.hpp"

namespace analogon::gp {
namespace {

// Subjects are numbered 2 k + group. There are none unless the input mostly moves one way: rows in
// random order rise half the time, with a standard deviation of sqrt(1 / 12 n).
std::vector<double> runs_along(Table x, Index input, Values groups) {
  for (const double direction : {1.0, -1.0}) {
    std::vector<double> subjects(x.rows);
    std::array<Index, 2> last{-1, -1};
    double rises = 0, falls = 0;
    for (Index i = 0; i < x.rows; ++i) {
      const Index before = std::exchange(last[static_cast<Index>(groups[i])], i);
      const double step = before < 0 ? 0 : direction * (x.row(i)[input] - x.row(before)[input]);
      rises += step > 0 ? 1 : 0;
      falls += step < 0 ? 1 : 0;
      subjects[i] = before < 0 ? groups[i] : subjects[before] + (step < 0 ? 2 : 0);
    }
    if (rises - falls > 1.7 * std::sqrt(rises + falls)) return subjects;
  }
  return {};
}

std::vector<double> occurrences(Table x, Values groups) {
  std::map<std::vector<double>, std::array<double, 2>> seen;
  std::vector<double> subjects(x.rows);
  for (Index i = 0; i < x.rows; ++i) {
    double& count = seen[{x.row(i).begin(), x.row(i).end()}][static_cast<Index>(groups[i])];
    subjects[i] = groups[i] + 2 * count++;
    if (std::ssize(seen) > std::min<Index>(x.rows / 2, 5000)) return {};
  }
  return subjects;
}

// The p-value of an analysis of variance of the residuals, between subjects and within them. It is
// 1 if a group has one subject, or if they add under a fifth to the variance of a mean.
double subjects_p_value(Values subjects, Values residuals) {
  if (subjects.empty()) return 1;
  const auto slots = static_cast<Index>(std::ranges::max(subjects)) + 1;
  std::vector<double> sums(slots), counts(slots);
  double total = 0, between = 0;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    sums[static_cast<Index>(subjects[i])] += residuals[i];
    counts[static_cast<Index>(subjects[i])] += 1;
    total += square(residuals[i]);
  }
  if (slots < 4 || counts[2] == 0 || counts[3] == 0) return 1;
  for (Index s = 0; s < slots; ++s) between += counts[s] > 0 ? square(sums[s]) / counts[s] : 0;
  const Index found = slots - std::ranges::count(counts, 0);
  const auto freedom = static_cast<double>(std::ssize(subjects) - found);
  const double ratio = between / (found - 2) / ((total - between) / freedom);
  // Taking a pair of replicates for subjects by mistake would cost nearly all the power.
  return ratio > 1.2 ? f_tail(ratio, found - 2, freedom) * (found < 6 ? 5 : 1) : 1;
}

// The correlation of each residual with the one before it in its group.
double lag_correlation(Values residuals, Values groups) {
  std::array<double, 2> last{};
  double products = 0, squares = 0;
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    products += residuals[i] * std::exchange(last[static_cast<Index>(groups[i])], residuals[i]);
    squares += square(residuals[i]);
  }
  return squares > 0 ? products / squares : 0;
}

}  // namespace

bool is_ordered(Table x, Values groups) {
  for (Index input = 0; input < x.columns; ++input) {
    if (!runs_along(x, input, groups).empty()) return true;
  }
  return false;
}

Dependence learn_dependence(Fit& fit, Values groups, Job& job) {
  const Table x = fit.sample().x();
  if (x.rows < 12 || fit.is_exact()) return Dependence::none;
  const std::vector<double> residuals = fit.residuals(some_rows(x.rows, x.rows), false, job).values;

  std::vector<double> subjects;
  double least_p = 0.05;
  for (Index input = 0; input <= x.columns; ++input) {
    std::vector<double> candidate =
        input < x.columns ? runs_along(x, input, groups) : occurrences(x, groups);
    const double p = subjects_p_value(candidate, residuals);
    if (!(p < least_p)) continue;
    least_p = p;
    subjects = std::move(candidate);
  }
  // The curve takes up what its neighbours share, which lowers their residuals' correlation.
  const double correlation = lag_correlation(residuals, groups);
  const bool may_persist = fit.moves_noise() && x.rows >= kLeastRowsToPersist &&
                           correlation + (is_ordered(x, groups) ? fit.leverage() : 0) >
                               std::max(0.05, 1 / std::sqrt(x.rows));
  if (subjects.empty() && !may_persist) return Dependence::none;

  Dependence found = Dependence::none;
  // The likelihood that persistence must beat. That of independent rows is exact, and the other is
  // seen through inducing points, so a correlation that is plain in the residuals need not.
  double bar = correlation * std::sqrt(x.rows) > 4 ? -kInfinity : fit.likelihood(job) + 0.5;
  Fit persistent = fit;
  if (!subjects.empty()) {
    found = Dependence::repeats;
    // Deviations have several more numbers than persistence has.
    bar = fit.learn_correlation(std::move(subjects), Correlation::deviations, job) - 4;
  }
  if (may_persist && persistent.learn_correlation({groups.begin(), groups.end()},
                                                  Correlation::persistence, job) > bar) {
    fit = std::move(persistent);
    found = Dependence::persistence;
  }
  return found;
}

}  // namespace analogon::gp
