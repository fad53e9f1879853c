#include "analogon/gp/search_space.hpp"

#include <array>
#include <cmath>

namespace analogon::gp {
namespace {

constexpr double kTypicalNoise = 0.1;   // as a share of the variance of y
constexpr double kRowsPerLength = 30;   // with fewer, the likelihood alone overfits the lengths
constexpr double kLengthPrecision = 4;  // of the prior on their logarithms, with no rows

void fill(double& value, double otherwise) {
  if (std::isnan(value)) value = otherwise;
}

// The scale of the input that has this length; or, for a shared length, one that covers them all.
InputScale scale_for(const Factor& factor, Index length, const Survey& survey) {
  if (factor.lengths.size() > 1) return survey.input(factor.inputs[length]);
  InputScale all{0, 0, 0, 0, kInfinity};
  for (const Index input : factor.inputs) {
    const InputScale& one = survey.input(input);
    all.spread = std::hypot(all.spread, one.spread / std::sqrt(factor.inputs.size()));
    all.bulk = std::hypot(all.bulk, one.bulk / std::sqrt(factor.inputs.size()));
    all.extent = std::max(all.extent, one.extent);
    all.gap = std::min(all.gap, one.gap);
  }
  return all;
}

// The mean of k(x, x) over the data, for a variance of 1.
double unit_diagonal(const Factor& factor, const Survey& survey) {
  if (factor.shape != Shape::linear) return 1;
  double sum = 0;
  for (Index j = 0; j < std::ssize(factor.inputs); ++j) {
    const InputScale& scale = survey.input(factor.inputs[j]);
    sum += square(std::hypot(scale.spread, scale.centre - factor.origin[j]) /
                  factor.lengths[factor.length_index(j)]);
  }
  return sum;
}

}  // namespace

Hyperparameters completed(Hyperparameters given, const Survey& survey) {
  Kernel& kernel = given.kernel;
  for (Index f = 0; f < std::ssize(kernel.factors); ++f) {
    Factor& factor = kernel.factors[f];
    for (Index j = 0; j < std::ssize(factor.lengths); ++j) {
      const double reach = scale_for(factor, j, survey).spread * std::sqrt(factor.inputs.size());
      fill(factor.lengths[j], factor.shape == Shape::periodic ? 1 : reach);
    }
    for (std::size_t j = 0; j < factor.origin.size(); ++j) {
      fill(factor.origin[j], survey.input(factor.inputs[j]).centre);
    }
    if (factor.shape == Shape::periodic && std::isnan(factor.period)) {
      factor.period = survey.periods(factor.inputs[0]).front();
    }
    const double share = kernel.leads(f) ? survey.variance() / kernel.terms.size() : 1;
    fill(factor.variance, share / unit_diagonal(factor, survey));
  }
  for (double& noise : given.noises) fill(noise, kTypicalNoise * survey.variance());
  return given;
}

SearchSpace::SearchSpace(const Hyperparameters& given, NoiseRole role, const Samples& samples,
                         const Survey& survey)
    : given_(given),
      base_(completed(given, survey)),
      survey_(survey),
      has_deviations_(samples[0]->errors().deviations.columns() > 0) {
  // What the data alone suggest for the numbers that may move.
  Hyperparameters blank = base_;
  for (Factor& factor : blank.kernel.factors) {
    if (!factor.hold_variance) factor.variance = kMissing;
    if (!factor.hold_lengths) std::ranges::fill(factor.lengths, kMissing);
  }
  const Kernel suggested = completed(blank, survey).kernel;
  Index first = 0;
  for (Index f = 0; f < std::ssize(suggested.factors); ++f) {
    add_factor(f, first, suggested.factors[f]);
    first += suggested.factors[f].parameter_count();
  }

  for (Index s = 0; s < std::ssize(samples); ++s) {
    if (role == NoiseRole::held || !samples[s]->noise().empty()) {
      noise_variable_.push_back(-1);
      continue;
    }
    if (role == NoiseRole::separate || variables_.empty() ||
        variables_.back().kind != Kind::noise) {
      const double variance = survey.variance();
      add({Kind::noise, -1, s, {}, std::log(kTypicalNoise * variance)}, 1e-12 * variance,
          1e2 * variance, kMissing);
    }
    noise_variable_.push_back(size() - 1);
  }
}

// The bounds stretch to hold a value that the user gave.
void SearchSpace::add(const Variable& variable, double least, double most, double given) {
  variables_.push_back(variable);
  lower_.push_back(std::log(std::max(std::fmin(least, given), 1e-249)));
  upper_.push_back(std::log(std::clamp(std::fmax(most, given), 1e-249, 1e249)));
  lower_.back() = std::min(lower_.back(), upper_.back());
  any_given_ = any_given_ || !std::isnan(given);
}

void SearchSpace::add_factor(Index f, Index first, const Factor& typical) {
  const Factor& given = given_.kernel.factors[f];
  if (!given.hold_variance) {
    const Kind kind = given_.kernel.leads(f) ? Kind::amplitude : Kind::variance;
    add({kind, f, first, {}, std::log(typical.variance)}, 1e-8 * typical.variance,
        1e8 * typical.variance, given.variance);
  }
  for (Index j = 0; j < std::ssize(given.lengths) && !given.hold_lengths; ++j) {
    const InputScale scale = scale_for(given, j, survey_);
    const bool distance = given.shape != Shape::periodic && given.shape != Shape::linear;
    const double length = typical.lengths[j];
    // Below the gap between neighbours a kernel is only a second kind of noise.
    add({distance ? Kind::length : Kind::roughness, f, first + 1 + j, scale, std::log(length)},
        distance ? std::min(scale.gap, scale.spread) / 2 : 1e-2 * length,
        distance ? 1e3 * scale.extent : 1e3 * length, given.lengths[j]);
  }
  if (const Index count = std::ssize(given.lengths); count > 1 && !given.hold_lengths) {
    scarcity_ = std::max(scarcity_, 1 - survey_.rows() / (kRowsPerLength * count));
  }
  if (given.shape == Shape::periodic && !given.hold_period) {
    const InputScale& scale = survey_.input(given.inputs[0]);
    add({Kind::period, f, first + given.parameter_count() - 1, scale, std::log(typical.period)},
        scale.gap, 10 * scale.extent, given.period);
  }
}

std::vector<double> SearchSpace::encode(const Hyperparameters& values) const {
  const std::vector<double> parameters = values.kernel.parameters();
  std::vector<double> at;
  for (Index v = 0; v < size(); ++v) {
    const Variable& variable = variables_[v];
    const double value =
        (variable.kind == Kind::noise ? values.noises : parameters)[variable.index];
    at.push_back(std::clamp(std::log(value), lower_[v], upper_[v]));
  }
  return at;
}

Hyperparameters SearchSpace::decode(const std::vector<double>& at) const {
  Hyperparameters values = base_;
  std::vector<double> parameters = values.kernel.parameters();
  for (Index v = 0; v < size(); ++v) {
    if (variables_[v].kind != Kind::noise) parameters[variables_[v].index] = std::exp(at[v]);
  }
  values.kernel.set_parameters(parameters);
  for (std::size_t s = 0; s < noise_variable_.size(); ++s) {
    if (noise_variable_[s] >= 0) values.noises[s] = std::exp(at[noise_variable_[s]]);
  }
  return values;
}

std::vector<double> SearchSpace::encode_gradient(Values kernel, Values noises,
                                                 const std::vector<double>& at) const {
  std::vector<double> gradient(size());
  for (Index v = 0; v < size(); ++v) {
    if (variables_[v].kind != Kind::noise) gradient[v] = kernel[variables_[v].index];
  }
  for (std::size_t s = 0; s < noise_variable_.size(); ++s) {
    const Index v = noise_variable_[s];
    if (v >= 0) gradient[v] += noises[s] * std::exp(at[v]);
  }
  return gradient;
}

std::vector<double> SearchSpace::typical() const {
  std::vector<double> at;
  at.reserve(variables_.size());
  for (const Variable& variable : variables_) at.push_back(variable.typical);
  return at;
}

std::vector<std::vector<std::vector<double>>> SearchSpace::start_families() const {
  // Lengths step down from twice the typical one to about the distance between neighbours.
  std::vector<double> drops(size());
  std::vector<std::vector<double>> periods(size());
  std::vector<Index> rank(size());  // how many earlier factors have a number of the same kind
  std::size_t period_choices = 1;
  Index staggers = 1;
  bool moves_noise = false;
  for (Index v = 0; v < size(); ++v) {
    const Variable& variable = variables_[v];
    for (Index u = 0; u < v; ++u) {
      if (variables_[u].kind != variable.kind) continue;
      rank[v] = rank[u] + (variables_[u].factor == variable.factor ? 0 : 1);
    }
    moves_noise = moves_noise || variable.kind == Kind::noise;
    if (variable.kind != Kind::length && variable.kind != Kind::period) continue;
    const Factor& factor = given_.kernel.factors[variable.factor];
    if (variable.kind == Kind::length) {
      const double apart =
          variable.scale.bulk * std::pow(survey_.rows(), -1.0 / factor.inputs.size());
      drops[v] = std::max(variable.typical - std::log(std::max(variable.scale.gap, apart)), 1.0);
      if (rank[v] > 0) staggers = 3;
    } else if (std::isnan(factor.period)) {
      periods[v] = survey_.periods(factor.inputs[0]);
      period_choices = std::max(period_choices, periods[v].size());
    }
  }
  const double deepest = drops.empty() ? 0 : *std::ranges::max_element(drops);
  const Index steps = deepest == 0 ? 1 : std::min<Index>(2 + static_cast<Index>(deepest), 12);

  std::vector<std::vector<std::vector<double>>> families;
  for (Index choice = 0; choice < static_cast<Index>(period_choices) * staggers * steps; ++choice) {
    const double depth = steps == 1 ? 0 : static_cast<double>(choice % steps) / (steps - 1);
    // Parts of a sum that start alike would stay alike.
    const double stagger = std::array{0.5, -2.0, 2.0}[choice / steps % staggers];
    std::vector<double> at = typical();
    for (Index v = 0; v < size(); ++v) {
      if (variables_[v].kind == Kind::length)
        at[v] += std::log(2) - depth * drops[v] + stagger * rank[v];
      if (periods[v].empty()) continue;
      at[v] = std::log(periods[v][(choice / steps / staggers + rank[v]) % periods[v].size()]);
    }
    auto& family = families.emplace_back();
    for (const double noise_factor : {10.0, 0.5, 0.01}) {
      std::vector<double>& start = family.emplace_back(at);
      for (Index v = 0; v < size(); ++v) {
        if (variables_[v].kind == Kind::noise) start[v] += std::log(noise_factor);
        start[v] = std::clamp(start[v], lower_[v], upper_[v]);
      }
      if (!moves_noise) break;
    }
  }
  return families;
}

std::vector<double> SearchSpace::without_signal() const {
  std::vector<double> at = typical();
  for (Index v = 0; v < size(); ++v) {
    if (variables_[v].kind == Kind::amplitude) at[v] = lower_[v];
    if (variables_[v].kind == Kind::noise) at[v] -= std::log(kTypicalNoise);
  }
  return at;
}

double SearchSpace::length_prior(const std::vector<double>& at, std::span<double> gradient) const {
  const double precision = kLengthPrecision * scarcity_;
  double total = 0;
  for (Index f = 0; precision > 0 && f < std::ssize(base_.kernel.factors); ++f) {
    std::vector<Index> lengths;
    double sum = 0;
    for (Index v = 0; v < size(); ++v) {
      const Variable& variable = variables_[v];
      if (variable.factor != f) continue;
      if (variable.kind != Kind::length && variable.kind != Kind::roughness) continue;
      lengths.push_back(v);
      sum += at[v] - variable.typical;
    }
    for (const Index v : lengths) {
      const double apart = at[v] - variables_[v].typical - sum / std::ssize(lengths);
      total -= precision * square(apart) / 2;
      if (!gradient.empty()) gradient[v] -= precision * apart;
    }
  }
  return total;
}

bool SearchSpace::scalable() const {
  for (Index f = 0; f < std::ssize(base_.kernel.factors); ++f) {
    if (base_.kernel.leads(f) && base_.kernel.factors[f].hold_variance) return false;
  }
  return !has_deviations_ && std::ranges::find(noise_variable_, -1) == noise_variable_.end();
}

void SearchSpace::rescale(std::vector<double>& at, double factor) const {
  for (Index v = 0; v < size(); ++v) {
    const Kind kind = variables_[v].kind;
    if (kind == Kind::amplitude || kind == Kind::noise) at[v] += std::log(factor);
  }
}

// Each row informs the noise, but only each independent stretch informs the kernel. An error in
// the period builds up over the cycles.
Climb SearchSpace::climb_from(std::vector<double> at, Index rows) const {
  std::vector<double> curvature(size() * size());
  for (Index v = 0; v < size(); ++v) {
    const Variable& variable = variables_[v];
    double& own = curvature[v * (size() + 1)];
    own = variable.kind == Kind::noise ? rows / 3.0 : std::sqrt(rows);
    if (variable.kind == Kind::period)
      own = rows * (1 + square(variable.scale.extent / std::exp(at[v])));
  }
  return {std::move(at), std::move(curvature)};
}

void SearchSpace::promote(Climb& climb, double growth) const {
  double shortest = kInfinity;  // of the lengths, against their typical values
  for (Index v = 0; v < size(); ++v) {
    if (variables_[v].kind != Kind::length) continue;
    shortest = std::min(shortest, climb.at[v] - variables_[v].typical);
  }
  for (Index v = 0; v < size(); ++v) {
    const Variable& variable = variables_[v];
    double& at = climb.at[v];
    if (variable.kind == Kind::length)
      at = std::min(at, variable.typical + std::max(shortest, 0.0) + 3);
    if (variable.kind == Kind::amplitude) at = std::max(at, variable.typical - 9);
    if (variable.kind == Kind::noise) at = std::max(at, variable.typical - 9);
    const double gain = std::pow(growth, variable.kind == Kind::noise ? 0.5 : 0.25);
    for (Index u = 0; u < size(); ++u) {
      climb.curvature[v * size() + u] *= gain;
      climb.curvature[u * size() + v] *= gain;
    }
  }
}

}  // namespace analogon::gp
