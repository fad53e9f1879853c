// The running mean behind every scale of a stream, which is a mean of sizes or of their squares.
//
// It is a plain mean of the first `memory` values, and from then on an exponential one with the
// gain 1 / memory. A caller makes it robust by winsorising each value at a multiple of the mean.
#pragma once

#include <algorithm>

#include "analogon/support/numbers.hpp"

namespace analogon {

// `value` is the count-th, from 1 on. The division does not wait for the mean, so that updates of
// several means overlap.
template <class Count, class Memory = double>
constexpr void add_to_mean(double& mean, double value, Count count, Memory memory = kInfinity) {
  mean += 1 / std::min<double>(count, memory) * (value - mean);
}

}  // namespace analogon
