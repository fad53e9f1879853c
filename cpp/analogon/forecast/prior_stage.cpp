#include "analogon/forecast/prior_stage.hpp"

#include <numeric>

#include "analogon/support/random.hpp"
#include "analogon/time/season_search.hpp"

namespace analogon {

void PriorStage::learn(const Sources& sources, const Timeline& timeline,
                       const OnlineExperts& online, Values near) {
  const ForecastSettings& settings = sources.settings;
  const History& given = sources.given;
  constexpr Index kLongSeries = 8192;  // rows, after which there is little left to learn
  const Index rows = given.end();
  knowledge_.near.append(near);

  bool reseasoned = rows - 1 == given.first() || online.swapped() == rows;
  if (timeline.end() == rows && timeline.calendar().dates() &&
      !knowledge_.almanac.latest().foresaw(timeline)) {
    Almanac almanac(timeline, rows - prior::kLongestContext);
    if (almanac != knowledge_.almanac.latest()) {
      knowledge_.almanac.set(rows, std::move(almanac));
      reseasoned = true;
    }
  }
  if (reseasoned) follow_seasons(settings, online, rows);
  if (online.live().effects_changed() || online.swapped() == rows)
    knowledge_.effects.set(rows, online.live().effects());

  // Intervals for a few steps have few others to pool their errors with, so they need more reviews.
  const bool dense =
      !settings.quantiles.empty() && settings.horizon <= ForecastSettings::kNearSteps;
  const Index stride = (rows < kLongSeries ? kLongestStride / 4 : kLongestStride) / (dense ? 4 : 1);
  if (rows > Ensemble::kOpening && rows % stride == 0) review(sources, stride);
  knowledge_.forget_before(oldest_origin(settings, rows));
}

// Those given, or else the calendar's, and then any that the search has found besides.
void PriorStage::follow_seasons(const ForecastSettings& settings, const OnlineExperts& online,
                                Index rows) {
  std::vector<double> periods = settings.seasons;
  const Frequency& frequency = knowledge_.almanac.latest().frequency();
  if (settings.calendar_seasons) periods = frequency.cycles();
  for (const Index found : online.seasons()) {
    if (!has_season(periods, static_cast<double>(found)))
      add_season(periods, exact_period(online.searched_rows(), found));
  }
  if (periods != knowledge_.seasons.latest().periods)
    knowledge_.seasons.set(rows, {std::move(periods)});
}

void PriorStage::review(const Sources& sources, Index stride) {
  const ForecastSettings& settings = sources.settings;
  const History& given = sources.given;
  constexpr Index kSampled = 8;  // steps of a far review
  const Index rows = given.end();
  Random random(rows);
  const Index near_steps = knowledge_.near.columns();
  const Index span = rows / stride % 2 == 0 ? near_steps : std::min(settings.horizon, rows / 2);
  std::vector<Index> steps(span > near_steps ? kSampled : span);
  std::iota(steps.begin(), steps.end(), 1);
  for (Index i = 0; span > near_steps && i < kSampled; ++i) {
    const Index begin = i * span / kSampled, end = (i + 1) * span / kSampled;
    steps[i] = 1 + begin + random.below(end - begin);
  }
  // An irregular origin cannot keep to one phase of a season.
  const Index origin = rows - span - random.below(stride);

  Outlook outlook(sources, origin);
  const std::span<const Outlook::Step> forecasts = outlook.rehearse(steps);
  prior::Batch& batch = outlook.batch();
  if (batch.size() == 0) return;
  Mixture mixture = knowledge_.mixture.latest();
  std::vector<double> outcomes(batch.size(), kMissing);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Outlook::Step& made = forecasts[i];
    const double outcome = outcomes[i] = given.at(0, origin + steps[i] - 1);
    if (std::isnan(outcome)) continue;
    if (!std::isnan(made.disagreement))
      mixture.learn_shares(steps[i], outlook.start_share(steps[i]), made.prior, made.disagreement,
                           outcome);
    mixture.learn_spread(steps[i], made.circumstances, made.forecast, outcome);
    mixture.learn_rate(made.prior, outcome);
  }
  knowledge_.mixture.set(rows, mixture);

  if (!settings.prior().adapt || rows < 2 * Ensemble::kOpening) return;
  learner_.learn(batch, outcomes);
  // The learnt layers are seldom released to the forecasts, since each version is kept for as long
  // as a forecast from its time may be asked for.
  if (rows < next_release_) return;
  if (next_release_ > 0) knowledge_.layers.set(rows, learner_.released());
  next_release_ = rows + std::max({rows - oldest_origin(settings, rows), Index{128},
                                   std::min<Index>(rows / 16, 4096)});
}

void PriorStage::serialize(const Archive& archive, const ForecastSettings& settings, Index rows) {
  knowledge_.serialize(archive, std::ssize(settings.past_only), rows);
  learner_.serialize(archive.scope("learner"));
  archive.value("next_release", next_release_, 0, 2 * kMostSteps);
}

}  // namespace analogon
