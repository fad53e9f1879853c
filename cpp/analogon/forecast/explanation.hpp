// Why a forecast is what it is.
#pragma once

#include <string>
#include <vector>

#include "analogon/forecast/experts/experts.hpp"

namespace analogon {

// A forecast's components, which add up to it. Only a model with a prior has them.
struct ForecastParts {
  double level = 0;  // the mean of the latest cycle, without the inputs' effects
  double trend = 0;
  double season = 0;
  double calendar = 0;  // the day of the month or year
  std::vector<double> inputs = {};
};

struct ForecastExplanation {
  double prediction = 0;
  ForecastParts parts;
  std::vector<std::string> names;  // of the experts
  std::vector<double> forecasts;
  std::vector<double> weights;
  Index matcher = -1;  // the weightiest expert that draws on past moments
  Precedents precedents;

  void add(std::string name, double forecast, double weight) {
    names.push_back(std::move(name));
    forecasts.push_back(forecast);
    weights.push_back(weight);
  }

  // Adds a group's experts; precedents_of(j) gives the moments of its j-th.
  template <class Group, class PrecedentsOf>
  void add(const Group& group, const double* their_forecasts, const double* their_weights,
           const PrecedentsOf& precedents_of) {
    Index best = -1;
    for (Index j = 0; j < group.size(); ++j) {
      add(group.name(j), their_forecasts[j], their_weights[j]);
      if (!std::isnan(their_forecasts[j]) && (best < 0 || their_weights[j] > their_weights[best]))
        best = j;
    }
    if (best < 0 || (matcher >= 0 && their_weights[best] <= weights[matcher])) return;
    Precedents found = precedents_of(best);
    if (found.matches.empty()) return;
    matcher = std::ssize(names) - group.size() + best;
    precedents = std::move(found);
  }
};

}  // namespace analogon
