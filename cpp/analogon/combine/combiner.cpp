#include "analogon/combine/combiner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analogon/support/errors.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

void learn_record(Aggregator& aggregator, Values record) {
  const Index parts = aggregator.parts();
  aggregator.learn(record.subspan(parts + 1), record.first(parts), record[parts]);
}

}  // namespace

class Combiner::Run {
 public:
  Run(Combiner& model, const Batch& batch, TableView<double> predictions, TableView<double> weights)
      : model_(model), batch_(batch), predictions_(predictions), weights_(weights) {}

  Index rows() const { return batch_.forecasts.rows; }
  void check(Index row) const {
    model_.aggregator_.check(batch_.outcomes[row], batch_.forecasts.row(row));
  }

  void predict(Index row) {
    model_.release(batch_.delay);
    const std::span<double> weights = weights_.rows > 0 ? weights_.row(row) : model_.weights_;
    model_.aggregator_.mix(batch_.forecasts.row(row), model_.mixed_, weights);
    if (predictions_.rows == 0) return;
    std::ranges::copy(model_.mixed_, predictions_.row(row).begin());
    model_.aggregator_.finish(predictions_.row(row));
  }

  void update(Index row) {
    const Values forecasts = batch_.forecasts.row(row);
    model_.log_.append(model_.mixed_, batch_.outcomes[row], forecasts, batch_.dated);
    model_.take(model_.rows() - 1, model_.mixed_, batch_.outcomes[row], forecasts, batch_.delay);
  }

 private:
  Combiner& model_;
  const Batch& batch_;
  TableView<double> predictions_;
  TableView<double> weights_;
};

Combiner::Combiner(const MixSettings& settings, Values prior, Index max_history,
                   const CombinedParts& parts)
    : Combiner(Aggregator(settings, prior, parts), max_history) {}

Combiner::Combiner(Aggregator aggregator, Index max_history)
    : aggregator_(std::move(aggregator)),
      log_(aggregator_.parts(), aggregator_.columns(), max_history),
      mixed_(aggregator_.parts()),
      weights_(aggregator_.weights()) {}

Combiner Combiner::without_log() const {
  Combiner copy(aggregator_, 0);
  copy.held_ = held_;
  for (Held& held : copy.held_) held.row -= rows();
  return copy;
}

void Combiner::release(Index delay) {
  for (; !held_.empty() && held_.front().row < rows() - delay; held_.pop_front()) {
    learn_record(aggregator_, held_.front().record);
  }
}

void Combiner::take(Index row, Values mixed, double outcome, Values forecasts, Index delay) {
  caught_up_.reset();
  release(delay);
  if (row < 0 || row < rows() - delay) return aggregator_.learn(forecasts, mixed, outcome);
  if (std::isnan(outcome)) return;
  std::vector<double> record(mixed.size() + 1 + forecasts.size());
  ForecastLog::write(record, mixed, outcome, forecasts);
  held_.insert(std::ranges::upper_bound(held_, row, {}, &Held::row), {row, std::move(record)});
}

Values Combiner::predict(Values forecasts) {
  aggregator_.check(kMissing, forecasts);
  if (!held_.empty() && !caught_up_) {
    caught_up_ = aggregator_;
    for (const Held& held : held_) learn_record(*caught_up_, held.record);
  }
  (caught_up_ ? *caught_up_ : aggregator_).mix(forecasts, mixed_, weights_);
  aggregator_.finish(mixed_);
  return mixed_;
}

void Combiner::update(double outcome, Values forecasts, Index absent, bool dated) {
  if (absent > 0) {
    aggregator_.check(outcome, forecasts);
    const std::vector<double> nothing(forecasts.size(), kMissing);
    const Values none = Values(nothing).first(mixed_.size());
    for (Index row = 0; row < absent; ++row) log_.append(none, kMissing, nothing, dated);
  }
  run({{&outcome, 1}, {forecasts.data(), 1, std::ssize(forecasts)}, 0, dated}, {}, {});
}

void Combiner::run(const Batch& batch, TableView<double> predictions, TableView<double> weights,
                   const Watcher& watcher) {
  require(std::ssize(batch.outcomes) == batch.forecasts.rows, About{"y"}, "has ",
          batch.outcomes.size(), " rows and forecasts has ", batch.forecasts.rows,
          "; give the same number");
  require(batch.delay >= 0, About{"delay"}, "is ", batch.delay,
          "; give a number of rows, 0 or more");
  Run run(*this, batch, predictions, weights);
  drive(run, watcher);
}

Values Combiner::recall(Index row, Index instant) {
  const Values record = log_.find(row, instant);
  return record.empty() ? record : record.subspan(mixed_.size());
}

void Combiner::settle(Index row, Index instant, double outcome, Values forecasts, Index delay) {
  aggregator_.check(outcome, forecasts);
  const Index parts = aggregator_.parts();
  ForecastLog::Record record = log_.find(row, instant);
  if (record.empty()) {
    release(delay);
    aggregator_.mix(forecasts, mixed_, weights_);
    record = log_.add_stray(instant, mixed_, forecasts);
  }
  require(std::isnan(record[parts]), "that period already has its outcome");
  record[parts] = outcome;
  take(row, record.first(parts), outcome, record.subspan(parts + 1), delay);
}

void Combiner::serialize_held(const Archive& archive) {
  const Index parts = aggregator_.parts();
  const Index width = parts + 1 + aggregator_.columns();
  std::vector<Index> held_rows;
  std::vector<double> records;
  for (const Held& held : held_) {
    held_rows.push_back(held.row);
    records.insert(records.end(), held.record.begin(), held.record.end());
  }
  archive.growing("rows", held_rows);
  archive.growing("records", records);
  if (!archive.loading()) return;
  archive.check(std::ssize(records) == std::ssize(held_rows) * width, "records");
  for (Index i = 0; i < std::ssize(held_rows); ++i) {
    const Values record = Values(records).subspan(i * width, width);
    archive.check(held_rows[i] >= (i > 0 ? held_rows[i - 1] + 1 : 0) && held_rows[i] < rows(),
                  "rows");
    archive.check(!aggregator_.fault(record[parts], record.subspan(parts + 1)), "records");
    held_.push_back({held_rows[i], {record.begin(), record.end()}});
  }
}

// All of it is record: rows without a time are not logged, so the weights cannot be learnt again.
void Combiner::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  aggregator_.serialize(record);
  log_.serialize(record.scope("log"));
  serialize_held(record.scope("held"));
  timeline_.serialize(archive.scope("time"), kept());
}

}  // namespace analogon
