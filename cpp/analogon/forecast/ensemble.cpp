#include "analogon/forecast/ensemble.hpp"

namespace analogon {

Ensemble::Ensemble(const ForecastSettings& settings, std::vector<Index> seasons, Index first_row,
                   Index searches_from)
    : guarded_(!settings.published()),
      beside_prior_(settings.has_prior()),
      searches_from_(std::max(searches_from, kOpening)),
      past_{.schedule = Schedule(settings.max_history),
            .seasons = std::move(seasons),
            .past_only = {},
            .horizon = settings.near_steps()},
      levels_(past_.horizon, 2),
      events_(settings.past_only.size()) {
  for (Index j = 0; j < std::ssize(events_); ++j) {
    if (settings.is_category(j)) continue;
    numeric_.push_back(j);
    past_.past_only.push_back(settings.past_only[j]);
  }
  columns_.resize(numeric_.size());
  scored_inputs_.resize(numeric_.size());
  if (settings.has_origin_stage()) origin_.emplace(settings, past_);
  for (Index ahead = 1; ahead <= past_.horizon; ++ahead) {
    if (settings.has(Stage::target) || past_.inputs() > 0)
      targets_.emplace_back(settings, past_, ahead);
    if (!settings.quantiles.empty() && !beside_prior_)
      trackers_.emplace_back(settings.quantiles, ahead);
  }
  const Index scanned = targets_.empty() ? 0 : targets_.back().reach(past_);
  reach_ = std::max(scanned, origin_ ? origin_->reach(past_) : 0) + past_.horizon;
  past_.history = History(past_.columns(), scanned, first_row);
  if (beside_prior_ && std::ranges::count(settings.past_only, false) > 0)
    effects_.emplace(settings, past_.seasons);
  wake();
}

void Ensemble::wake() {
  past_.steps = beside_prior_ && past_.now() < kOpening ? 1 : past_.horizon;
  past_.searching = !beside_prior_ || past_.now() >= searches_from_;
}

void Ensemble::fill_ahead(Table inputs) {
  const Index width = past_.history.columns();
  ahead_.assign(inputs.rows * width, kMissing);
  for (Index j = 0; j < past_.inputs(); ++j) {
    InputColumn column = columns_[j];
    for (Index i = 0; i < inputs.rows && !past_.past_only[j]; ++i) {
      column.take(inputs.row(i)[numeric_[j]], guarded_, &ahead_[i * width + Past::input(j)]);
    }
  }
}

double Ensemble::scored(Values inputs, Index ahead) {
  for (Index j = 0; j < past_.inputs(); ++j) {
    const double value = inputs[numeric_[j]];
    const double before = std::exchange(scored_inputs_[j], value);
    const bool same = before == value || (std::isnan(before) && std::isnan(value));
    if (!same && !past_.past_only[j]) scored_.clear();
  }
  if (std::ssize(scored_) < ahead) fill_ahead({inputs.data(), 1, std::ssize(inputs)});
  const Present present{past_.now(), {ahead_.data(), 1, past_.history.columns()}};
  for (Index h = std::ssize(scored_); h < ahead; ++h) {
    scored_.push_back(targets_[h].score(past_, present, base(past_.now(), h + 1)));
  }
  return scored_[ahead - 1];
}

void Ensemble::forecast(Table inputs, std::span<double> means) {
  fill_ahead(inputs);
  for (Index h = 0; h < inputs.rows; ++h) {
    const Index row = past_.now() + h;
    const double mean =
        h >= past_.steps ? kMissing
        : targets_.empty()
            ? base(row, h + 1)
            : targets_[h].forecast(past_, {row, {ahead_.data(), h + 1, past_.history.columns()}},
                                   base(row, h + 1));
    means[h] = at_level(past_.now(), mean);
  }
}

void Ensemble::quantiles(Index row, Index ahead, double mean, std::span<double> out) const {
  if (out.empty()) return;
  const Values offsets = trackers_[ahead - 1].offsets(row);
  for (std::size_t q = 0; q < out.size(); ++q) {
    out[q] = mean + (offsets.empty() ? 0 : offsets[q]);
  }
}

void Ensemble::append(double outcome, double expected, Values inputs) {
  constexpr Index kLongestMean = 10'000;  // rows
  const bool missing = std::isnan(outcome);
  past_.gap = missing ? past_.gap + 1 : 0;
  if (!missing) {
    if (past_.start < 0) {
      past_.start = past_.now();
      past_.first = past_.low = past_.high = outcome;
    }
    if (past_.unit == 0) past_.unit = std::abs(outcome - past_.first);
    ++observed_;
    past_.mean += (outcome - past_.mean) /
                  static_cast<double>(guarded_ ? std::min(observed_, kLongestMean) : observed_);
    past_.low = guarded_ ? screen_.range().low : std::min(past_.low, outcome);
    past_.high = guarded_ ? screen_.range().high : std::max(past_.high, outcome);
  }
  ahead_.resize(past_.history.columns());
  ahead_[Past::kObserved] = outcome;
  ahead_[Past::kFilled] = !missing || past_.start < 0 ? outcome : expected;
  for (Index j = 0; j < past_.inputs(); ++j)
    columns_[j].take(inputs[numeric_[j]], guarded_, &ahead_[Past::input(j)]);
  if (past_.inputs() > 0) smooth_columns();
  past_.history.append(ahead_);
}

// One linear filter serves the series and every input, so an input's effect on the series is also
// its effect on what the filter fails to forecast. Its gains start at 1 / n, which gives plain
// averages.
void Ensemble::smooth_columns() {
  constexpr double kGain = 0.1;
  const Index row = past_.now();
  const Index season = past_.seasons.empty() ? 0 : past_.seasons[0];
  const Index age = past_.start < 0 ? 0 : past_.age();
  const double level_gain =
      std::max(kGain / std::sqrt(std::max(season / 7.0, 1.0)), 1.0 / (age + 1));
  const Index cycles = season == 0 ? 0 : age / season;
  const double cycle_gain = cycles == 0 ? 0 : std::max(kGain, 1.0 / cycles);
  ahead_[Past::input(past_.inputs())] = ahead_[Past::kObserved];
  ahead_[Past::carried(past_.inputs())] = ahead_[Past::kFilled] - past_.first;
  for (Index j = 0; j <= past_.inputs(); ++j) {
    const double value = ahead_[Past::carried(j)];
    double level = past_.history.at(Past::level(j), row - 1);
    double cycle = past_.history.at(Past::cycle(j), row - season);
    if (std::isnan(level)) level = value;
    if (std::isnan(cycle)) cycle = 0;
    const double error = std::isnan(ahead_[Past::input(j)]) ? 0 : value - level - cycle;
    ahead_[Past::level(j)] = level + level_gain * error;
    ahead_[Past::cycle(j)] = cycle + cycle_gain * (1 - level_gain) * error;
  }
}

// In a gap the origin lies further back than it seems, and errors are taken to grow as a random
// walk's do, until the spread of the whole series is reached.
void Ensemble::issue_quantiles() {
  QuantileTracker::Scale scale;
  for (Index h = 0; h < std::ssize(trackers_); ++h) {
    const double widest = trackers_[h].usual_size() > 0
                              ? (past_.high - past_.low) / (4 * trackers_[h].usual_size())
                              : 1;
    const double widening =
        std::max(1.0, std::min(widest, std::sqrt(1 + static_cast<double>(past_.gap) / (h + 1))));
    scale = trackers_[h].issue(past_.now() + h, origin_ ? origin_->scatter(h + 1) : 0, scale,
                               widening, past_.margin(h + 1));
  }
}

Index Ensemble::first_needed() const {
  return past_.schedule.oldest(std::max<Index>(past_.now() - past_.horizon + 1, 0)) - reach_;
}

double Ensemble::admitted(double outcome, double expected, Values inputs) {
  OutlierScreen::Sightings* event = nullptr;
  for (std::size_t j = 0; j < events_.size() && !std::isnan(outcome); ++j) {
    if (OutlierScreen::Sightings* seen = events_[j].watch(inputs[j]); event == nullptr)
      event = seen;
  }
  const double screened = screen_.admit(outcome, expected, event);
  std::ranges::copy(std::array{screen_.shift(), screen_.stuck()},
                    levels_.push(past_.now() + 1).begin());
  return screened;
}

void Ensemble::learn(double outcome, Values inputs) {
  const double expected = screened_forecast(inputs, 1);
  if (!targets_.empty()) scored(inputs, past_.steps);
  for (Index h = 0; h < std::ssize(trackers_); ++h) {
    trackers_[h].learn(past_.now(), outcome - issued(inputs, h + 1));
  }
  scored_.clear();

  append(guarded_ ? admitted(outcome, expected, inputs) : outcome, expected, inputs);
  for (Index h = 0; h < std::min(past_.steps, std::ssize(targets_)); ++h) targets_[h].learn(past_);
  if (effects_) {
    screened_inputs_.assign(inputs.begin(), inputs.end());
    for (Index j = 0; j < past_.inputs(); ++j)
      screened_inputs_[numeric_[j]] = past_.history.at(Past::input(j), past_.now() - 1);
    effects_->learn(past_.history.at(Past::kObserved, past_.now() - 1) + screen_.shift(),
                    screened_inputs_, past_.now());
  }
  wake();
  if (past_.start >= 0) {
    if (origin_) origin_->step(past_);
    issue_quantiles();
  }
  past_.history.forget_before(first_needed());
}

ForecastExplanation Ensemble::explain(Values inputs) {
  ForecastExplanation explanation;
  scored_.clear();
  issued(inputs, 1);
  const Present present{past_.now(), {ahead_.data(), 1, past_.history.columns()}};
  const double share = targets_.empty() ? 1 : targets_[0].explain(past_, present, explanation);
  if (origin_ && past_.start >= 0) origin_->explain(past_, share, explanation);
  for (double& forecast : explanation.forecasts) forecast = at_level(past_.now(), forecast);
  return explanation;
}

void Ensemble::serialize(const Archive& archive) {
  past_.history.serialize(archive.scope("history"));
  archive.value("searches_from", searches_from_, kOpening, kMostSteps);
  wake();
  if (effects_) effects_->serialize(archive.scope("effects"));
  archive.value("start", past_.start, -1, past_.now() - 1);
  // The history holds no more rows than the schedule keeps, and at least one if the series has
  // started.
  archive.check(past_.history.first() >= first_needed() &&
                    past_.history.first() <=
                        std::max({first_needed(), past_.start < 0 ? past_.now() : past_.start}) &&
                    (past_.start < 0 || past_.history.first() < past_.now()),
                "start");
  std::array numbers{past_.first, past_.unit, past_.mean, past_.low, past_.high};
  finite_numbers(archive, "numbers", numbers);
  std::tie(past_.first, past_.unit, past_.mean, past_.low, past_.high) = std::tuple_cat(numbers);
  archive.value("observed", observed_, 0, kMostSteps);
  archive.value("gap", past_.gap, 0, past_.start < 0 ? past_.now() : past_.age() - 1);
  screen_.serialize(archive.scope("screen"));
  levels_.serialize(archive.scope("levels"));
  for (Index j = 0; j < std::ssize(events_); ++j) events_[j].serialize(archive.scope("event", j));
  for (Index j = 0; j < past_.inputs(); ++j) columns_[j].serialize(archive.scope("input", j));
  if (origin_) origin_->serialize(archive.scope("origin"), past_);
  for (Index h = 0; h < std::ssize(targets_); ++h)
    targets_[h].serialize(archive.scope("target", h), past_);
  for (Index h = 0; h < std::ssize(trackers_); ++h)
    trackers_[h].serialize(archive.scope("quantiles", h));
}

}  // namespace analogon
