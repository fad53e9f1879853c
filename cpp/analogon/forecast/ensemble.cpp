#include "analogon/forecast/ensemble.hpp"

namespace analogon {

Ensemble::Ensemble(const ForecastSettings& settings, std::vector<Index> seasons, Index first_row,
                   const Ensemble* earlier)
    : guarded_(!settings.published()),
      past_{.schedule = Schedule(settings.max_history),
            .seasons = std::move(seasons),
            .past_only = settings.past_only,
            .horizon = settings.horizon},
      columns_(past_.inputs()),
      scored_inputs_(past_.inputs()) {
  if (earlier != nullptr && first_row <= earlier->past_.start) {
    guard_ = earlier->guard_.forewarned();
    for (Index j = 0; j < past_.inputs(); ++j)
      columns_[j].guard = earlier->columns_[j].guard.forewarned();
  }
  if (settings.has_origin_experts()) origin_.emplace(settings, past_);
  for (Index ahead = 1; ahead <= past_.horizon; ++ahead) {
    if (settings.has_matched_means() || past_.inputs() > 0)
      targets_.emplace_back(settings, past_, ahead);
    if (!settings.quantiles.empty()) trackers_.emplace_back(settings.quantiles, ahead);
  }
  const Index scanned = targets_.empty() ? 0 : targets_.back().reach(past_);
  reach_ = std::max(scanned, origin_ ? origin_->reach(past_) : 0) + past_.horizon;
  past_.history = History(past_.columns(), scanned, first_row);
}

bool Ensemble::misled() const {
  return guard_.misled() || std::ranges::any_of(columns_, [](const InputColumn& column) {
           return column.guard.misled();
         });
}

void Ensemble::fill_ahead(Table inputs) {
  const Index width = past_.history.columns();
  ahead_.assign(inputs.rows * width, kMissing);
  for (Index j = 0; j < past_.inputs(); ++j) {
    InputColumn column = columns_[j];
    for (Index i = 0; i < inputs.rows && !past_.past_only[j]; ++i) {
      column.take(inputs.row(i)[j], guarded_, &ahead_[i * width + Past::input(j)]);
    }
  }
}

double Ensemble::scored(Values inputs, Index ahead) {
  for (Index j = 0; j < past_.inputs(); ++j) {
    const double before = std::exchange(scored_inputs_[j], inputs[j]);
    const bool same = before == inputs[j] || (std::isnan(before) && std::isnan(inputs[j]));
    if (!same && !past_.past_only[j]) scored_.clear();
  }
  if (std::ssize(scored_) < ahead) fill_ahead({inputs.data(), 1, past_.inputs()});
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
        targets_.empty()
            ? base(row, h + 1)
            : targets_[h].forecast(past_, {row, {ahead_.data(), h + 1, past_.history.columns()}},
                                   base(row, h + 1));
    means[h] = std::isnan(mean) ? 0 : floor_.hold(mean, past_.now());
  }
}

void Ensemble::quantiles(Index row, Index ahead, double mean, std::span<double> out) const {
  if (out.empty()) return;
  const Values offsets = trackers_[ahead - 1].offsets(row);
  for (std::size_t q = 0; q < out.size(); ++q) {
    out[q] = floor_.hold(mean + (offsets.empty() ? 0 : offsets[q]), row - ahead + 1);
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
    past_.low = guarded_ ? guard_.low() : std::min(past_.low, outcome);
    past_.high = guarded_ ? guard_.high() : std::max(past_.high, outcome);
  }
  ahead_.resize(past_.history.columns());
  ahead_[Past::kObserved] = outcome;
  ahead_[Past::kFilled] = !missing || past_.start < 0 ? outcome : expected;
  for (Index j = 0; j < past_.inputs(); ++j)
    columns_[j].take(inputs[j], guarded_, &ahead_[Past::input(j)]);
  if (past_.inputs() > 0) smooth_columns();
  past_.history.append(ahead_);
}

// One linear filter serves the series and every input, so an input's effect on the series is also
// its effect on what the filter fails to forecast. The first gains make plain averages.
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

// A far value is believed if an event in the inputs has brought the like before, or if a trend
// could have reached it during a long gap.
double Ensemble::admitted(double outcome, Values inputs) {
  using Event = InputColumn::Event;
  if (std::isnan(outcome)) return outcome;
  const bool far = guard_.far(outcome);
  Event event = Event::none;
  for (Index j = 0; j < past_.inputs(); ++j) {
    event = std::max(event, columns_[j].watch(inputs[j], far ? outcome - past_.mean : 0));
  }
  if (!far) return guard_.admit(outcome);
  const bool reached = past_.gap >= Past::kLongGap && past_.plausible(1).hold(outcome) == outcome;
  if (event == Event::repeated || reached) return guard_.accept(outcome);
  // A value that was cut back would teach that its event has a small effect.
  const double judged = guard_.admit(outcome);
  return event == Event::first && judged != outcome ? kMissing : judged;
}

void Ensemble::learn(double outcome, Values inputs) {
  if (guarded_) outcome = admitted(outcome, inputs);
  const double expected = issued(inputs, 1);
  if (!targets_.empty()) scored(inputs, past_.horizon);
  for (Index h = 0; h < std::ssize(trackers_); ++h) {
    trackers_[h].learn(past_.now(), outcome - issued(inputs, h + 1));
  }
  scored_.clear();

  append(outcome, expected, inputs);
  if (guarded_) floor_.learn(outcome, past_.now(), observed_);
  for (TargetStage& target : targets_) target.learn(past_);
  if (past_.start >= 0) {
    if (origin_) origin_->step(past_);
    issue_quantiles();
  }
  past_.history.forget_before(first_needed());
}

ForecastExplanation Ensemble::explain(Values inputs) {
  ForecastExplanation explanation;
  scored_.clear();
  explanation.prediction = issued(inputs, 1);
  const Present present{past_.now(), {ahead_.data(), 1, past_.history.columns()}};
  const double share = targets_.empty() ? 1 : targets_[0].explain(past_, present, explanation);
  if (origin_ && past_.start >= 0) origin_->explain(past_, share, explanation);
  return explanation;
}

void Ensemble::serialize(const Archive& archive) {
  past_.history.serialize(archive.scope("history"));
  archive.value("start", past_.start, -1, past_.now() - 1);
  // No more than the schedule keeps, and at least one row of a series that has started.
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
  guard_.serialize(archive.scope("guard"));
  floor_.serialize(archive.scope("floor"));
  for (Index j = 0; j < past_.inputs(); ++j) columns_[j].serialize(archive.scope("input", j));
  if (origin_) origin_->serialize(archive.scope("origin"), past_);
  for (Index h = 0; h < std::ssize(targets_); ++h)
    targets_[h].serialize(archive.scope("target", h), past_);
  for (Index h = 0; h < std::ssize(trackers_); ++h)
    trackers_[h].serialize(archive.scope("quantiles", h));
}

}  // namespace analogon
