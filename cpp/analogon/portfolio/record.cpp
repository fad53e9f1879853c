#include "analogon/portfolio/record.hpp"

#include <algorithm>
#include <array>

#include "analogon/match/context.hpp"
#include "analogon/portfolio/moves.hpp"
#include "analogon/portfolio/side_scores.hpp"
#include "analogon/simd/simplex_loops.hpp"

namespace analogon {

MarketRecord::MarketRecord(Index assets, Index stocks, Index sides)
    : assets_(assets),
      stocks_(stocks),
      first_lags_(stocks, 1),
      history_(assets + sides, 1),
      moments_(2, 0),
      row_(assets + sides) {
  first_lags_.resize(assets, Context::kUnused);
  first_lags_.resize(assets + sides, 1);
  fit_table();
}

void MarketRecord::fit_table() {
  excess_.resize((history_.end() - history_.first()) * assets_ + simd::kExcessPad);
}

Relatives MarketRecord::table(Index row, std::vector<const double*>& columns) const {
  columns.resize(assets_);
  for (Index j = 0; j < assets_; ++j) columns[j] = history_.from(j, row);
  return {excess_.data() + (row - history_.first()) * assets_, columns};
}

void MarketRecord::append(Values relatives, Values sides) {
  std::array<double, 2> moments{};
  for (const double relative : relatives.first(stocks_)) {
    moments[0] += relative - 1;
    moments[1] += square(relative - 1);
  }
  moments_.append(moments);
  std::ranges::copy(sides, std::ranges::copy(relatives, row_.begin()).out);
  history_.append(row_);
  fit_table();
  simd::loops<simd::SimplexLoops>().excess(relatives.data(), std::ssize(relatives),
                                           excess_.end() - simd::kExcessPad - relatives.size());
}

void MarketRecord::forget_before(Index row) {
  if (row <= history_.first()) return;
  excess_.drop_front((row - history_.first()) * assets_);
  history_.forget_before(row);
  moments_.forget_before(row);
}

MarketRecord MarketRecord::since(Index row) const {
  MarketRecord copy(assets_, stocks_, sides());
  copy.history_.start_at(row);
  copy.moments_.start_at(row);
  std::vector<double> cells(row_.size());
  for (; row < history_.end(); ++row) {
    history_.copy_row(row, cells);
    copy.append(Values(cells).first(assets_), Values(cells).subspan(assets_));
  }
  return copy;
}

void MarketRecord::serialize(const Archive& archive) {
  const Index width = history_.columns();
  Index first = history_.first();
  std::vector<double> rows;
  rows.reserve((history_.end() - first) * width);
  for (Index row = first; row < history_.end(); ++row) {
    for (Index j = 0; j < width; ++j) rows.push_back(history_.at(j, row));
  }
  archive.value("first", first, 0, History::kMostRows / 2);
  archive.growing("relatives", rows);
  if (!archive.loading()) return;
  archive.check(std::ssize(rows) % width == 0, "relatives");
  history_.start_at(first);
  moments_.start_at(first);
  for (Index at = 0; at < std::ssize(rows); at += width) {
    const Values relatives = Values(rows).subspan(at, assets_);
    const Values scores = Values(rows).subspan(at + assets_, sides());
    archive.check(
        all_between(relatives, 0, 1e100) && all_between(scores, -kLargestScore, kLargestScore),
        "relatives");
    append(relatives, scores);
  }
}

}  // namespace analogon
