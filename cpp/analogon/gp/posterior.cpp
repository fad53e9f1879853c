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

template <class Query>
std::vector<Range> Posterior::envelope(Target target, const Query& query) const {
  require(target.noise.size() <= 1 || std::ssize(target.noise) == size(), "noise has ",
          target.noise.size(), " values for ", size(), " rows; give one, or one for each row");
  std::vector<Range> ranges(size());
  const Segment* next = segments_.data();
  for (Index point = 0; point < std::ssize(ranges); ++point) {
    for (const double own_noise : noises_) {
      Segment segment = *next++;
      if (target.observation) {
        segment.variance += target.noise.empty() ? own_noise : one_or_each(target.noise, point);
      }
      query(point, segment, ranges[point]);
    }
  }
  return ranges;
}

std::vector<Range> Posterior::mean() const {
  return envelope({}, [](Index, const Segment& s, Range& range) {
    range.include(s.mean_at(0));
    range.include(s.mean_at(1));
  });
}

std::vector<Range> Posterior::variance(Target target) const {
  return envelope(target, [](Index, const Segment& s, Range& range) {
    range.include(s.variance_at(0));
    range.include(s.variance_at(1));
  });
}

std::vector<Range> Posterior::interval(double level, Target target) const {
  require(level > 0 && level < 1, "level is ", level,
          "; give a share between 0 and 1, such as 0.95");
  const double z = half_width(level);
  return envelope(target, [z](Index, const Segment& s, Range& range) {
    const double inner =
        (square(z * s.variance_rise / (2 * s.mean_rise)) - s.variance) / s.variance_rise;
    for_extremes(inner, [&](double u) {
      const double reach = z * std::sqrt(s.variance_at(u));
      range.include(s.mean_at(u) - reach);
      range.include(s.mean_at(u) + reach);
    });
  });
}

std::vector<Range> Posterior::probability_above(Values thresholds, Target target) const {
  require(thresholds.size() == 1 || std::ssize(thresholds) == size(), "threshold has ",
          thresholds.size(), " values for ", size(), " rows; give one, or one for each row");
  std::vector<Range> scores = envelope(target, [&](Index point, const Segment& s, Range& range) {
    const double margin = s.mean - one_or_each(thresholds, point);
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
