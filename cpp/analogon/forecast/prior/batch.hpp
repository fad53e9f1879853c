// Targets of one or more origins on their way through the prior's network, and back.
//
// The network's outputs for a target are a weight for each candidate, a shift, a log scale, a log
// gap between each pair of knots, a tilt of the mean, and the log odds of a loading and a fading:
//
//   median = sum of weight x candidate / 4 + shift x scale / 4
//   knot k + 1 - knot k = scale x exp(gap k / 2) x the gap of a logistic distribution
//   mean = the knots' integral + tilt x their mean distance from the median / 4
//
// So it never has to reproduce a level, and quantiles cannot cross. The loss is the pinball loss of
// the knots, and the squared error of the mean for the tilt alone. A target's weight depends on the
// forecast and never on the outcome, so both stay proper scores. The dependence is fitted by least
// squares to the products of normal scores.
#pragma once

#include "analogon/forecast/prior/distribution.hpp"
#include "analogon/forecast/prior/origin.hpp"
#include "analogon/learn/network.hpp"

namespace analogon::prior {

const Network& network();

class Batch {
 public:
  void clear();
  void add(const Situation& situation, std::span<const Target> targets, Aids aids = {},
           std::vector<Index>* precedents = nullptr);

  Index size() const { return std::ssize(frames_); }  // in targets
  const Origin& origin() const { return origin_; }    // the last one added
  const Network::Pass& pass() const { return pass_; }
  const Singles& candidates() const { return candidates_; }
  const Frame& frame(Index target) const { return frames_[target]; }

  // After a first pass, one from a later layer on changes only those.
  void forward(const Network::Parameters& parameters, Index first = 0) {
    network().forward(parameters, pass_, first);
  }
  Distribution forecast(Index target) const;  // after forward

  // What the days of the month and year add to the median, in the outcome's units.
  double calendar_effect(Index target) const;
  // How far the calendar's precedents leave the median open; infinite unless its date stands out.
  double calendar_doubt(Index target) const;
  // Where the series' law allows the network's `forecast` to be, in the outcome's units.
  Law::Leeway leeway(Index target, const Distribution& forecast) const;
  // What some of `candidates` add to the median, under the weights of `target`, in its unit.
  double weighed(Index target, const float* candidates, Index first = 0,
                 Index count = kCandidates) const;

  // After forward, adds the gradient of the loss in the parameters from the layer `first` on. An
  // outcome of NaN counts for nothing. Writes each target's pinball loss in its unit, or NaN.
  void backward(const Network::Parameters& parameters, Values outcomes, Index first,
                float* gradient, std::span<double> losses = {});

 private:
  struct Reading;

  Reading read(Index target) const;
  double output_slopes(Index target, double outcome, float* slopes);
  void dependence_slopes(Index begin, Index end);

  Origin origin_;
  Network::Pass pass_;
  Singles candidates_;
  Singles slopes_;
  std::vector<Frame> frames_;
  std::vector<double> log_steps_;  // by target
  std::vector<double> scores_;     // normal scores of their outcomes
};

}  // namespace analogon::prior
