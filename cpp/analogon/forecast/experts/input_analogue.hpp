// The recent rows whose side information was most like the target's: effects of any shape.
//
// Nearness means little in many dimensions, so at most three inputs count: all of them if there are
// no more, and otherwise those that InputEffects found most telling. One set of experts compares
// the target row's inputs alone, and another adds the row before and the series' last value.
#pragma once

#include <optional>

#include "analogon/forecast/experts/input_effects.hpp"
#include "analogon/forecast/experts/local_fit.hpp"
#include "analogon/match/quantizer.hpp"
#include "analogon/match/window_scan.hpp"

namespace analogon {

class InputAnalogue final : public Experts {
 public:
  static constexpr Index kSpan = 2048;  // rows searched

  // `effects` must outlive it.
  explicit InputAnalogue(const InputEffects& effects) : effects_(effects), fit_({16, 64}, 1, 0) {}

  Index size() const override { return kWindows * fit_.experts(); }
  std::string name(Index expert) const override;
  Index reach(const Past& past) const override { return past.horizon + 2; }
  void forecast(const Past& past, StepContext& step) override;
  Precedents precedents(const Past& past, const Target& target, Index expert) override;

 private:
  static constexpr Index kMostInputs = 3;
  static constexpr Index kWindows = 2;

  bool scan(const Past& past, const Target& target);
  void match(const Past& past, const Target& target, Index window);

  const InputEffects& effects_;
  std::vector<Index> inputs_;
  std::optional<WindowScan> scan_;
  Index begin_ = 0;
  ColumnScales scales_;
  LocalFit fit_;
};

}  // namespace analogon
