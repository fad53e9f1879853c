#include "analogon/combine/combiner.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "analogon/simd/mix_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

constexpr double kLargestValue = 1e60;  // so that squared regrets of squared loss stay finite

}  // namespace

class Combiner::Run {
 public:
  Run(Combiner& model, const Batch& batch, std::span<double> predictions, TableView<double> weights)
      : model_(model), batch_(batch), predictions_(predictions), weights_(weights) {}

  Index rows() const { return batch_.forecasts.rows; }
  void check(Index row) const { model_.check(batch_.outcomes[row], batch_.forecasts.row(row)); }

  void predict(Index row) {
    const std::span<double> weights = weights_.rows > 0 ? weights_.row(row) : model_.weights_;
    predictions_[row] = model_.mixer_.predict(batch_.forecasts.row(row), weights);
  }

  void update(Index row) {
    model_.log_.append(predictions_[row], batch_.outcomes[row], batch_.forecasts.row(row),
                       batch_.dated);
    done_ = row + 1;
    catch_up(batch_.delay);
  }

  void catch_up(Index delay) {
    for (; learnt_ < done_ - delay; ++learnt_) {
      model_.learn(batch_.forecasts.row(learnt_), predictions_[learnt_], batch_.outcomes[learnt_]);
    }
  }

 private:
  Combiner& model_;
  const Batch& batch_;
  std::span<double> predictions_;
  TableView<double> weights_;
  Index done_ = 0;
  Index learnt_ = 0;
};

Combiner::Combiner(const MixSettings& settings, Values prior, Index max_history)
    : Combiner(Mixer(settings, prior), max_history) {}

Combiner::Combiner(Mixer mixer, Index max_history)
    : mixer_(std::move(mixer)), log_(mixer_.size(), max_history), weights_(mixer_.size()) {}

std::optional<Combiner::Fault> Combiner::fault(double outcome, Values forecasts) const {
  require(std::ssize(forecasts) == experts(), "forecasts has ", forecasts.size(), " columns; give ",
          experts());
  const MixSettings& settings = mixer_.settings();
  const bool chances = settings.loss.kind == LossKind::log;
  const double least = chances ? 0 : -kLargestValue;
  const double most = chances ? 1 : kLargestValue;
  const auto outside = [&](double value) { return value < least || value > most; };
  const char* advice = chances ? "log loss takes outcomes and probabilities from 0 to 1"
                               : "give a number of at most 1e60 in size, or NaN if it is missing";
  if (outside(outcome)) return Fault{-1, advice};
  if (outcome == 0 && settings.loss.kind == LossKind::percentage) {
    return Fault{-1, "percentage loss is undefined at 0, so give NaN there or choose another loss"};
  }
  if (!mixer_.admits(outcome)) {
    std::ostringstream text;
    text << "it is past the rule's bound of " << settings.bound << ", so give a larger one or none";
    return Fault{-1, text.str()};
  }
  if (simd::loops<simd::MixLoops>().all_within(forecasts.data(), least, most, experts())) return {};
  return Fault{std::ranges::find_if(forecasts, outside) - forecasts.begin(), advice};
}

void Combiner::check(double outcome, Values forecasts) const {
  const std::optional<Fault> found = fault(outcome, forecasts);
  if (!found) return;
  if (found->expert < 0) reject("y is ", outcome, "; ", found->advice);
  reject("forecast ", found->expert, " is ", forecasts[found->expert], "; ", found->advice);
}

// A row without an outcome is no step of the mixer, so it is the same as an absent period.
void Combiner::learn(Values forecasts, double prediction, double outcome) {
  if (!std::isnan(outcome)) mixer_.learn(forecasts, prediction, outcome);
}

double Combiner::predict(Values forecasts) const {
  check(kMissing, forecasts);
  return mixer_.predict(forecasts, weights_);
}

void Combiner::update(double outcome, Values forecasts, Index absent, bool dated) {
  if (absent > 0) {
    check(outcome, forecasts);
    const std::vector<double> nothing(experts(), kMissing);
    for (Index row = 0; row < absent; ++row) log_.append(kMissing, kMissing, nothing, dated);
  }
  double prediction = kMissing;
  run({{&outcome, 1}, {forecasts.data(), 1, std::ssize(forecasts)}, 0, dated}, {&prediction, 1},
      {});
}

void Combiner::run(const Batch& batch, std::span<double> predictions, TableView<double> weights,
                   const Watcher& watcher) {
  require(std::ssize(batch.outcomes) == batch.forecasts.rows, "y has ", batch.outcomes.size(),
          " rows and forecasts has ", batch.forecasts.rows, "; give the same number");
  require(batch.delay >= 0, "delay is ", batch.delay, "; give a number of rows, 0 or more");
  Run run(*this, batch, predictions, weights);
  try {
    drive(run, watcher);
  } catch (...) {
    run.catch_up(0);
    throw;
  }
  run.catch_up(0);
}

Values Combiner::recall(Index row, Index instant) {
  const Values record = log_.find(row, instant);
  return record.empty() ? record : record.subspan(ForecastLog::kOutcome);
}

void Combiner::settle(Index row, Index instant, double outcome, Values forecasts) {
  check(outcome, forecasts);
  ForecastLog::Record record = log_.find(row, instant);
  if (record.empty()) record = log_.add_stray(instant, predict(forecasts), forecasts);
  require(std::isnan(record[ForecastLog::kOutcome]), "that period already has its outcome");
  record[ForecastLog::kOutcome] = outcome;
  learn(record.subspan(ForecastLog::kForecasts), record[ForecastLog::kPrediction], outcome);
}

// All of it is record: rows without a time are not logged, so the weights cannot be learnt again.
void Combiner::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  mixer_.serialize(record.scope("mixer"));
  log_.serialize(record.scope("log"));
  timeline_.serialize(archive.scope("time"), kept());
}

}  // namespace analogon
