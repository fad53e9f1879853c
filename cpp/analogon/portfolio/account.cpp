#include "analogon/portfolio/account.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/simd/simplex_loops.hpp"

namespace analogon {

Settlement settle(Values weights, Values relatives, Index stocks, std::span<double> held) {
  const auto [turnover, growth] = simd::loops<simd::SimplexLoops>().settle(
      weights.data(), relatives.data(), std::ssize(held), stocks, held.data());
  return {turnover, growth};
}

void allocate(Values target, Values held, Standings standings, std::span<double> out) {
  double free = 1;
  double wanted = 0;
  double trading = 0;
  for (Index j = 0; j < std::ssize(out); ++j) {
    if (standings[j] == Standing::halted) free -= held[j];
    if (standings[j] != Standing::trading) continue;
    trading += 1;
    if (!target.empty()) wanted += target[j];
  }
  free = std::max(free, 0.0);
  const bool equal = !(wanted > 1e-300);
  const double scale = free / (equal ? trading : wanted);
  for (Index j = 0; j < std::ssize(out); ++j) {
    if (standings[j] == Standing::trading) {
      out[j] = equal ? scale : target[j] * scale;
    } else {
      out[j] = standings[j] == Standing::halted ? held[j] : 0;
    }
  }
}

void buy_and_hold(Values held, Standings standings, Index stocks, std::span<double> out) {
  const bool invested = std::ranges::any_of(held, [](double weight) { return weight > 0; });
  if (invested) return allocate(held, held, standings, out);
  for (Index j = 0; j < std::ssize(out); ++j) out[j] = j < stocks ? 1 : 0;
  allocate(out, held, standings, out);
}

}  // namespace analogon
