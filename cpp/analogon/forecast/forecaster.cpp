#include "analogon/forecast/forecaster.hpp"

#include <numeric>

#include "analogon/forecast/breakdown.hpp"
#include "analogon/forecast/limits.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/support/job.hpp"

namespace analogon {

constexpr Remedy kUsePrior{"prior", "use the experts 'auto', or add experts.Prior()"};

Forecaster::Forecaster(ForecastSettings settings, Index first_row)
    : settings_(checked(std::move(settings))),
      schedule_(settings_.max_history),
      given_(1 + inputs(), 0, first_row),
      online_(settings_, first_row),
      has_experts_(settings_.has(Stage::origin) || settings_.has(Stage::target)),
      row_(1 + inputs()),
      near_(settings_.near_steps(), kMissing) {
  if (settings_.has_prior()) prior_.emplace(settings_, first_row);
}

void Forecaster::check_inputs(Values values) const {
  require(std::ssize(values) == inputs(), About{"x"}, "has ", values.size(), " values; give ",
          inputs(), ", as before");
  for (Index j = 0; j < inputs(); ++j) {
    require(!(std::abs(values[j]) > kLargestValue), About{"x", -1, j}, "is ", values[j],
            "; give finite numbers up to ", kLargestValue, " in size, or NaN if missing");
  }
}

void Forecaster::check(double outcome, Values values) const {
  require(!(std::abs(outcome) > kLargestValue), About{"y"}, "is ", outcome,
          "; give one finite number up to ", kLargestValue, " in size, or NaN if missing");
  if (settings_.rule && settings_.published()) {
    require(!(std::abs(outcome) > settings_.rule->bound), About{"y"}, "is ", outcome,
            ", past the rule's bound of ", settings_.rule->bound, "; give a larger bound, or none");
  }
  check_inputs(values);
}

// For a model without a prior. Before any outcome, a forecast is 0.
double Forecaster::bounded(double forecast, Index origin) const {
  return settings_.bounds_given(forecast < 0 && floor_.holds(origin))
      .clip(std::isnan(forecast) ? 0 : forecast);
}

Coming Forecaster::coming(Table values) {
  require(values.rows <= settings_.horizon, About{"X"}, "has ", values.rows,
          " rows, and the horizon is ", settings_.horizon, "; give no more than that");
  for (Index h = 0; h < values.rows; ++h) check_inputs(values.row(h));
  const Index count = has_experts_ ? std::min(values.rows, std::ssize(near_)) : 0;
  if (count == 1) near_[0] = online_.live().issued(values.row(0), 1);
  if (count > 1) online_.live().forecast({values.data, count, values.columns}, near_);
  return {values, Values(near_).first(count)};
}

double Forecaster::predict(Values values) {
  const Coming next = coming({values.data(), 1, std::ssize(values)});
  return prior_ ? Outlook(sources(), rows(), next).next_mean() : bounded(near_[0], rows());
}

std::vector<prior::Distribution> Forecaster::forecast(Table values, std::span<double> means,
                                                      TableView<double> quantiles) {
  const Coming next = coming(values);
  std::vector<prior::Distribution> distributions;
  if (!prior_) {
    for (Index h = 0; h < values.rows; ++h)
      write(online_.live(), rows() + h, h + 1, near_[h], means[h], quantiles.row(h));
    return distributions;
  }
  std::vector<Index> steps(values.rows);
  std::iota(steps.begin(), steps.end(), 1);
  for (const Outlook::Step& step : Outlook(sources(), rows(), next).forecast(steps)) {
    means[distributions.size()] = step.forecast.mean;
    step.forecast.quantiles(settings_.quantiles, quantiles.row(std::ssize(distributions)));
    distributions.push_back(step.forecast);
  }
  return distributions;
}

// For a model without a prior: the results for `row`, of which `issuer` made that forecast.
void Forecaster::write(const Ensemble& issuer, Index row, Index ahead, double forecast,
                       double& mean, std::span<double> quantiles) const {
  const Index origin = row - ahead + 1;
  mean = origin < 0 ? kMissing : bounded(forecast, origin);
  issuer.quantiles(row, ahead, mean, quantiles);
  for (double& quantile : quantiles) quantile = origin < 0 ? kMissing : bounded(quantile, origin);
}

ForecastExplanation Forecaster::explain(Table values) {
  require(values.rows == 1 || (prior_ && values.rows > 1), About{"step"},
          "needs the prior if it is later than the next; ", kUsePrior);
  const Coming next = coming(values);
  ForecastExplanation explanation;
  if (has_experts_ && values.rows == 1) explanation = online_.live().explain(values.row(0));
  explanation.prediction = bounded(near_[0], rows());
  if (prior_) break_down({sources(), rows(), next}, values.rows, explanation);
  return explanation;
}

double Forecaster::surprise(double outcome, Values values) {
  require(prior_.has_value(), About{"surprise"}, "needs the prior; ", kUsePrior);
  check(outcome, values);
  return surprise_of(outcome, sources(), rows(), coming({values.data(), 1, inputs()}));
}

std::vector<Index> Forecaster::outliers() const {
  const Index first = kept().first;
  std::vector<double> values(given_.from(0, first), given_.from(0, rows()));
  const EffectModel effects = online_.live().effects();
  for (Index row = first; row < rows() && !effects.parts.empty(); ++row) {
    values[row - first] = effects.without(
        values[row - first],
        effects.effect([&](Index j, Index lag) { return given_.at(1 + j, row - lag); }));
  }
  screen_outliers(values);
  std::vector<Index> found;
  for (Index row = first; row < rows() && !settings_.published(); ++row) {
    if (std::isnan(values[row - first]) && !std::isnan(given_.at(0, row))) found.push_back(row);
  }
  return found;
}

void Forecaster::expect(std::vector<ClockChange> changes) {
  settings_.clock_changes = checked(std::move(changes));
}

void Forecaster::update(double outcome, Values values) {
  check(outcome, values);
  learn(outcome, values);
}

// A forecast from an origin of a horizon ago still rests on the rows that were kept then.
Index Forecaster::first_needed() const {
  return schedule_.oldest(prior_ ? PriorStage::oldest_origin(settings_, rows()) : rows());
}

void Forecaster::learn(double outcome, Values values) {
  for (Index h = 0; prior_ && h < std::ssize(near_); ++h) {
    near_[h] = has_experts_ ? online_.issuer(h + 1).issued(values, h + 1) : kMissing;
  }
  row_[0] = outcome;
  std::ranges::copy(values, row_.begin() + 1);
  given_.append(row_);
  const Index dated_before = timeline_.seen();
  if (timeline_.has_plan()) timeline_.commit(kept());
  online_.learn(given_, outcome, values);
  online_.consult_calendar(timeline_, dated_before);
  floor_.learn(outcome, rows(), seasons().empty() ? 0 : seasons()[0]);
  if (prior_) prior_->learn(sources(), timeline_, online_, near_);
  floor_.forget_before(PriorStage::oldest_origin(settings_, rows()));
  given_.forget_before(first_needed());
}

template <class Before, class After>
void Forecaster::learn_each(Values outcomes, Table values, const Watcher& watcher,
                            const Before& before, const After& after) {
  struct Rows {
    Forecaster& model;
    Values outcomes;
    Table inputs;
    const Before& predict;
    const After& after;

    Index rows() const { return std::ssize(outcomes); }
    void check(Index row) const { model.check(outcomes[row], inputs.row(row)); }
    void update(Index row) {
      model.learn(outcomes[row], inputs.row(row));
      after();
    }
  };
  require(values.rows == std::ssize(outcomes), "y and X differ in length");
  Rows batch{*this, outcomes, values, before, after};
  drive(batch, watcher);
}

void Forecaster::fit(Values outcomes, Table values, const Watcher& watcher) {
  learn_each(outcomes, values, watcher, [](Index /*row*/) {}, [] {});
}

Backtest Forecaster::run(Values outcomes, Table values, const Watcher& watcher) {
  require(prior_.has_value(), "a Forecaster without a prior writes its forecasts as it runs");
  Backtest backtest(sources());
  learn_each(outcomes, values, watcher, [](Index /*row*/) {}, [&] { backtest.follow(sources()); });
  return backtest;
}

void Forecaster::run(Values outcomes, Table values, TableView<double> means,
                     TableView<double> quantiles, const Watcher& watcher) {
  const std::size_t levels = settings_.quantiles.size();
  require(!prior_ && means.rows == values.rows && quantiles.rows == values.rows &&
              means.columns <= settings_.horizon &&
              quantiles.columns == means.columns * static_cast<Index>(levels),
          "y, X and the arrays for the results differ in shape");
  const auto predict = [&](Index row) {
    for (Index h = 0; h < means.columns; ++h) {
      Ensemble& issuer = online_.issuer(h + 1);
      write(issuer, rows(), h + 1, issuer.issued(values.row(row), h + 1), means.row(row)[h],
            quantiles.row(row).subspan(h * levels, levels));
    }
  };
  learn_each(outcomes, values, watcher, predict, [] {});
}

void Forecaster::relearn(const Watcher& watcher) {
  Job job(1, watcher);
  Forecaster fresh(settings_, kept().first);
  fresh.timeline_ = timeline_.rewound();
  for (Index row = kept().first; row < rows(); ++row) {
    given_.copy_row(row, row_);
    fresh.learn(row_[0], Values(row_).subspan(1));
    job.watch();
  }
  // The whole timeline also knows the calendar of the rows dropped.
  const Index replayed = fresh.timeline_.seen();
  fresh.timeline_ = std::move(timeline_);
  fresh.online_.consult_calendar(fresh.timeline_, replayed);
  fresh.given_ = std::move(given_);
  *this = std::move(fresh);
}

void Forecaster::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  given_.serialize(record.scope("given"));
  record.check(first_needed() <= given_.first() && given_.first() <= kept().first, "given.first");
  for (Index row = given_.first(); archive.loading() && row < rows(); ++row) {
    given_.copy_row(row, row_);
    check(row_[0], Values(row_).subspan(1));
  }
  serialize_changes(record.scope("clock"), settings_.clock_changes);
  timeline_.serialize(archive.scope("time"), kept());
  const Archive cache = archive.scope("cache");
  if (cache.vacant()) return relearn();
  floor_.serialize(cache.scope("floor"), rows());
  online_.serialize(cache, given_);
  if (prior_) prior_->serialize(cache.scope("prior"), settings_, rows());
}

}  // namespace analogon
