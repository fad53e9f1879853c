// The moments whose recent path was most like the present one, and the changes that followed them.
//
// A window of up to 16 rows is compared row by row; a longer one through the means of 15 stretches
// that lengthen with age. Older rows count less. A relative window is compared after removing its
// mean, and its level then counts only a little. A WindowTree finds the neighbours, so the cost of
// a step is bounded. Where a neighbour's continuation is not known yet, the baseline stands in for
// it.
#pragma once

#include "analogon/forecast/experts/local_fit.hpp"
#include "analogon/match/generations.hpp"
#include "analogon/match/window_tree.hpp"

namespace analogon {

class Analogue final : public Experts {
 public:
  explicit Analogue(const GridSettings& grid, Index window);

  Index size() const override { return fit_.experts(); }
  std::string name(Index expert) const override;
  double prior(Index /*expert*/) const override { return 0.3; }
  Index reach(const Past& /*past*/) const override { return window_ + LocalFit::kRegressors; }
  void learn(const Past& past, const StepContext& /*step*/) override { follow(past); }
  void forecast(const Past& past, StepContext& step) override;
  Precedents precedents(const Past& past, const Target& target, Index expert) override;

  void serialize(const Archive& archive, const Past& past, Index known) override;

 private:
  struct Stretch {
    Index nearest_lag;
    Index rows;
    double weight;
  };
  struct Generation {
    WindowTree tree;
    Index key = -1;  // its oldest row, from which items are counted
    Index end = 0;
  };

  static std::vector<Stretch> stretches_of(Index window, bool relative);
  WindowTree::Point embed(const Past& past, Index row) const;
  static void begin(Generation& generation, const Past& past);
  void extend(Generation& generation, const Past& past, Index end) const;
  void follow(const Past& past);
  void match(const Past& past);

  Index window_;
  bool relative_;
  Index leaves_;
  std::vector<Stretch> stretches_;
  Generations<Generation> generations_;  // renewed only when old rows are dropped
  LocalFit fit_;
  std::vector<double> bases_;
};

}  // namespace analogon
