// Why a one-step forecast is what it is.
#pragma once

#include <string>
#include <vector>

#include "analogon/forecast/experts/group.hpp"

namespace analogon {

struct ForecastExplanation {
  double prediction = 0;
  std::vector<std::string> names;  // of the experts
  std::vector<double> forecasts;
  std::vector<double> weights;
  Index matcher = -1;  // the weightiest expert that draws on past moments
  Precedents precedents;

  // Adds a group's experts; precedents_of(j) gives the moments of its j-th.
  template <class Group, class PrecedentsOf>
  void add(const Group& group, const double* their_forecasts, const double* their_weights,
           const PrecedentsOf& precedents_of) {
    Index best = -1;
    for (Index j = 0; j < group.size(); ++j) {
      names.push_back(group.name(j));
      forecasts.push_back(their_forecasts[j]);
      weights.push_back(their_weights[j]);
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
