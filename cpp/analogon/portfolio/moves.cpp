#include "analogon/portfolio/moves.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/support/running_mean.hpp"

namespace analogon {
namespace {

constexpr double kMemory = 64;         // periods: about a quarter of a year of trading days
constexpr double kTypicalShare = 0.1;  // of each risk, so that a stale price does not look riskless
constexpr double kGreatGain = 0.5;
constexpr double kGreatSpreads = 10;
constexpr double kLeastSpread = 1e-8;

}  // namespace

bool all_between(Values values, double least, double most) {
  return std::ranges::all_of(values, [&](double value) { return least <= value && value <= most; });
}

MarketMoves::MarketMoves(Index assets)
    : moves_(assets), present_(assets), risks_(assets), variances_(assets), counts_(assets) {
  assess();
}

void MarketMoves::learn(Values relatives, Standings before, Standings after) {
  // One outlying gain would swamp every asset's move. Losses are bounded, and must be learnt in
  // full.
  const double highest = 1 + std::max(kGreatGain, kGreatSpreads * spread_);
  double total = 0;
  double count = 0;
  for (Index j = 0; j < std::ssize(moves_); ++j) {
    present_[j] = before[j] == Standing::trading && after[j] != Standing::halted ? 1 : 0;
    total += present_[j] * std::min(relatives[j], highest);
    count += present_[j];
  }
  const double mean = total > 1e-100 ? total / count : 1;
  market_ = std::min(mean - 1, 1.0);
  // A move is measured against a mean that includes it, which hides 1 / count of its variance.
  const double unbiased = count / std::max(count - 1, 1.0);
  for (Index j = 0; j < std::ssize(moves_); ++j) {
    moves_[j] = present_[j] > 0 ? std::min(relatives[j], highest) / mean - 1 : 0;
    counts_[j] = std::min(counts_[j] + present_[j], kMemory);
    if (present_[j] > 0) add_to_mean(variances_[j], unbiased * square(moves_[j]), counts_[j]);
  }
  assess();
}

void MarketMoves::assess() {
  double total = 0;
  double count = 0;
  for (Index j = 0; j < std::ssize(moves_); ++j) {
    total += present_[j] * std::sqrt(variances_[j]);
    count += present_[j];
  }
  spread_ = std::max(total / std::max(count, 1.0), kLeastSpread);
  for (Index j = 0; j < std::ssize(moves_); ++j) {
    const double typical = std::max(kTypicalShare, 1 / (1 + counts_[j]));
    risks_[j] = (1 - typical) * variances_[j] + typical * square(spread_);
  }
}

void MarketMoves::serialize(const Archive& archive) {
  archive.fixed("present", present_);
  archive.fixed("variances", variances_);
  archive.fixed("counts", counts_);
  archive.check(all_between(present_, 0, 1), "present");
  archive.check(all_between(variances_, 0, 1e100), "variances");
  archive.check(all_between(counts_, 0, kMemory), "counts");
  assess();
}

}  // namespace analogon
