// The pooled per-asset experts, whose step costs the same however long the history.
//
// A whole market's state never recurs, but one asset's does, in itself or in another asset. Each
// window adds a block of lags to the one before it (1, 2, 3, 4-5, 6-10 for the usual windows). An
// asset's move against the market over a block falls in one of nine cells, and the cell knows, from
// every asset that has been in it, what share of such a move followed in the next period. A
// window's view adds up the forecasts of its blocks, each fitted to what the earlier ones left.
//
// The last view adds what is particular to each asset: its own response to each block and to the
// market's last move, its own drift, and its response to each column of side information. Every
// slope is a ridge estimate weighted by 1 / risk.
#pragma once

#include <array>
#include <deque>

#include "analogon/portfolio/moves.hpp"
#include "analogon/portfolio/views.hpp"

namespace analogon {

class PooledViews {
 public:
  static constexpr Index kCells = 9;
  static constexpr Index kPrecedents = 16;  // kept for each cell

  // Assets from `stocks` on (cash) neither teach the pool nor learn from it.
  PooledViews(const MarketGrid& grid, Index assets, Index stocks, Index sides);

  // Under a delay, keeps the present forecasts until their outcome comes.
  void wait() { waiting_.push_back(present_); }
  // Learns the outcome of the oldest forecasts, which were for `row`. Call observe() next.
  void learn(const MarketMoves& outcome, Values relatives, Index row);
  // Takes the latest period, and forecasts from it.
  void observe(const MarketMoves& market, Values sides);

  // Each asset's expected move against the market.
  Values gains(Index view) const { return slice(present_.forecasts, view); }

  // The latest times at which some asset stood where `asset` does in the first block.
  std::vector<Precedent> precedents(Index asset) const;

  // Call after the market's moves have been loaded.
  void serialize(const Archive& archive, const MarketMoves& market, Index periods, Index waiting);

 private:
  // The features are the blocks, the market's move, a constant and the side information.
  struct Situation {
    std::vector<double> features;     // features x assets
    std::vector<std::uint8_t> cells;  // blocks x assets
    std::vector<double> forecasts;    // (blocks + 1) x assets
    std::vector<double> own_terms;    // features x assets

    void serialize(const Archive& archive);
  };

  Values slice(const std::vector<double>& table, Index row) const {
    return Values(table).subspan(row * assets_, assets_);
  }
  void fit(const Situation& then, const MarketMoves& outcome);
  void note_precedents(const Situation& then, Values relatives, Index row);
  void describe(const MarketMoves& market);
  void forecast();

  std::vector<Index> windows_;
  Index blocks_;
  Index assets_;
  Index stocks_;
  double keep_;  // what a period leaves of the statistics before it

  std::vector<double> lags_;  // the latest moves, newest first: lags x assets
  double market_ = 0;
  std::vector<double> sides_;
  // Weighted sums of feature * residual and of feature^2.
  std::vector<double> cell_products_, cell_squares_;  // blocks x cells
  std::vector<double> own_products_, own_squares_;    // features x assets
  // cells x kPrecedents, newest first
  std::vector<Index> precedent_rows_, precedent_assets_;
  std::vector<double> precedent_relatives_;
  std::deque<Situation> waiting_;

  // These follow from the above.
  std::vector<double> priors_;  // per feature: the ridge, in observations
  Situation present_;
  std::vector<double> weights_, residuals_;
};

}  // namespace analogon
