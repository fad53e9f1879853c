#include "analogon/forecast/effects.hpp"

#include <utility>

#include "analogon/support/running_mean.hpp"

namespace analogon {
namespace {

constexpr double kLargestLog = 12;  // of an effect that multiplies

std::vector<Term> terms_for(const ForecastSettings& settings) {
  constexpr Index kMostPaired = 12;  // inputs; the pairs grow with the square
  std::vector<Term> terms;
  std::vector<Index> known;
  for (Index j = 0; j < std::ssize(settings.past_only); ++j) {
    if (!settings.past_only[j] && !settings.is_category(j)) known.push_back(j);
    for (Index c = 0; settings.is_category(j) && c < settings.categories[j]; ++c)
      terms.push_back({.input = j, .category = c});
  }
  for (const Index j : known) terms.insert(terms.end(), {{j}, {j, j}, {j, -1, 1}});
  for (Index a = 0; a < std::min(std::ssize(known), kMostPaired); ++a) {
    for (Index b = 0; b < a; ++b) terms.push_back({known[a], known[b]});
  }
  return terms;
}

// A group is named by the place of its first term.
std::vector<Index> groups_of(const std::vector<Term>& terms) {
  std::vector<Index> groups{0};
  for (const Term& term : terms) {
    const bool follows = term.lag > 0 || term.other == term.input;
    groups.push_back(follows ? groups.back() : std::ssize(groups));
  }
  return groups;
}

SparseRegression regression_for(const std::vector<Term>& terms) {
  constexpr Index kOverlap = 12;  // rows over which filtered values are correlated
  constexpr double kForgetting = 0.9995;
  std::vector<Index> plain{0};
  for (Index i = 0; i < std::ssize(terms); ++i) {
    if (terms[i].other < 0 && terms[i].lag == 0 && terms[i].category == Term::kNumber)
      plain.push_back(i + 1);
  }
  // The best of n terms of noise gains about 2 ln n.
  const double chance = 2 * std::log(std::max(static_cast<double>(terms.size()), 160.0));
  return {groups_of(terms), {{chance, 3}}, std::move(plain), kOverlap, kForgetting};
}

}  // namespace

void EffectModel::serialize(const Archive& archive, Index inputs) {
  std::vector<Index> terms;
  std::vector<double> numbers;
  for (const auto& [term, factors, coefficient, usual] : parts) {
    terms.insert(terms.end(), {term.input, term.other, term.lag, term.category});
    for (const Factor& factor : factors)
      numbers.insert(numbers.end(), {factor.first, factor.trusted.low, factor.trusted.high});
    numbers.insert(numbers.end(), {coefficient, usual});
  }
  archive.value("multiplies", multiplies);
  finite_size(archive, "usual_size", usual_size);
  finite_numbers(archive, "largest", {&largest, 1}, 0, multiplies ? kLargestLog : 1e300);
  finite_size(archive, "usual_error", usual_error);
  archive.growing("terms", terms);
  parts.resize(terms.size() / 4);
  numbers.resize(8 * parts.size());
  finite_numbers(archive, "numbers", numbers);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Term term{terms[4 * i], terms[4 * i + 1], terms[4 * i + 2], terms[4 * i + 3]};
    archive.check(0 <= term.input && term.input < inputs && term.other < inputs && 0 <= term.lag &&
                      term.lag <= 1,
                  "terms");
    const double* n = &numbers[8 * i];
    parts[i] = {term, {{{n[0], {n[1], n[2]}}, {n[3], {n[4], n[5]}}}}, n[6], n[7]};
  }
}

Effects::Effects(const ForecastSettings& settings, const std::vector<Index>& seasons)
    : terms_(terms_for(settings)),
      groups_(groups_of(terms_)),
      season_(seasons.empty() || seasons[0] > 400 ? 1 : seasons[0]),
      values_(terms_.size() + 3),
      means_(values_),
      levels_(values_),
      cycles_(season_ * values_.size()),
      firsts_(settings.past_only.size(), kMissing),
      lows_(firsts_.size()),
      highs_(lows_),
      latest_{firsts_, firsts_},
      fits_{{{regression_for(terms_)}, {regression_for(terms_)}}},
      effects_(groups_.size()) {
  for (Index j = 0; j < std::ssize(firsts_); ++j)
    firsts_[j] = settings.is_category(j) ? 0 : kMissing;
  for (Fit& fit : fits_) fit.products = fit.squares = effects_;
}

// The slope of the outcomes on a group's effect, shrunk by a few errors' worth.
double Effects::Fit::trust(Index group) const {
  constexpr double kDoubt = 6;
  constexpr double kGenerous = 1.5;  // allows for the fit having improved since then
  return std::clamp(kGenerous * products[group] / (squares[group] + kDoubt), 0.0, 1.0);
}

// `error` is what the regression left of a row that it has not learnt. Returns whether a group
// has gained or lost trust.
bool Effects::confirm(Fit& fit, double error) {
  constexpr double kKeep = 0.9995;
  constexpr double kLargest = 20;  // typical errors, at which a row is clipped
  const std::span<const Index> chosen = fit.regression.chosen(0);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    effects_[groups_[chosen[i]]] += fit.regression.coefficients(0)[i] * values_[chosen[i]];
  }
  bool changed = false;
  for (const Index term : chosen) {
    const Index group = groups_[term];
    const double effect = std::exchange(effects_[group], 0);
    if (effect == 0 || group == 0) continue;
    const double before = fit.trust(group);
    const double unit =
        std::max(fit.errors.typical(), std::max(std::abs(effect), std::abs(error)) / kLargest);
    fit.products[group] = kKeep * fit.products[group] + effect / unit * ((effect + error) / unit);
    fit.squares[group] = kKeep * fit.squares[group] + square(effect / unit);
    changed |= std::abs(fit.trust(group) - before) > 0.03;
  }
  return changed;
}

// Leaves the filter's innovations in values_. Its gains start at 1 / n, which gives plain averages.
void Effects::filter(Index row) {
  constexpr double kGain = 0.05;
  const auto seen = static_cast<double>(++seen_);
  const auto season = static_cast<double>(season_);
  const double level_gain = std::max(kGain / std::sqrt(std::max(season / 7, 1.0)), 1 / seen);
  const double cycle_gain = season_ > 1 ? std::max(kGain, 1 / (std::floor(seen / season) + 2)) : 0;
  double* cycle = &cycles_[row % season_ * std::ssize(values_)];
  for (std::size_t i = 1; i < values_.size(); ++i) {
    add_to_mean(means_[i], values_[i], seen, 1000);
    values_[i] -= levels_[i] + cycle[i];
    levels_[i] += level_gain * values_[i];
    cycle[i] += cycle_gain * (1 - level_gain) * values_[i];
  }
}

void Effects::learn(double outcome, Values inputs, Index rows) {
  constexpr double kSurprising = 4;  // usual errors; such a row may be the first of an event
  std::swap(latest_[0], latest_[1]);
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    if (std::isnan(firsts_[j])) firsts_[j] = inputs[j];
    latest_[0][j] = inputs[j] - firsts_[j];
  }
  if (std::isnan(outcome)) return;
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    lows_[j] = std::min(lows_[j], latest_[0][j]);
    highs_[j] = std::max(highs_[j], latest_[0][j]);
  }
  const std::size_t count = terms_.size() + 1;
  values_[0] = 1;
  for (std::size_t i = 1; i < count; ++i) {
    const Term& term = terms_[i - 1];
    const double value = term.value(
        [&](Index factor) { return latest_[term.lag][factor == 0 ? term.input : term.other]; });
    values_[i] = std::isnan(value) ? means_[i] : value;
  }
  // A floor under the logarithm lets a count be 0.
  add_to_mean(mean_, outcome, seen_ + 1, 100);
  const double lifted = std::max({outcome, 0.1 * mean_, 1e-100});
  negative_ += outcome < 0 ? 1 : 0;
  values_[count] = outcome;
  values_[count + 1] = std::log(lifted);
  for (const std::size_t form : {0, 1}) {
    if (seen_ == 0) fits_[form].targets = {};
    fits_[form].targets.add(values_[count + form]);
  }
  filter(rows - 1);
  if (seen_ == 1) return;

  const Values features = Values(values_).first(count);
  for (const std::size_t form : {0, 1}) {
    if (form == 1 && negative_ > 0) break;
    auto& [regression, errors, loss, usual_size, targets, products, squares] = fits_[form];
    const double target = values_[count + form];
    const double error = target - regression.predict(0, features);
    // Errors are compared in the outcome's units, so those of the logarithm are scaled back.
    const double size =
        std::abs(error) * (form == 0 ? 1 : lifted * std::exp(-std::clamp(error, -2.0, 2.0) / 2));
    constexpr double kErrorMemory = 500;  // rows
    add_to_mean(loss, size, static_cast<double>(seen_) / 2, kErrorMemory);
    add_to_mean(usual_size, std::abs(target - error), seen_, kErrorMemory);
    if (confirm(fits_[form], error)) solved_ = rows;
    const bool surprising = std::abs(error) > kSurprising * errors.typical();
    const ObservationWeight observation = errors.learn(error, form == 0 ? outcome : 1);
    if (regression.learn(features, target, observation.bounded_weight, surprising)) solved_ = rows;
  }
}

EffectModel Effects::model() const {
  EffectModel model;
  model.multiplies =
      negative_ == 0 && fits_[1].loss < fits_[0].loss && fits_[1].regression.chosen(0).size() > 1;
  const Fit& fit = fits_[model.multiplies ? 1 : 0];
  const SparseRegression& regression = fit.regression;
  model.largest =
      model.multiplies ? std::min(fit.targets.width(), kLargestLog) : 2 * fit.targets.width();
  model.usual_size = fit.size;
  model.usual_error = fit.errors.deviation();
  // Only an effect that is a straight line goes on past the values seen.
  const auto factor = [&](Index j, const Term& term) {
    if (j < 0 || term.category != Term::kNumber || std::isnan(firsts_[j]))
      return EffectModel::Factor{};
    const double width = term.other < 0 && !model.multiplies ? highs_[j] - lows_[j] : 0;
    return EffectModel::Factor{firsts_[j], {lows_[j] - width, highs_[j] + width}};
  };
  const std::span<const Index> chosen = regression.chosen(0);
  for (std::size_t i = 1; i < chosen.size(); ++i) {
    const double trust = fit.trust(groups_[chosen[i]]);
    if (chosen[i] == 0 || trust == 0) continue;
    const Term& term = terms_[chosen[i] - 1];
    model.parts.push_back({term,
                           {factor(term.input, term), factor(term.other, term)},
                           trust * regression.coefficients(0)[i],
                           means_[chosen[i]]});
  }
  return model;
}

void Effects::serialize(const Archive& archive) {
  finite_numbers(archive, "means", means_);
  finite_numbers(archive, "levels", levels_);
  finite_numbers(archive, "cycles", cycles_);
  archive.fixed("firsts", firsts_);
  archive.fixed("latest", latest_[0]);
  finite_numbers(archive, "mean", {&mean_, 1});
  finite_numbers(archive, "lows", lows_);
  finite_numbers(archive, "highs", highs_);
  for (const Index form : {0, 1}) {
    const Archive part = archive.scope("fit", form);
    fits_[form].regression.serialize(part);
    fits_[form].errors.serialize(part.scope("errors"));
    finite_numbers(part, "products", fits_[form].products);
    finite_numbers(part, "squares", fits_[form].squares, 0);
    finite_numbers(part, "low", {&fits_[form].targets.low, 1});
    finite_numbers(part, "high", {&fits_[form].targets.high, 1}, fits_[form].targets.low);
    finite_size(part, "size", fits_[form].size);
    finite_size(part, "loss", fits_[form].loss);
  }
  archive.value("seen", seen_, 0, kMostSteps);
  archive.value("solved", solved_, 0, kMostSteps);
  archive.value("negative", negative_, 0, kMostSteps);
}

}  // namespace analogon
