// Lower and upper values over a set of posteriors.
//
// At one point, the priors that share a function h have their (mean, variance) on a straight
// segment, as M runs from 0 (u = 0) to infinity (u = 1). So each query is written once, for a list
// of segments: every kind of prior set, and a set of kernels, only makes that list.
#pragma once

#include <algorithm>
#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon::gp {

struct Range {
  double lower = kInfinity;
  double upper = -kInfinity;

  void include(double value) {
    lower = std::min(lower, value);
    upper = std::max(upper, value);
  }
  double middle() const { return lower + (upper - lower) / 2; }
  // How far along it a value is, from 0 to 1. Every value is at the middle of a single point.
  double share(double value) const {
    return upper > lower ? (value - lower) / (upper - lower) : 0.5;
  }
};

struct Segment {
  double mean = 0;
  double mean_rise = 0;
  double variance = 0;
  double variance_rise = 0;

  double mean_at(double u) const { return mean + u * mean_rise; }
  double variance_at(double u) const { return variance + u * variance_rise; }
};

// The unknown multiple of h, in a prior set with strength c that is measured in units of `scale`.
struct Ignorance {
  double information;  // S = h' K^-1 h
  double c;
  double scale;

  // What it adds to the base process at a point. Under a flat prior it would add the mean
  // origin + excess and the variance `spread`; `pull` is the residual r of h there, with h's sign.
  Segment segment(double origin, double excess, double spread, double pull) const {
    const double prior = c / square(scale);
    const double kept = information / (information + prior);
    const double given = prior / (information + prior);
    return {origin + kept * excess, given * excess + pull * c / (scale * information),
            kept * spread, given * spread};
  }
};

// Whether a query is about f or about a new observation, and then with what noise.
struct Target {
  bool observation = false;
  Values noise{};  // one variance, or one for each point; empty for the model's own
};

class Posterior {
 public:
  // What is known of a point beside its segments.
  struct Place {
    double noise_factor = 1;
    double subject_variance = 0;  // of a new subject's deviation
    Bounds bounds;                // that the outcome cannot pass
  };

  // Each point has a segment for every entry of `noises`, which holds that segment's model's noise.
  Posterior(Index points, std::vector<double> noises)
      : noises_(std::move(noises)), segments_(points * noises_.size()) {}
  // A posterior as plain numbers, and back.
  std::vector<double> numbers() const;
  explicit Posterior(Values numbers);

  Index size() const { return std::ssize(segments_) / std::ssize(noises_); }
  Segment* at(Index point) { return &segments_[point * noises_.size()]; }
  void set_places(std::vector<Place> places) { places_ = std::move(places); }  // one, or one each

  std::vector<Range> mean() const;
  std::vector<Range> variance(Target target = {}) const;
  // The least interval that holds every member's central interval.
  std::vector<Range> interval(double level, Target target = {}) const;
  std::vector<Range> within(double z, Target target = {}) const;  // that, for z deviations
  // Give one threshold, or one for each point.
  std::vector<Range> probability_above(Values thresholds, Target target = {}) const;

 private:
  template <class Query>
  std::vector<Range> envelope(Target target, const Query& query) const;

  std::vector<Range> clipped(std::vector<Range> ranges) const;
  const Place& place(Index point) const { return places_[places_.size() == 1 ? 0 : point]; }

  std::vector<double> noises_;
  std::vector<Segment> segments_;
  std::vector<Place> places_ = std::vector<Place>(1);
};

}  // namespace analogon::gp
