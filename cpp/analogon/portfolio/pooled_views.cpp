#include "analogon/portfolio/pooled_views.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/match/history.hpp"

namespace analogon {
namespace {

// In standard deviations either side of zero. They double, because large moves matter most.
constexpr std::array kEdges = {0.375, 0.75, 1.5, 3.0};

// A ridge of n observations says that a correlation is about 1 / sqrt(n) in size: 0.05 between one
// move and the next, and 0.02 for a drift over its noise (a yearly Sharpe ratio of a third).
constexpr double kSlopePrior = 400;
constexpr double kDriftPrior = 2500;

std::uint8_t cell_of(double size) {
  Index rank = 0;
  for (const double edge : kEdges) rank += static_cast<Index>(std::abs(size) > edge);
  return static_cast<std::uint8_t>(std::ssize(kEdges) + rank * (1 - 2 * std::signbit(size)));
}

}  // namespace

PooledViews::PooledViews(const MarketGrid& grid, Index assets, Index stocks)
    : windows_(grid.windows),
      blocks_(std::ssize(windows_)),
      assets_(assets),
      stocks_(stocks),
      keep_(grid.memory == 0 ? 1 : 1 - 1 / static_cast<double>(grid.memory)),
      lags_(windows_.back() * assets),
      cell_products_(blocks_ * kCells),
      cell_squares_(cell_products_.size()),
      own_products_((blocks_ + 2) * assets),
      own_squares_(own_products_.size()),
      precedent_rows_(kCells * kPrecedents, -1),
      precedent_assets_(precedent_rows_.size()),
      precedent_relatives_(precedent_rows_.size()),
      features_(own_products_.size()),
      cells_(blocks_ * assets, cell_of(0)),
      forecasts_((blocks_ + 1) * assets),
      own_terms_(own_products_.size()),
      weights_(assets),
      residuals_(assets) {
  for (Index block = 0; block < blocks_; ++block) {
    const Index lags = windows_[block] - (block == 0 ? 0 : windows_[block - 1]);
    priors_.push_back(kSlopePrior * static_cast<double>(lags));
  }
  priors_.insert(priors_.end(), {kSlopePrior, kDriftPrior});
}

void PooledViews::learn(const MarketMoves& market, Values relatives, Index row) {
  fit(market);
  note_precedents(relatives, row);
  std::copy_backward(lags_.begin(), lags_.end() - assets_, lags_.end());
  std::ranges::copy(market.moves(), lags_.begin());
  market_ = market.market();
  describe(market);
  forecast();
}

// The risks already include this period's moves, so a wild one weighs no more than a few dozen.
void PooledViews::fit(const MarketMoves& market) {
  const Index assets = assets_;
  const Values moves = market.moves();
  for (Index j = 0; j < assets; ++j) weights_[j] = market.present()[j] / market.risks()[j];
  // Flushing what has faded away keeps subnormal numbers, which are slow, out of the sums.
  const auto fade = [keep = keep_](double sum) { return std::abs(sum) < 1e-100 ? 0 : keep * sum; };
  for (auto* sums : {&cell_products_, &cell_squares_, &own_products_, &own_squares_}) {
    std::ranges::transform(*sums, sums->begin(), fade);
  }

  std::ranges::copy(moves, residuals_.begin());
  for (Index block = 0; block < blocks_; ++block) {
    const Index at = block * assets;
    for (Index j = 0; j < stocks_; ++j) {
      const Index cell = block * kCells + cells_[at + j];
      const double weighted = weights_[j] * features_[at + j];
      cell_products_[cell] += weighted * residuals_[j];
      cell_squares_[cell] += weighted * features_[at + j];
    }
    for (Index j = 0; j < assets; ++j) residuals_[j] = moves[j] - forecasts_[at + j];
  }
  for (Index at = 0; at < std::ssize(features_); at += assets) {
    for (Index j = 0; j < assets; ++j) {
      const double weighted = weights_[j] * features_[at + j];
      own_products_[at + j] += weighted * residuals_[j];
      own_squares_[at + j] += weighted * features_[at + j];
    }
    for (Index j = 0; j < assets; ++j) residuals_[j] -= own_terms_[at + j];
  }
}

void PooledViews::note_precedents(Values relatives, Index row) {
  std::array<Index, kCells> example{};
  example.fill(-1);
  for (Index j = 0; j < stocks_ && row >= windows_[0]; ++j) {
    if (weights_[j] > 0) example[cells_[j]] = j;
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
    double* const moves = features_.data() + block * assets;
    const double scale = 1 / (market.spread() * std::sqrt(windows_[block] - lag));
    std::fill_n(moves, assets, 0.0);
    for (; lag < windows_[block]; ++lag) {
      for (Index j = 0; j < assets; ++j) moves[j] += lags_[lag * assets + j];
    }
    std::uint8_t* const cells = cells_.data() + block * assets;
    for (Index j = 0; j < assets; ++j) cells[j] = cell_of(moves[j] * scale);
  }
  for (Index j = 0; j < assets; ++j) {
    const double deviation = std::sqrt(market.risks()[j]);
    features_[blocks_ * assets + j] = std::clamp(market_, -8 * deviation, 8 * deviation);
    features_[(blocks_ + 1) * assets + j] = deviation;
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
      forecasts_[at] =
          (block == 0 ? 0 : forecasts_[at - assets]) + slopes[cells_[at]] * features_[at];
    }
  }
  double* const own = forecasts_.data() + blocks_ * assets;
  std::copy_n(own - assets, assets, own);
  for (Index feature = 0; feature < blocks_ + 2; ++feature) {
    const double prior = priors_[feature];
    const Index at = feature * assets;
    for (Index j = 0; j < assets; ++j) {
      own_terms_[at + j] =
          features_[at + j] * own_products_[at + j] / (own_squares_[at + j] + prior);
    }
    for (Index j = 0; j < assets; ++j) own[j] += own_terms_[at + j];
  }
}

std::vector<Precedent> PooledViews::precedents(Index asset) const {
  std::vector<Precedent> found;
  const Index first = cells_[asset] * kPrecedents;
  for (Index i = first; i < first + kPrecedents && precedent_rows_[i] >= 0; ++i) {
    found.push_back({precedent_rows_[i], precedent_assets_[i], precedent_relatives_[i]});
  }
  return found;
}

void PooledViews::serialize(const Archive& archive, const MarketMoves& market, Index periods) {
  const auto numbers = [&](const char* name, auto& values, double least, double most) {
    archive.fixed(name, values);
    archive.check(std::ranges::all_of(values, [&](auto v) { return least <= v && v <= most; }),
                  name);
  };
  std::span<double> last_market(&market_, 1);
  numbers("market", last_market, -1, 1);
  numbers("lags", lags_, -1, 2 * kMostAssets);
  numbers("cell_products", cell_products_, -1e50, 1e50);
  numbers("cell_squares", cell_squares_, 0, 1e50);
  numbers("own_products", own_products_, -1e50, 1e50);
  numbers("own_squares", own_squares_, 0, 1e50);
  numbers("precedent_rows", precedent_rows_, -1, History::kMostRows);
  numbers("precedent_assets", precedent_assets_, 0, assets_ - 1);
  numbers("precedent_relatives", precedent_relatives_, 0, 1e100);
  if (!archive.loading() || periods == 0) return;
  describe(market);
  forecast();
}

}  // namespace analogon
