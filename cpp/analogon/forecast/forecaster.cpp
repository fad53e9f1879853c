#include "analogon/forecast/forecaster.hpp"

#include "analogon/forecast/limits.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/time/season_search.hpp"

namespace analogon {

Forecaster::Forecaster(ForecastSettings settings, Index first_row)
    : settings_(checked(std::move(settings))),
      schedule_(settings_.max_history),
      given_(1 + inputs(), 0, first_row),
      live_(std::make_unique<Ensemble>(settings_, settings_.seasons, first_row, nullptr)),
      next_review_(first_row + kFirstReview),
      row_(1 + inputs()) {}

// Once, when the dated rows have just become enough.
void Forecaster::consult_calendar(Index dated_before) {
  constexpr Index kEnough = 16;
  if (dated_before >= kEnough || timeline_.seen() < kEnough || !settings_.calendar_seasons) return;
  suggested_ = timeline_.seasons();
  std::erase_if(suggested_, [](Index season) { return season > kLongestSeason; });
  // With one open day a week, the day and the week are the same season.
  suggested_.erase(std::ranges::unique(suggested_).begin(), suggested_.end());
}

void Forecaster::check_inputs(Values values) const {
  require(std::ssize(values) == inputs(), "x has ", values.size(), " values; give ", inputs(),
          ", as before");
  for (Index j = 0; j < inputs(); ++j) {
    require(!(std::abs(values[j]) > kLargestValue), "x, column ", j, ", is ", values[j],
            "; give finite numbers up to ", kLargestValue, " in size, or NaN if missing");
  }
}

void Forecaster::check(double outcome, Values values) const {
  require(!(std::abs(outcome) > kLargestValue), "y is ", outcome, "; give one finite number up to ",
          kLargestValue, " in size, or NaN if missing");
  if (settings_.rule && settings_.published()) {
    require(!(std::abs(outcome) > settings_.rule->bound), "y is ", outcome,
            ", past the rule's bound of ", settings_.rule->bound, "; give a larger bound, or none");
  }
  check_inputs(values);
}

double Forecaster::predict(Values values) {
  check_inputs(values);
  return live_->issued(values, 1);
}

void Forecaster::forecast(Table values, std::span<double> means, TableView<double> quantiles) {
  require(values.rows <= settings_.horizon, "X has ", values.rows, " rows, and the horizon is ",
          settings_.horizon, "; give no more than that");
  for (Index h = 0; h < values.rows; ++h) check_inputs(values.row(h));
  live_->forecast(values, means);
  for (Index h = 0; h < values.rows; ++h)
    live_->quantiles(rows() + h, h + 1, means[h], quantiles.row(h));
}

ForecastExplanation Forecaster::explain(Values values) {
  check_inputs(values);
  return live_->explain(values);
}

void Forecaster::update(double outcome, Values values) {
  check(outcome, values);
  learn(outcome, values);
}

Ensemble& Forecaster::issuer(Index ahead) {
  const Index origin = rows() - ahead + 1;
  return other_ && served_from_ <= origin && origin < swapped_ ? *other_ : *live_;
}

// The seasons given or else the calendar's shortest, then those that the past shows, then the
// calendar's others. Those in use stay until a new one appears or the evidence for one is gone.
std::vector<Index> Forecaster::reviewed_seasons() const {
  constexpr std::size_t kEnough = 3;
  constexpr Index kSought = 2;
  const Past& past = live_->past();
  std::vector<Index> chosen = settings_.seasons;
  const bool calendar = chosen.empty() && !suggested_.empty();
  const auto choose = [&](Index season) {
    const auto near = [&](Index other) { return std::abs(season - other) * 50 <= other; };
    if (chosen.size() < kEnough && std::ranges::none_of(chosen, near)) chosen.push_back(season);
  };
  if (calendar && past.age() >= suggested_[0]) choose(suggested_[0]);

  const Index begin = std::max(
      {past.start, schedule_.oldest(rows()), past.history.first(), rows() - kSeasonSearchRows});
  const Values recent(past.history.from(Past::kObserved, begin), rows() - begin);
  for (const Index season : find_seasons(recent, chosen, kSought - std::ssize(chosen)))
    choose(season);
  for (const Index season : suggested_) {
    if (calendar && past.age() >= 3 * season && std::ssize(recent) >= 3 * season) choose(season);
  }
  std::ranges::sort(chosen);
  const auto stays = [&](Index season) {
    return std::ranges::binary_search(chosen, season) || shows_season(recent, chosen, season);
  };
  return std::ranges::includes(seasons(), chosen) && std::ranges::all_of(seasons(), stays)
             ? seasons()
             : chosen;
}

void Forecaster::review() {
  std::vector<Index> found = seasons();
  const Past& past = live_->past();
  if (rows() >= next_review_ && past.start >= 0 && settings_.has_origin_experts()) {
    next_review_ = rows() + std::max<Index>(past.age() / (past.age() < 4096 ? 2 : 1), 4);
    found = reviewed_seasons();
  }
  if (found == seasons() && !live_->misled()) return;
  // Rows that the next swap will drop could be gone before the replay reached them.
  const Index first_row =
      std::max({schedule_.origin(schedule_.next_swap(rows())), past.start, given_.first()});
  other_ = std::make_unique<Ensemble>(settings_, std::move(found), first_row, live_.get());
  swapped_ = -1;
}

void Forecaster::replay() {
  const Index pace = rows() < 4096 ? 8 : 2;
  for (Index i = 0; i < pace && other_->past().now() < rows(); ++i) {
    given_.copy_row(other_->past().now(), row_);
    other_->learn(row_[0], Values(row_).subspan(1));
  }
  if (other_->past().now() == rows()) take_over();
}

void Forecaster::take_over() {
  std::swap(live_, other_);
  served_from_ = dormant_ ? swapped_ : 0;
  dormant_ = false;
  swapped_ = rows();
}

void Forecaster::restart(double outcome, Values values) {
  other_ = std::make_unique<Ensemble>(settings_, seasons(), rows() - 1, nullptr);
  other_->learn(outcome, values);
  take_over();
  dormant_ = true;
  next_review_ = rows() + kFirstReview;
}

void Forecaster::learn(double outcome, Values values) {
  constexpr Index kLongestDormancy = 512;  // rows
  row_[0] = outcome;
  std::ranges::copy(values, row_.begin() + 1);
  given_.append(row_);
  const Index dated_before = timeline_.seen();
  if (timeline_.has_plan()) timeline_.commit(kept());
  live_->learn(outcome, values);
  const bool retiring = other_ && swapped_ >= 0;
  if (retiring) other_->learn(outcome, values);

  if (!retiring && live_->wild_run() >= WildGuard::kShift && !std::isnan(outcome)) {
    restart(outcome, values);
  }
  if (!other_ && (rows() >= next_review_ || live_->misled())) review();
  if (other_ && swapped_ < 0) replay();
  if (dormant_ && other_->wild_run() == 0) take_over();
  if (rows() - swapped_ >= kLongestDormancy || live_->misled()) dormant_ = false;
  // It goes once every forecast that it issued has met its target.
  if (!dormant_ && swapped_ >= 0 && rows() - settings_.horizon + 1 >= swapped_) other_.reset();
  given_.forget_before(schedule_.oldest(rows()));
  consult_calendar(dated_before);
}

struct Forecaster::Batch {
  Forecaster& model;
  Values outcomes;
  Table inputs;
  TableView<double> means;
  TableView<double> quantiles;

  Index rows() const { return std::ssize(outcomes); }
  void check(Index row) const { model.check(outcomes[row], inputs.row(row)); }
  void update(Index row) { model.learn(outcomes[row], inputs.row(row)); }
  void predict(Index row) {
    const std::size_t levels = model.settings_.quantiles.size();
    for (Index h = 0; h < means.columns; ++h) {
      Ensemble& issuer = model.issuer(h + 1);
      const double mean = h > model.rows() ? kMissing : issuer.issued(inputs.row(row), h + 1);
      means.row(row)[h] = mean;
      issuer.quantiles(model.rows(), h + 1, mean, quantiles.row(row).subspan(h * levels, levels));
    }
  }
};

void Forecaster::run(Values outcomes, Table values, TableView<double> means,
                     TableView<double> quantiles, const Watcher& watcher) {
  const Index count = std::ssize(outcomes);
  require(values.rows == count && means.rows == count && quantiles.rows == count &&
              means.columns <= settings_.horizon &&
              quantiles.columns == means.columns * std::ssize(settings_.quantiles),
          "y, X and the arrays for the results differ in shape");
  Batch batch{*this, outcomes, values, means, quantiles};
  drive(batch, watcher);
}

void Forecaster::relearn() {
  Forecaster fresh(settings_, given_.first());
  fresh.timeline_ = timeline_.rewound();
  for (Index row = given_.first(); row < rows(); ++row) {
    given_.copy_row(row, row_);
    fresh.learn(row_[0], Values(row_).subspan(1));
  }
  // The whole timeline also knows the calendar of the rows dropped.
  const Index replayed = fresh.timeline_.seen();
  fresh.timeline_ = std::move(timeline_);
  fresh.consult_calendar(replayed);
  *this = std::move(fresh);
}

void Forecaster::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  given_.serialize(record.scope("given"));
  record.check(given_.first() == schedule_.oldest(rows()), "given.first");
  for (Index row = given_.first(); archive.loading() && row < rows(); ++row) {
    given_.copy_row(row, row_);
    check(row_[0], Values(row_).subspan(1));
  }
  timeline_.serialize(archive.scope("time"), kept());
  const Archive cache = archive.scope("cache");
  if (cache.vacant()) return relearn();
  serialize_cache(cache);
}

void Forecaster::serialize_cache(const Archive& archive) {
  archive.growing("suggested", suggested_);
  archive.check(valid_seasons(suggested_), "suggested");
  archive.value("next_review", next_review_, 0, 2 * kMostSteps);
  archive.value("swapped", swapped_, -1, rows());

  const auto serialize_ensemble = [&](std::unique_ptr<Ensemble>& ensemble, const Archive& part) {
    std::vector<Index> periods = ensemble ? ensemble->past().seasons : std::vector<Index>();
    part.growing("seasons", periods);
    if (part.loading()) {
      part.check(valid_seasons(periods), "seasons");
      ensemble = std::make_unique<Ensemble>(settings_, periods, 0, nullptr);
    }
    ensemble->serialize(part);
  };
  serialize_ensemble(live_, archive.scope("live"));
  archive.check(live_->past().now() == rows(), "live.history.end");
  bool two = other_ != nullptr;
  archive.value("two", two);
  archive.value("dormant", dormant_);
  archive.check(!dormant_ || (two && swapped_ >= 0), "dormant");
  archive.value("served_from", served_from_, 0, rows());
  if (!two) return;
  serialize_ensemble(other_, archive.scope("other"));
  const Index learnt = other_->past().now();
  archive.check(swapped_ < 0 ? given_.first() <= learnt && learnt <= rows() : learnt == rows(),
                "other.history.end");
}

}  // namespace analogon
