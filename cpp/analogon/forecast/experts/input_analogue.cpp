#include "analogon/forecast/experts/input_analogue.hpp"

#include <numeric>

namespace analogon {

std::string InputAnalogue::name(Index expert) const {
  return (expert < fit_.experts() ? "like inputs, " : "like inputs and last value, ") +
         fit_.name(expert % fit_.experts());
}

bool InputAnalogue::scan(const Past& past, const Target& target) {
  std::vector<Index> inputs(std::min(past.inputs(), kMostInputs));
  std::iota(inputs.begin(), inputs.end(), 0);
  if (past.inputs() > kMostInputs) inputs = effects_.leading_inputs(kMostInputs);
  if (inputs.empty()) return false;

  if (!scan_ || inputs != inputs_) {
    inputs_ = inputs;
    std::vector<Index> lags(past.history.columns(), Context::kUnused);
    lags[Past::kFilled] = target.ahead;
    for (const Index j : inputs_) lags[Past::input(j)] = past.first_lag(j, target.ahead);
    scan_.emplace(Metric::squared_distance, lags, std::vector<Index>{0, 1}, Past::kObserved);
  }
  const Index known = target.present.row - target.ahead + 1;
  begin_ = std::max({known - kSpan, past.schedule.oldest(known), past.start + target.ahead + 1,
                     past.history.first()});
  scales_.follow(past.history, past.schedule, known);
  scan_->run(past.history, target.present, scales_.centres, scales_.scales, begin_, known);
  return true;
}

void InputAnalogue::match(const Past& past, const Target& target, Index window) {
  const auto regressors_of = [&](Index row) {
    const Present then{row, target.present.ahead};
    const double scale = scales_.scales[Past::kFilled];
    const double base = row == target.present.row ? target.base : target.bases->at(row, 0);
    const double last = past.filled(row - target.ahead);
    LocalFit::Regressors regressors{(base - past.first) * scale, (last - past.first) * scale};
    // The inputs, and for as many as there is room, their values a row earlier.
    const Index count = std::ssize(inputs_);
    for (Index i = 0; i < std::min(2 * count, LocalFit::kRegressors - 2); ++i) {
      const Index j = inputs_[i % count];
      const Tap tap{Past::carried(j), past.first_lag(j, target.ahead) + i / count};
      regressors[2 + i] = then.at(past.history, tap) * scales_.scales[Past::input(j)];
    }
    for (double& value : regressors) value = std::isnan(value) ? 0 : value;
    return regressors;
  };
  // With no input known ahead, the target row's own inputs say nothing.
  const bool blind = scan_->context().width(window) == 0;
  fit_.select(blind ? Values{} : scan_->distances(window), [&](Index i) { return begin_ + i; });
  fit_.fit(regressors_of(target.present.row), regressors_of);
}

// A mean is of the outcomes themselves: the line has the series' own forecast as a regressor.
void InputAnalogue::forecast(const Past& past, StepContext& step) {
  const Target& target = step.target;
  const std::span out(step.slots[0], size());
  std::ranges::fill(out, kMissing);
  if (!past.searching || !scan(past, target)) return;
  for (Index window = 0; window < kWindows; ++window) {
    match(past, target, window);
    const auto write_gap = [&](Index row, double* gap) { *gap = past.filled(row) - target.base; };
    fit_.forecast({&target.base, 1}, write_gap, std::array{&out[window * fit_.experts()]});
  }
}

Precedents InputAnalogue::precedents(const Past& past, const Target& target, Index expert) {
  if (!scan(past, target)) return {};
  match(past, target, expert / fit_.experts());
  return {1, fit_.matches(expert % fit_.experts())};
}

}  // namespace analogon
