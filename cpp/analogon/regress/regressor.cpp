#include "analogon/regress/regressor.hpp"

#include <cmath>

#include "analogon/support/errors.hpp"
#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

constexpr Index kPlainWeights = 0, kCrossedWeights = 2;  // planes

}  // namespace

RowRegressor::RowRegressor(Index inputs, Index max_history)
    : max_history_(max_history),
      schedule_(max_history),
      history_(1 + inputs, 0),
      terms_(inputs),
      index_(inputs),
      levels_(inputs) {
  sparse_.add_planes(4);
}

void RowRegressor::check(double outcome, Values inputs) const {
  require(std::ssize(inputs) == this->inputs(), About{"x"}, "has ", inputs.size(),
          " columns; give ", this->inputs());
  require(!(std::abs(outcome) > kLargestValue), About{"y"}, "is ", outcome,
          "; give a number of at most 1e50 in size, or NaN if it is missing");
  for (const double value : inputs) {
    require(!(std::abs(value) > Token::kLargest), About{"x"}, "holds ", value,
            "; give numbers of at most 1e100 in size");
  }
}

double RowRegressor::fitted(Values inputs, Bag bag) {
  for (Index j = 0; j < std::ssize(inputs); ++j) levels_[j] = terms_.level(j, inputs[j]);
  if (!bag.empty() || sparse_.slots() > 0) sparse_.read(bag, levels_);
  return terms_.predict([&](Index j) { return levels_[j]; });
}

double RowRegressor::clipped(double error) const {
  constexpr double kWidest = 8;  // mean absolute errors
  return usual_error_ > 0 ? std::clamp(error, -kWidest * usual_error_, kWidest * usual_error_)
                          : error;
}

RowRegressor::Forecasts RowRegressor::predict(Values inputs, Bag bag) {
  constexpr Index kNeighbors = 32;
  constexpr double kSharpness = 4;
  check(kMissing, inputs);
  Forecasts forecasts{kMissing, kMissing, kMissing, kMissing, kMissing};
  if (rows() == 0) return forecasts;
  const double fit = forecasts[0] = fitted(inputs, bag);
  if (sparse_.slots() > 0) {
    forecasts[3] = fit + sparse_.score(kPlainWeights, false);
    forecasts[4] = fit + sparse_.score(kCrossedWeights, true);
  }
  if (inputs.empty()) return forecasts;
  nearest_.select(index_.search(inputs), {&kNeighbors, 1});
  if (nearest_.size() == 0) return forecasts;

  double mean_distance = 1e-12;
  for (Index i = 0; i < nearest_.size(); ++i)
    mean_distance += nearest_.distance(i) / nearest_.size();
  double total = 0, outcomes = 0, errors = 0;
  for (Index i = 0; i < nearest_.size(); ++i) {
    const Index row = index_.row(nearest_.position(i));
    const double weight = std::exp(-kSharpness * nearest_.distance(i) / mean_distance);
    const double own =
        terms_.predict([&](Index j) { return terms_.level(j, *history_.from(1 + j, row)); });
    const double error = clipped(*history_.from(0, row) - own);
    total += weight;
    outcomes += weight * (own + error);
    errors += weight * error;
  }
  forecasts[1] = outcomes / total;
  forecasts[2] = fit + errors / total;
  return forecasts;
}

void RowRegressor::update(double outcome, Values inputs, Bag bag) {
  constexpr Index kErrorMemory = 128;  // rows
  constexpr Index kLongestWait = 1024;
  check(outcome, inputs);
  if (std::isnan(outcome)) return;
  if (rows() > 0) {
    const double error = clipped(outcome - fitted(inputs, bag));
    terms_.learn(error);
    add_to_mean(usual_error_, std::abs(error), rows(), kErrorMemory);
    if (!bag.empty() || sparse_.slots() > 0) {
      sparse_.admit();
      for (const Index plane : {kPlainWeights, kCrossedWeights}) {
        const bool crossed = plane == kCrossedWeights;
        sparse_.step(plane, crossed, error - sparse_.score(plane, crossed), 1, 1);
      }
    }
  }
  std::vector<double> row{outcome};
  row.insert(row.end(), inputs.begin(), inputs.end());
  history_.append(row);
  bags_.append(bag);
  if (rows() >= next_fit_) {
    terms_.fit(history_);
    next_fit_ = rows() + std::clamp<Index>(rows() / 4, 1, kLongestWait);
  }
  if (!inputs.empty()) index_.follow(indexed(), terms_.relevance());
  history_.forget_before(schedule_.oldest(rows()));
  bags_.forget_before(history_.first());
}

RowRegressor RowRegressor::regrouped(std::vector<Index> before, std::vector<Index> after) const {
  require(std::ssize(before) == inputs(), "the keys do not fit the columns");
  RowRegressor fresh(std::ssize(after), max_history_);
  Regrouping regrouping(std::move(before), std::move(after));
  std::vector<double> values(history_.columns());
  for (Index row = history_.first(); row < rows(); ++row) {
    history_.copy_row(row, values);
    regrouping.apply(Values(values).subspan(1), bags_[row]);
    fresh.update(values[0], regrouping.columns(), regrouping.bag());
  }
  return fresh;
}

void RowRegressor::serialize(const Archive& archive) {
  history_.serialize(archive.scope("history"));
  archive.check(history_.first() == schedule_.oldest(rows()), "history.first");
  bags_.serialize(archive.scope("bags"), history_.first(), rows());
  terms_.serialize(archive.scope("terms"));
  archive.value("next_fit", next_fit_, 1, kMostSteps);
  finite_size(archive, "usual_error", usual_error_);
  if (inputs() > 0) index_.serialize(archive.scope("index"), indexed());
  sparse_.serialize(archive.scope("sparse"));
}

}  // namespace analogon
