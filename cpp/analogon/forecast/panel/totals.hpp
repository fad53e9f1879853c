// The distribution of a sum of series at each coming step.
//
// Its mean is the sum of their means. Their errors are joined by a Gaussian copula with one common
// factor, whose weight gives the sum the variance that their past changes over as many rows imply.
#pragma once

#include "analogon/forecast/panel/panel.hpp"

namespace analogon::panel {

struct Summand {
  Index series;
  const prior::Distribution* steps;
};

// The series must end at one time. `out` has a row for each step: the mean, and then the quantiles
// of the settings.
void total(const Panel& panel, std::span<const Summand> series, TableView<double> out, Job& job);

}  // namespace analogon::panel
