// Exponential smoothing with no parameter to fit: a grid of smoothers runs side by side.
//
//   expected = level + damping trend
//   error = y - (expected + season), or y - expected (1 + season)
//   level = expected + alpha error
//   trend = damping trend + alpha beta error
//   season += gamma (1 - alpha) error, for each season, at this row's phase
//
// A forecast adds the last error times its autocorrelation (Taylor's adjustment). Smoothers are
// averaged by their past losses at the same horizon, with a long and with a short memory, and by
// their one-step losses, which are known soonest. The group's averages become the baseline.
#pragma once

#include "analogon/forecast/experts/experts.hpp"
#include "analogon/simd/smoothing_loops.hpp"

namespace analogon {

class Smoothing final : public Experts {
 public:
  explicit Smoothing(const Past& past);

  Index size() const override { return 3; }
  std::string name(Index expert) const override;
  double prior(Index expert) const override { return expert < 2 ? 6 : 12; }
  Index reach(const Past& past) const override;
  void learn(const Past& past, const StepContext& step) override;
  void forecast(const Past& past, StepContext& step) override;
  void serialize(const Archive& archive, const Past& past, Index known) override;

 private:
  struct HorizonState {
    Ring issued;  // every smoother's forecast, by target row
    std::vector<double> long_losses;
    std::vector<double> short_losses;
    double scored = 0;
  };

  simd::Smoothers bank();
  void aim(const Past& past, Index row);  // points phases_ at a row's seasonal indexes
  void observe(const Past& past, const StepContext& step);
  void seed_season(const Past& past);
  void restart_strays(const Past& past);
  void score(const Past& past, const StepContext& step);

  bool seasonal_;
  std::vector<double> alpha_, beta_, damping_, is_ratio_;
  std::vector<double> first_gamma_, other_gamma_;  // for the shortest season, and for the others
  Index count_ = 0;

  std::vector<double> state_;                 // the five arrays of simd::Smoothers
  std::vector<std::vector<double>> indexes_;  // per season: phases x smoothers
  std::vector<HorizonState> horizons_;
  Index missed_ = 0;  // rows without an outcome before the newest

  std::vector<simd::SeasonPhase> phases_;
  std::vector<double> path_;
};

}  // namespace analogon
