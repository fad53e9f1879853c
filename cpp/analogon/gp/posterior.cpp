#include "analogon/gp/posterior.hpp"

#include <cmath>
#include <numbers>

#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// The z with P(|Z| < z) = level. Newton's steps on the concave log of the tail fall to the root.
double half_width(double level) {
  double z = 9;
  for (int step = 0; step < 12; ++step) {
    const double tail = normal_cdf(-z);
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    z += std::log(2 * tail / (1 - level)) * tail / density;
  }
  return z;
}

// Visits both ends of a segment, and a stationary point if that lies between them. A segment along
// which the mean or the variance stands still has none: then `inner` is infinite or NaN.
template <class Visit>
void for_extremes(double inner, const Visit& visit) {
  visit(0.0);
  visit(1.0);
  if (inner > 0 && inner < 1) visit(inner);
}

double one_or_each(Values values, Index point) { return values[values.size() == 1 ? 0 : point]; }

}  // namespace

std::vector<double> Posterior::numbers() const {
  std::vector<double> result{static_cast<double>(noises_.size()),
                             static_cast<double>(places_.size())};
  result.insert(result.end(), noises_.begin(), noises_.end());
  for (const auto& [factor, variance, bounds] : places_) {
    result.insert(result.end(), {factor, variance, bounds.low, bounds.high});
  }
  for (const Segment& s : segments_) {
    result.insert(result.end(), {s.mean, s.mean_rise, s.variance, s.variance_rise});
  }
  return result;
}

Posterior::Posterior(Values numbers) {
  require(numbers.size() >= 2 && numbers[0] >= 1 && numbers[1] >= 0 &&
              2 + numbers[0] + 4 * numbers[1] <= static_cast<double>(numbers.size()),
          "these are not the numbers of a posterior");
  const double* next = numbers.data() + 2 + static_cast<Index>(numbers[0]);
  noises_.assign(numbers.data() + 2, next);
  places_.resize(static_cast<Index>(numbers[1]));
  for (Place& one : places_) {
    one = {next[0], next[1], {next[2], next[3]}};
    next += 4;
  }
  for (; numbers.data() + numbers.size() - next >= 4; next += 4) {
    segments_.push_back({next[0], next[1], next[2], next[3]});
  }
  require(places_.size() == 1 || std::ssize(places_) == size(),
          "these are not the numbers of a posterior");
}

std::vector<Range> Posterior::clipped(std::vector<Range> ranges) const {
  for (Index point = 0; point < std::ssize(ranges); ++point) {
    const Bounds& bounds = place(point).bounds;
    ranges[point] = {bounds.clip(ranges[point].lower), bounds.clip(ranges[point].upper)};
  }
  return ranges;
}

template <class Query>
std::vector<Range> Posterior::envelope(Target target, const Query& query) const {
  require(target.noise.size() <= 1 || std::ssize(target.noise) == size(), About{"noise"}, "has ",
          target.noise.size(), " values for ", size(), " rows; give one, or one for each row");
  std::vector<Range> ranges(size());
  const Segment* next = segments_.data();
  for (Index point = 0; point < std::ssize(ranges); ++point) {
    for (const double own_noise : noises_) {
      Segment segment = *next++;
      if (target.observation) {
        segment.variance += place(point).subject_variance +
                            (target.noise.empty() ? own_noise * place(point).noise_factor
                                                  : one_or_each(target.noise, point));
      }
      query(point, segment, ranges[point]);
    }
  }
  return ranges;
}

std::vector<Range> Posterior::mean() const {
  return clipped(envelope({}, [](Index, const Segment& s, Range& range) {
    range.include(s.mean_at(0));
    range.include(s.mean_at(1));
  }));
}

std::vector<Range> Posterior::variance(Target target) const {
  return envelope(target, [](Index, const Segment& s, Range& range) {
    range.include(s.variance_at(0));
    range.include(s.variance_at(1));
  });
}

std::vector<Range> Posterior::interval(double level, Target target) const {
  require(level > 0 && level < 1, About{"level"}, "is ", level,
          "; give a share between 0 and 1, such as 0.95");
  return within(half_width(level), target);
}

std::vector<Range> Posterior::within(double z, Target target) const {
  return clipped(envelope(target, [z](Index, const Segment& s, Range& range) {
    const double inner =
        (square(z * s.variance_rise / (2 * s.mean_rise)) - s.variance) / s.variance_rise;
    for_extremes(inner, [&](double u) {
      const double reach = z * std::sqrt(s.variance_at(u));
      range.include(s.mean_at(u) - reach);
      range.include(s.mean_at(u) + reach);
    });
  }));
}

std::vector<Range> Posterior::probability_above(Values thresholds, Target target) const {
  require(thresholds.size() == 1 || std::ssize(thresholds) == size(), About{"threshold"}, "has ",
          thresholds.size(), " values for ", size(), " rows; give one, or one for each row");
  std::vector<Range> scores = envelope(target, [&](Index point, const Segment& s, Range& range) {
    const double threshold = one_or_each(thresholds, point), margin = s.mean - threshold;
    if (threshold < place(point).bounds.low) return range.include(kInfinity);
    if (threshold >= place(point).bounds.high) return range.include(-kInfinity);
    for_extremes(margin / s.mean_rise - 2 * s.variance / s.variance_rise, [&](double u) {
      const double above = margin + u * s.mean_rise, variance = s.variance_at(u);
      const double certain = above > 0 ? kInfinity : -kInfinity;
      range.include(variance > 0 ? above / std::sqrt(variance) : certain);
    });
  });
  for (Range& range : scores) range = {normal_cdf(range.lower), normal_cdf(range.upper)};
  return scores;
}

}  // namespace analogon::gp
