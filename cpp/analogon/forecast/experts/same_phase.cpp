#include "analogon/forecast/experts/same_phase.hpp"

#include "analogon/forecast/experts/registry.hpp"

namespace analogon {
namespace {

constexpr Index kMostCycles = 200;
// While there are few cycles, nearby phases make up the number.
constexpr Index kCandidates = 150;
// In neighbours. The baseline's errors are mostly noise, so their fit is strongly shrunk.
constexpr double kSlopeRidge = 30;
constexpr double kShrinkage = 3;
constexpr double kScatterWeight = 2;
constexpr Index kLongestMean = 48;

Index span_of(Index season) {
  return std::min(kMostCycles * season, std::max<Index>(16384, 4 * season));
}

}  // namespace

SamePhase::SamePhase(const Past& past, const GridSettings& grid)
    : season_(past.seasons.empty() ? 0 : past.seasons[0]),
      span_(span_of(season_)),
      errors_(span_ + 2, past.horizon),
      descriptions_(span_ + 1, LocalFit::kRegressors),
      fit_(grid.levels, kSlopeRidge, kShrinkage) {}

Index SamePhase::reach(const Past& past) const {
  return season_ == 0 ? 0 : past.seasons.back() + kLongestMean;
}

// Weighted so that their squared differences add up to a distance.
LocalFit::Regressors SamePhase::describe(const Past& past, Index row) const {
  const double last = past.filled(row - 1);
  const double mean = past.mean_of(row - std::min(season_, kLongestMean), row);
  return {past.change(row - 1),
          0.7 * past.change(row - 2),
          0.5 * (last - mean),
          0.4 * (last - past.filled(row - 1 - season_)),
          0.7 * past.change(row - past.seasons.back()),
          errors_.at(past, row - 1, 1),
          0.2 * (last - past.first)};
}

void SamePhase::match(const Past& past) {
  const auto description = [&](Index row) {
    LocalFit::Regressors regressors;
    std::ranges::copy(descriptions_[row], regressors.begin());
    return regressors;
  };
  rows_.clear();
  distances_.clear();
  const Index now = past.now();
  if (!descriptions_.holds(now)) return;
  const LocalFit::Regressors present = description(now);

  const Index oldest = std::max({now - span_, past.start + 3, past.schedule.oldest(now)});
  const Index cycles = std::max<Index>(now - oldest, 0) / season_ + 1;
  const Index spread = std::min((season_ - 1) / 2, kCandidates / (2 * cycles));
  for (Index centre = now; centre + spread >= oldest; centre -= season_) {
    const Index end = std::min(centre + spread + 1, now);
    for (Index row = std::max(centre - spread, oldest); row < end; ++row) {
      const Values then = descriptions_[row];
      if (then.empty() || !past.observed(row)) continue;
      // In the distance, a phase that is one row off counts as one typical error.
      double distance = square(deviation_ * static_cast<double>(row - centre));
      for (Index j = 0; j < LocalFit::kRegressors; ++j) distance += square(then[j] - present[j]);
      rows_.push_back(row);
      distances_.push_back(distance);
    }
  }
  fit_.select(distances_, [&](Index position) { return rows_[position]; });
  fit_.fit(present, description);
}

void SamePhase::forecast(const Past& past, StepContext& step) {
  if (season_ == 0) return;
  errors_.record(past, step);
  std::ranges::copy(describe(past, past.now()), descriptions_.push(past.now()).begin());
  deviation_ = step.deviations[0];
  if (!past.searching) return step.sleep(size());
  match(past);
  const auto write_errors = [&](Index row, double* errors) { errors_.after(past, row, errors); };
  fit_.forecast(step.baseline, write_errors, step.slots);
  if (step.wants_scatter) fit_.add_scatter(kScatterWeight, step.scatter);
}

Precedents SamePhase::precedents(const Past& past, const Target& /*target*/, Index expert) {
  match(past);
  return {std::min(season_, kLongestMean), fit_.matches(expert)};
}

void SamePhase::serialize(const Archive& archive, const Past& /*past*/, Index /*known*/) {
  errors_.serialize(archive.scope("baseline"));
  descriptions_.serialize(archive.scope("descriptions"));
  finite_size(archive, "deviation", deviation_);
}

extern constexpr Family kSamePhaseFamily{
    .name = "SamePhase",
    .rank = 3,
    .searches = true,
    .levels = {1, 1e9, true},
    .footprint = [](const Family::Sizes& sizes) -> Family::Footprint {
      return {.waiting = 2 * sizes.levels,
              .per_step = 20 * sizes.levels + 4 * sizes.longest_season};
    },
    .add = [](const GridSettings& grid, const Past& past, Index /*ahead*/,
              Groups& groups) { groups.push_back(std::make_unique<SamePhase>(past, grid)); }};

}  // namespace analogon
