// The moments at or near this phase of earlier cycles that looked most like the present, and the
// baseline's errors after them. It finds what a season's average misses: dynamics that differ with
// the time of day, and the days around a holiday. It sleeps when there is no season.
#pragma once

#include "analogon/forecast/experts/baseline_errors.hpp"
#include "analogon/forecast/experts/local_fit.hpp"

namespace analogon {

class SamePhase final : public Experts {
 public:
  SamePhase(const Past& past, const GridSettings& grid);

  Index size() const override { return season_ == 0 ? 0 : fit_.experts(); }
  std::string name(Index expert) const override { return "same phase, " + fit_.name(expert); }
  Index reach(const Past& past) const override;
  void forecast(const Past& past, StepContext& step) override;
  Precedents precedents(const Past& past, const Target& target, Index expert) override;
  void serialize(const Archive& archive, const Past& past, Index known) override;

 private:
  LocalFit::Regressors describe(const Past& past, Index row) const;
  void match(const Past& past);

  Index season_;
  Index span_;  // rows searched
  BaselineErrors errors_;
  Ring descriptions_;  // by row, from the rows before it
  double deviation_ = 0;
  LocalFit fit_;
  std::vector<Index> rows_;
  std::vector<double> distances_;
};

}  // namespace analogon
