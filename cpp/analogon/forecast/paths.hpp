// Paths drawn from the distributions of the coming steps, and the quantiles of their sums.
//
// Each step keeps its own distribution. The steps are joined by a Gaussian copula, whose loadings
// and fadings come from the prior (prior/distribution.hpp).
#pragma once

#include <cstdint>

#include "analogon/forecast/prior/distribution.hpp"

namespace analogon {

// `steps` are 1, 2, ... ahead. Fills a row of `paths` for each path.
void sample_paths(std::span<const prior::Distribution> steps, std::uint64_t seed,
                  TableView<double> paths);

// Of the sum of all the steps, from a fixed sample.
void total_quantiles(std::span<const prior::Distribution> steps, Values levels,
                     std::span<double> quantiles);

void sample_quantiles(Values sorted, Values levels, std::span<double> quantiles);

}  // namespace analogon
