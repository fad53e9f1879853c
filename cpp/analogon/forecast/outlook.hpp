// The forecast from one origin: the prior's distribution, mixed with the online experts' forecast
// and calibrated.
//
// The experts serve the near steps, and their lead over the prior fades beyond. One row ahead they
// take over the mean as a series grows, so a live loop on a long series seldom runs the network.
// They know nothing of dates, and little of rare events, so at those they give way to the prior.
#pragma once

#include "analogon/forecast/layout.hpp"

namespace analogon {

class Outlook {
 public:
  struct Step {
    prior::Distribution prior;     // the network's own
    prior::Distribution forecast;  // the result
    double disagreement =
        kMissing;  // the experts' forecast less the prior's mean, if they have one
    Mixture::Circumstances circumstances{};
    double share = 0;      // of the experts in the mean
    bool clipped = false;  // whether the mean was clipped; see prior/law.hpp
  };

  // The origin is a number of rows known. What the arguments refer to must outlive the object, and
  // a thread may use only one object at a time.
  Outlook(const Sources& sources, Index origin, Coming coming = {})
      : layout_(sources, origin, coming) {}

  // The forecast of the next row's mean, from the experts alone if they have taken over.
  double next_mean();

  // `steps` ascend. With nothing known, a forecast is 0.
  std::span<const Step> forecast(std::span<const Index> steps) { return forecast(steps, true); }
  // The same for learning, which is about the network and so leaves the law out.
  std::span<const Step> rehearse(std::span<const Index> steps) { return forecast(steps, false); }
  const Step& forecast(Index step) { return forecast(std::array{step})[0]; }

  // These are of the last forecast.
  prior::Batch& batch() const;
  const prior::Situation& situation() const;

  const Layout& layout() const { return layout_; }
  double start_share(Index step) const;

 private:
  struct Workspace;
  static Workspace& workspace();

  std::span<const Step> forecast(std::span<const Index> steps, bool law);
  double handover() const;
  double novelty(Index step, Index target, const prior::Distribution& prior) const;
  bool heeds_prior(Index step) const;
  void mix(Index step, const prior::Law::Leeway& law, double novelty, double last_disagreement,
           Step& out) const;

  Layout layout_;
};

// The two-sided tail probability of `value` at the row after `rows` rows. A slow departure is in
// every next step's range, so the forecasts from two earlier origins are asked too, and the three
// share the probability by Šidák's rule.
double surprise_of(double value, const Sources& sources, Index rows, Coming coming = {});
inline constexpr Index kSurpriseReach = 48;  // rows back

}  // namespace analogon
