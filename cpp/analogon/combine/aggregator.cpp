#include "analogon/combine/aggregator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "analogon/simd/mix_loops.hpp"
#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

constexpr double kLargestValue = 1e60;  // so that squared regrets of squared loss stay finite

bool is_present(double value) { return !std::isnan(value); }

// The sum of one expert's class probabilities, or NaN if it gave none.
double total_of(Values probabilities) {
  double total = kMissing;
  for (const double probability : probabilities) {
    if (is_present(probability)) total = probability + (is_present(total) ? total : 0);
  }
  return total;
}

}  // namespace

Aggregator::Aggregator(const MixSettings& settings, Values prior, const CombinedParts& parts)
    : classes_(parts.classes) {
  for (const double level : parts.levels) {
    MixSettings own = settings;
    own.loss.quantile = level;
    mixers_.emplace_back(own, prior);
  }
  if (mixers_.empty()) mixers_.emplace_back(settings, prior);
}

std::optional<ForecastFault> Aggregator::fault(double outcome, Values forecasts) const {
  constexpr double kRounding = 0.05;  // of a sum of probabilities
  require(std::ssize(forecasts) == columns(), About{"forecasts"}, "has ", forecasts.size(),
          " columns; give ", columns());
  const bool probabilities = settings().loss.kind == LossKind::log;
  const double least = probabilities ? 0 : -kLargestValue;
  const double most = probabilities ? 1 : kLargestValue;
  const auto outside = [&](double value) { return value < least || value > most; };
  const char* advice = probabilities
                           ? "log loss takes outcomes and probabilities from 0 to 1"
                           : "give a number of at most 1e60 in size, or NaN if it is missing";
  if (classes_ > 0) {
    if (outcome < 0 || outcome >= classes_) return ForecastFault{-1, "give one of the classes"};
  } else if (outside(outcome)) {
    return ForecastFault{-1, advice};
  }
  if (outcome == 0 && settings().loss.kind == LossKind::percentage) {
    return ForecastFault{
        -1, "percentage loss is undefined at 0, so give NaN there or choose another loss"};
  }
  if (!mixers_[0].admits(outcome)) {
    std::ostringstream text;
    text << "it is past the rule's bound of " << settings().bound
         << ", so give a larger one or none";
    return ForecastFault{-1, text.str()};
  }
  if (!simd::loops<simd::MixLoops>().all_within(forecasts.data(), least, most, columns())) {
    return ForecastFault{std::ranges::find_if(forecasts, outside) - forecasts.begin(), advice};
  }
  for (Index first = 0; classes_ > 0 && first < columns(); first += classes_) {
    if (std::abs(total_of(forecasts.subspan(first, classes_)) - 1) > kRounding) {
      return ForecastFault{first, "give each expert probabilities that sum to 1 over the classes"};
    }
  }
  return {};
}

void Aggregator::check(double outcome, Values forecasts) const {
  const std::optional<ForecastFault> found = fault(outcome, forecasts);
  if (!found) return;
  if (found->column < 0) reject(About{"y"}, "is ", outcome, "; ", found->advice);
  reject(About{"forecasts", -1, found->column}, "is ", forecasts[found->column], "; ",
         found->advice);
}

// An expert that is present gives the probability 0 to a class that it leaves out.
Values Aggregator::part_of(Values forecasts, Index part) const {
  if (parts() == 1) return forecasts;
  scratch_.resize(experts());
  for (Index j = 0; j < experts(); ++j) {
    const Values own = forecasts.subspan(j * parts(), parts());
    const bool left_out = classes_ > 0 && !is_present(own[part]) && is_present(total_of(own));
    scratch_[j] = left_out ? 0 : own[part];
  }
  return scratch_;
}

void Aggregator::mix(Values forecasts, std::span<double> mixed, std::span<double> weights) const {
  for (Index part = 0; part < parts(); ++part) {
    const Index own = classes_ > 0 ? 0 : part;
    mixed[part] =
        mixers_[own].predict(part_of(forecasts, part), weights.subspan(own * experts(), experts()));
  }
}

void Aggregator::finish(std::span<double> mixed) const {
  if (classes_ > 0) {
    const double total = std::accumulate(mixed.begin(), mixed.end(), 0.0);
    for (double& probability : mixed) probability /= total;
  } else if (parts() > 1) {
    scratch_.clear();
    std::ranges::copy_if(mixed, std::back_inserter(scratch_), is_present);
    std::ranges::sort(scratch_);
    auto next = scratch_.begin();
    for (double& quantile : mixed) {
      if (is_present(quantile)) quantile = *next++;
    }
  }
}

void Aggregator::learn(Values forecasts, Values mixed, double outcome) {
  if (!is_present(outcome)) return;
  if (classes_ > 0) {
    const auto label = static_cast<Index>(outcome);
    return mixers_[0].learn(part_of(forecasts, label), mixed[label], 1);
  }
  for (Index part = 0; part < parts(); ++part) {
    mixers_[part].learn(part_of(forecasts, part), mixed[part], outcome);
  }
}

void Aggregator::serialize(const Archive& archive) {
  for (Index i = 0; i < std::ssize(mixers_); ++i) {
    mixers_[i].serialize(i == 0 ? archive.scope("mixer") : archive.scope("mixer", i));
  }
}

}  // namespace analogon
