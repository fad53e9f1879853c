#include "analogon/portfolio/pooled_views.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/match/history.hpp"
#include "analogon/portfolio/saving.hpp"
#include "analogon/portfolio/side_scores.hpp"

namespace analogon {
namespace {

// In standard deviations either side of zero. They double, because large moves matter most.
constexpr std::array kEdges = {0.375, 0.75, 1.5, 3.0};

// A ridge of n observations says that a correlation is about 1 / sqrt(n) in size: 0.05 between one
// move and the next, and 0.02 for a drift over its noise (a yearly Sharpe ratio of a third).
constexpr double kSlopePrior = 400;
constexpr double kDriftPrior = 2500;

// Counting in floating point lets a loop over the assets use vector instructions.
std::uint8_t cell_of(double size) {
  double rank = 0;
  for (const double edge : kEdges) rank += std::isgreater(std::abs(size), edge) ? 1.0 : 0.0;
  return static_cast<std::uint8_t>(static_cast<int>(kEdges.size() + std::copysign(rank, size)));
}

}  // namespace

PooledViews::PooledViews(const MarketGrid& grid, Index assets, Index stocks, Index sides)
    : windows_(grid.windows),
      blocks_(std::ssize(windows_)),
      assets_(assets),
      stocks_(stocks),
      keep_(grid.memory == 0 ? 1 : 1 - 1 / static_cast<double>(grid.memory)),
      lags_(windows_.back() * assets),
      sides_(sides),
      cell_products_(blocks_ * kCells),
      cell_squares_(cell_products_.size()),
      own_products_((blocks_ + 2 + sides) * assets),
      own_squares_(own_products_.size()),
      precedent_rows_(kCells * kPrecedents, -1),
      precedent_assets_(precedent_rows_.size()),
      precedent_relatives_(precedent_rows_.size()),
      present_{own_products_, std::vector(blocks_ * assets, cell_of(0)),
               std::vector<double>((blocks_ + 1) * assets), own_products_},
      weights_(assets),
      residuals_(assets) {
  for (Index block = 0; block < blocks_; ++block) {
    const Index lags = windows_[block] - (block == 0 ? 0 : windows_[block - 1]);
    priors_.push_back(kSlopePrior * static_cast<double>(lags));
  }
  priors_.insert(priors_.end(), {kSlopePrior, kDriftPrior});
  priors_.insert(priors_.end(), sides, kSlopePrior);
}

void PooledViews::learn(const MarketMoves& outcome, Values relatives, Index row) {
  const Situation& then = waiting_.empty() ? present_ : waiting_.front();
  fit(then, outcome);
  note_precedents(then, relatives, row);
  if (!waiting_.empty()) waiting_.pop_front();
}

void PooledViews::observe(const MarketMoves& market, Values sides) {
  std::ranges::copy(sides, sides_.begin());
  std::copy_backward(lags_.begin(), lags_.end() - assets_, lags_.end());
  std::ranges::copy(market.moves(), lags_.begin());
  market_ = market.market();
  describe(market);
  forecast();
}

// The risks already include this period's moves, so an outlier weighs no more than a few dozen.
void PooledViews::fit(const Situation& then, const MarketMoves& outcome) {
  const Index assets = assets_;
  const Values moves = outcome.moves();
  for (Index j = 0; j < assets; ++j) weights_[j] = outcome.present()[j] / outcome.risks()[j];
  // Flushing what has faded away keeps subnormal numbers, which are slow, out of the sums.
  const auto fade = [keep = keep_](double sum) { return std::abs(sum) < 1e-100 ? 0 : keep * sum; };
  for (auto* sums : {&cell_products_, &cell_squares_, &own_products_, &own_squares_}) {
    if (keep_ < 1) std::ranges::transform(*sums, sums->begin(), fade);
  }

  std::ranges::copy(moves, residuals_.begin());
  for (Index block = 0; block < blocks_; ++block) {
    const Index at = block * assets;
    for (Index j = 0; j < stocks_; ++j) {
      const Index cell = block * kCells + then.cells[at + j];
      const double weighted = weights_[j] * then.features[at + j];
      cell_products_[cell] += weighted * residuals_[j];
      cell_squares_[cell] += weighted * then.features[at + j];
    }
    for (Index j = 0; j < assets; ++j) residuals_[j] = moves[j] - then.forecasts[at + j];
  }
  for (Index at = 0; at < std::ssize(then.features); at += assets) {
    for (Index j = 0; j < assets; ++j) {
      const double weighted = weights_[j] * then.features[at + j];
      own_products_[at + j] += weighted * residuals_[j];
      own_squares_[at + j] += weighted * then.features[at + j];
    }
    for (Index j = 0; j < assets; ++j) residuals_[j] -= then.own_terms[at + j];
  }
}

void PooledViews::note_precedents(const Situation& then, Values relatives, Index row) {
  std::array<Index, kCells> example{};
  example.fill(-1);
  for (Index j = 0; j < stocks_ && row >= windows_[0]; ++j) {
    if (weights_[j] > 0) example[then.cells[j]] = j;
  }
  for (Index cell = 0; cell < kCells; ++cell) {
    if (example[cell] < 0) continue;
    const auto push = [&](auto& list, auto newest) {
      const auto first = list.begin() + cell * kPrecedents;
      std::copy_backward(first, first + kPrecedents - 1, first + kPrecedents);
      *first = newest;
    };
    push(precedent_rows_, row);
    push(precedent_assets_, example[cell]);
    push(precedent_relatives_, relatives[example[cell]]);
  }
}

void PooledViews::describe(const MarketMoves& market) {
  const Index assets = assets_;
  Index lag = 0;
  for (Index block = 0; block < blocks_; ++block) {
    double* const moves = present_.features.data() + block * assets;
    const double scale = 1 / (market.spread() * std::sqrt(windows_[block] - lag));
    std::fill_n(moves, assets, 0.0);
    for (; lag < windows_[block]; ++lag) {
      for (Index j = 0; j < assets; ++j) moves[j] += lags_[lag * assets + j];
    }
    std::uint8_t* const cells = present_.cells.data() + block * assets;
    for (Index j = 0; j < assets; ++j) cells[j] = cell_of(moves[j] * scale);
  }
  for (Index j = 0; j < assets; ++j) {
    const double deviation = std::sqrt(market.risks()[j]);
    present_.features[blocks_ * assets + j] = std::clamp(market_, -8 * deviation, 8 * deviation);
    present_.features[(blocks_ + 1) * assets + j] = deviation;
    for (Index side = 0; side < std::ssize(sides_); ++side) {
      present_.features[(blocks_ + 2 + side) * assets + j] = deviation * sides_[side];
    }
  }
}

void PooledViews::forecast() {
  const Index assets = assets_;
  for (Index block = 0; block < blocks_; ++block) {
    // A cell's slope is drawn toward that of all the cells together, and that toward zero.
    const double* const products = cell_products_.data() + block * kCells;
    const double* const squares = cell_squares_.data() + block * kCells;
    const double prior = priors_[block];
    const double common = std::accumulate(products, products + kCells, 0.0) /
                          std::accumulate(squares, squares + kCells, prior);
    std::array<double, kCells> slopes{};
    for (Index cell = 0; cell < kCells; ++cell) {
      slopes[cell] = (products[cell] + prior * common) / (squares[cell] + prior);
    }
    for (Index at = block * assets, end = at + stocks_; at < end; ++at) {
      present_.forecasts[at] = (block == 0 ? 0 : present_.forecasts[at - assets]) +
                               slopes[present_.cells[at]] * present_.features[at];
    }
  }
  double* const own = present_.forecasts.data() + blocks_ * assets;
  std::copy_n(own - assets, assets, own);
  for (Index feature = 0; feature < std::ssize(priors_); ++feature) {
    const double prior = priors_[feature];
    const Index at = feature * assets;
    for (Index j = 0; j < assets; ++j) {
      present_.own_terms[at + j] =
          present_.features[at + j] * own_products_[at + j] / (own_squares_[at + j] + prior);
    }
    for (Index j = 0; j < assets; ++j) own[j] += present_.own_terms[at + j];
  }
}

std::vector<Precedent> PooledViews::precedents(Index asset) const {
  std::vector<Precedent> found;
  const Index first = present_.cells[asset] * kPrecedents;
  for (Index i = first; i < first + kPrecedents && precedent_rows_[i] >= 0; ++i) {
    found.push_back({precedent_rows_[i], 1, precedent_assets_[i], precedent_relatives_[i]});
  }
  return found;
}

void PooledViews::Situation::serialize(const Archive& archive) {
  serialize_within(archive, "features", features, -1e50, 1e50);
  serialize_within(archive, "forecasts", forecasts, -1e50, 1e50);
  serialize_within(archive, "own_terms", own_terms, -1e50, 1e50);
  serialize_within(archive, "cells", cells, 0, kCells - 1);
}

void PooledViews::serialize(const Archive& archive, const MarketMoves& market, Index periods,
                            Index waiting) {
  std::span<double> last_market(&market_, 1);
  serialize_within(archive, "market", last_market, -1, 1);
  serialize_within(archive, "lags", lags_, -1, 2 * kMostAssets);
  serialize_within(archive, "cell_products", cell_products_, -1e50, 1e50);
  serialize_within(archive, "cell_squares", cell_squares_, 0, 1e50);
  serialize_within(archive, "own_products", own_products_, -1e50, 1e50);
  serialize_within(archive, "own_squares", own_squares_, 0, 1e50);
  serialize_within(archive, "precedent_rows", precedent_rows_, -1, History::kMostRows);
  serialize_within(archive, "precedent_assets", precedent_assets_, 0, assets_ - 1);
  serialize_within(archive, "precedent_relatives", precedent_relatives_, 0, 1e100);
  if (!sides_.empty()) serialize_within(archive, "sides", sides_, -kLargestScore, kLargestScore);
  serialize_waiting(archive, waiting_, waiting, present_);
  if (!archive.loading() || periods == 0) return;
  describe(market);
  forecast();
}

}  // namespace analogon
