#include "analogon/forecast/experts/correction.hpp"

#include <numbers>

#include "analogon/forecast/experts/registry.hpp"

namespace analogon {
namespace {

constexpr Index kCyclesAveraged = 6;
constexpr Index kWidestAverage = 64;
constexpr double kPenalty = 4;  // in rows

Index longest_season(const Past& past) { return past.seasons.empty() ? 0 : past.seasons.back(); }

// A sine and a cosine of the given phase, in turns.
void add_wave(FeatureWriter& features, double turns, double size) {
  features.add(size * std::sin(2 * std::numbers::pi * turns), 2 * kPenalty);
  features.add(size * std::cos(2 * std::numbers::pi * turns), 2 * kPenalty);
}

}  // namespace

Correction::Correction(const Past& past, double forgetting)
    : errors_(2 * longest_season(past) + 2 * past.horizon + 4, past.horizon) {
  lay_out(past, forgetting);
}

Index Correction::reach(const Past& past) const {
  return kCyclesAveraged * longest_season(past) + past.horizon + kWidestAverage;
}

void Correction::prepare(const Past& past) {
  const Index latest = past.now() - 1;
  const auto above_mean = [&](Index rows) {
    return past.filled(latest) - past.mean_of(std::max(past.start, past.now() - rows), past.now());
  };
  latest_ = {errors_.at(past, latest, 1), past.change(latest)};
  earlier_ = {
      errors_.at(past, latest - 1, 1), past.change(latest - 1), errors_.at(past, latest - 2, 1),
      past.change(latest - 2),         above_mean(8),           above_mean(kWidestAverage)};
}

double Correction::describe(const Past& past, const StepContext& step, Index ahead,
                            FeatureWriter& features) const {
  const Index latest = past.now() - 1;
  const double last = past.filled(latest);
  const double baseline = step.baseline[ahead - 1];
  const double deviation = step.deviations[ahead - 1];

  features.add(baseline - last, kPenalty);
  features.add(latest_, kPenalty, 0);
  features.add(deviation, 2 * kPenalty);
  features.close_model("last error");

  features.add(earlier_, 2 * kPenalty, 0);
  for (const Index season : past.seasons) describe_season(past, step, ahead, season, features);
  features.close_model("recent and seasonal errors");

  // Monthly totals follow the count of each weekday, which repeats 0.348 times a month.
  const auto target = static_cast<double>(latest + ahead - past.start);
  for (const Index season : past.seasons) {
    if (season == 12) add_wave(features, target * (365.25 / 12 / 7 - 4), deviation);
  }
  features.close_model("calendar");
  return baseline;
}

void Correction::describe_season(const Past& past, const StepContext& step, Index ahead,
                                 Index season, FeatureWriter& features) const {
  const Index latest = past.now() - 1;
  const Index back = Past::cycles_back(season, ahead);
  const Index then = latest + ahead - back;  // the target's last known counterpart
  const double baseline = step.baseline[ahead - 1];
  const double expected_move = baseline - past.filled(latest);
  const auto known = [&](double value) { return latest - back > past.start ? value : 0; };

  features.add(errors_.at(past, then, ahead), 2 * kPenalty);
  features.add(errors_.at(past, then - season, ahead), 2 * kPenalty);
  features.add(errors_.at(past, then + 1, ahead), 2 * kPenalty);
  features.add(errors_.at(past, then - 1, ahead), 2 * kPenalty);
  features.add(known(past.filled(then) - past.filled(latest - back) - expected_move), 2 * kPenalty);
  features.add(known(past.filled(then) - baseline), 2 * kPenalty);
  features.add(past.change(latest - back), 2 * kPenalty);

  // Seasonal means at this phase: of the change from origin to target, and of the latest change.
  double moves = 0;
  double changes = 0;
  double cycles = 0;
  for (Index row = latest - back; cycles < kCyclesAveraged && row > past.start; row -= season) {
    moves += past.filled(row + ahead) - past.filled(row);
    changes += past.change(row);
    ++cycles;
  }
  cycles = std::max(cycles, 1.0);
  features.add(known(moves / cycles - expected_move), kPenalty);
  features.add(known(changes / cycles - past.change(latest)), kPenalty);
}

void Correction::forecast(const Past& past, StepContext& step) {
  errors_.record(past, step);
  RegressionExperts::forecast(past, step);
  for (Index h = 0; h < past.steps; ++h) {
    for (const double forecast : std::span(step.slots[h], size())) {
      if (std::isfinite(forecast)) step.baseline[h] = forecast;
    }
  }
}

void Correction::serialize(const Archive& archive, const Past& past, Index known) {
  RegressionExperts::serialize(archive, past, known);
  errors_.serialize(archive.scope("baseline"));
}

extern constexpr Family kCorrectionFamily{
    .name = "Correction",
    .rank = 2,
    .footprint = [](const Family::Sizes& sizes) -> Family::Footprint {
      return {.waiting = 80, .per_step = 3600 + 2 * sizes.longest_season};
    },
    .add =
        [](const GridSettings& grid, const Past& past, Index /*ahead*/, Groups& groups) {
          groups.push_back(std::make_unique<Correction>(past, grid.forgetting));
        }};

}  // namespace analogon
