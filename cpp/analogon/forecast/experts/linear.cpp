#include "analogon/forecast/experts/linear.hpp"

#include "analogon/forecast/experts/registry.hpp"

namespace analogon {

namespace {

// Penalties, in rows.
constexpr double kPerLag = 0.04;
constexpr double kOnLevels = 1;
constexpr double kOnSeasons = 0.3;

}  // namespace

void Linear::prepare(const Past& past) {
  const Values recent = past.recent(8 * lags_ + 2, padded_);
  const double* last = &recent.back();
  changes_.resize(lags_);
  for (Index lag = 0; lag < lags_; ++lag) changes_[lag] = last[-lag] - last[-lag - 1];
  means_.clear();
  for (Index lag = lags_ + 1, width = 2; lag < 5 * lags_; lag += width, width += width / 2) {
    means_.push_back(mean_from({last - lag - width + 1, last - lag + 1}, *last));
  }
}

double Linear::describe(const Past& past, const StepContext& step, Index ahead,
                        FeatureWriter& features) const {
  const Index latest = past.now() - 1;
  const Index target = latest + ahead;
  const double last = past.filled(latest);

  features.add(step.deviations[ahead - 1], kOnLevels);  // a drift, in the units of the rest
  features.add(last - past.mean, kOnLevels);
  Index added = 0;
  for (const auto& [lags, name] :
       {std::pair<Index, const char*>{2, "2 lags"}, {6, "6 lags"}, {lags_, "all lags"}}) {
    const Index count = std::min(lags, lags_) - added;
    features.add(Values(changes_).subspan(added, count), kPerLag * (added + 1), kPerLag);
    features.close_model(name);
    added += count;
  }

  // The same move one and two cycles ago, and how the present differs from its start then.
  for (const Index season : past.seasons) {
    const double p = kOnSeasons;
    const Index back = Past::cycles_back(season, ahead);
    for (const Index lag : {back, back + season}) {
      features.add(past.filled(target - lag) - past.filled(latest - lag), lag == back ? p / 3 : p);
      features.add(last - past.filled(latest - lag), lag == back ? p / 3 : p);
      features.add(past.change(latest - lag), p);
    }
    features.add(past.change(latest - back - 1), p);
    features.add(back > ahead ? past.change(target - back + 1) : 0, 3 * p);
  }
  features.close_model("seasonal lags");

  features.add(means_, kOnLevels, 0);
  features.close_model("long means");
  return last;
}

extern constexpr Family kLinearFamily{
    .name = "Linear",
    .rank = 1,
    .windows = {1, 256, true},
    .footprint = [](const Family::Sizes& sizes) -> Family::Footprint {
      return {.waiting = sizes.windows * (sizes.longest_window + 80),
              .per_step = sizes.windows * square(sizes.longest_window + 60)};
    },
    .add =
        [](const GridSettings& grid, const Past& past, Index /*ahead*/, Groups& groups) {
          for (const Index lags : grid.windows)
            groups.push_back(std::make_unique<Linear>(past, lags, grid.forgetting));
        }};

}  // namespace analogon
