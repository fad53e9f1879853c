#include "analogon/gp/error_model.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "analogon/gp/survey.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

bool all_within(Values values, double most) {
  return std::ranges::all_of(values, [most](double value) { return std::abs(value) <= most; });
}

bool is_sound(const VarianceProfile& profile, Index inputs) {
  return profile.input >= 0 && profile.input < inputs && profile.knots.size() != 1 &&
         profile.knots.size() == profile.logs.size() && all_within(profile.knots, 1e100) &&
         all_within(profile.logs, 100) &&
         std::ranges::adjacent_find(profile.knots, std::greater_equal{}) == profile.knots.end();
}

}  // namespace

VarianceProfile VarianceProfile::along(Table x, Index input, Index count) {
  const std::vector<double> levels = distinct_values(x, input);
  count = std::min<Index>(count, std::ssize(levels));
  VarianceProfile profile{input, {}, {}};
  for (Index k = 0; count > 1 && k < count; ++k) {
    profile.knots.push_back(levels[k * (std::ssize(levels) - 1) / (count - 1)]);
  }
  profile.logs.resize(profile.knots.size());
  return profile;
}

std::pair<Index, double> VarianceProfile::locate(Values x) const {
  const Index left =
      std::upper_bound(knots.begin() + 1, knots.end() - 1, x[input]) - knots.begin() - 1;
  return {left, std::clamp((x[input] - knots[left]) / (knots[left + 1] - knots[left]), 0.0, 1.0)};
}

double VarianceProfile::log_at(Values x) const {
  if (knots.empty()) return 0;
  const auto [left, share] = locate(x);
  return logs[left] + share * (logs[left + 1] - logs[left]);
}

void VarianceProfile::add_slope(Values x, double slope, double* slopes) const {
  if (knots.empty()) return;
  const auto [left, share] = locate(x);
  slopes[left] += (1 - share) * slope;
  slopes[left + 1] += share * slope;
}

double Deviations::log_frequency(Index column) const {
  return std::log(1 + static_cast<double>((column - lines()) % cosines()) / 2);
}

// The cosine of frequency 1 is left out: it is nearly the slope.
void Deviations::write_shapes(Values x, double* out) const {
  out[0] = 1;
  for (Index j = 0; j < std::ssize(sides); ++j) {
    const double share = sides[j].share(x[j]);
    out[1 + j] = 2 * share - 1;
    const double first = std::cos(std::numbers::pi * std::clamp(share, 0.0, 1.0));
    double before = 1, last = first;
    for (Index k = 0; k < cosines(); ++k) {
      before = std::exchange(last, 2 * first * last - before);
      out[lines() + j * cosines() + k] = last;
    }
  }
}

std::vector<double> Deviations::mixing() const {
  const Index count = columns();
  std::vector<double> result(count * count);
  for (Index j = 0; j < count; ++j) {
    if (j < lines()) {
      std::copy_n(&factor[j * lines()], lines(), &result[j * count]);
    } else {
      result[j * (count + 1)] = amplitude * std::exp(-decay * log_frequency(j));
    }
  }
  return result;
}

void ErrorModel::check(Index inputs) const {
  const auto sound = [inputs](const VarianceProfile& one) { return is_sound(one, inputs); };
  const auto ordered = [](Range side) {
    return -1e100 <= side.lower && side.lower <= side.upper && side.upper <= 1e100;
  };
  const Index lines = deviations.sides.empty() ? 0 : deviations.lines();
  require(std::ranges::all_of(noise, sound) && sound(deviations.size) && lines <= inputs + 1 &&
              std::ranges::all_of(deviations.sides, ordered) &&
              std::ssize(deviations.factor) == lines * lines &&
              all_within(deviations.factor, 1e110) && std::abs(deviations.amplitude) <= 1e110 &&
              std::abs(deviations.decay) <= 100 && std::abs(persistence) < 1,
          "the model of the errors does not fit the data");
}

double ErrorModel::noise_factor(Values x) const {
  double sum = 0;
  for (const VarianceProfile& profile : noise) sum += profile.log_at(x);
  return std::exp(sum);
}

std::vector<double> ErrorModel::subject_variances(Table x) const {
  const Index count = deviations.columns();
  const std::vector<double> mixing = deviations.mixing();
  std::vector<double> variances(x.rows), shapes(count);
  for (Index i = 0; count > 0 && i < x.rows; ++i) {
    deviations.write_shapes(x.row(i), shapes.data());
    for (Index j = 0; j < count; ++j) {
      variances[i] +=
          square(std::inner_product(shapes.begin(), shapes.end(), &mixing[j * count], 0.0));
    }
    variances[i] *= std::exp(deviations.size.log_at(x.row(i)));
  }
  return variances;
}

}  // namespace analogon::gp
