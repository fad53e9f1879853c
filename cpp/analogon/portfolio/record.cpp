#include "analogon/portfolio/record.hpp"

#include <algorithm>
#include <array>

#include "analogon/match/context.hpp"
#include "analogon/simd/simplex_loops.hpp"

namespace analogon {

MarketRecord::MarketRecord(Index assets, Index stocks)
    : stocks_(stocks), first_lags_(stocks, 1), history_(assets, 1), moments_(2, 0) {
  first_lags_.resize(assets, Context::kUnused);
  fit_table();
}

void MarketRecord::fit_table() {
  excess_.resize((history_.end() - history_.first()) * history_.columns() + simd::kExcessPad);
}

Relatives MarketRecord::table(Index row, std::vector<const double*>& columns) const {
  columns.resize(history_.columns());
  for (Index j = 0; j < history_.columns(); ++j) columns[j] = history_.from(j, row);
  return {excess_.data() + (row - history_.first()) * history_.columns(), columns};
}

void MarketRecord::append(Values relatives) {
  std::array<double, 2> moments{};
  for (const double relative : relatives.first(stocks_)) {
    moments[0] += relative - 1;
    moments[1] += square(relative - 1);
  }
  moments_.append(moments);
  history_.append(relatives);
  fit_table();
  simd::loops<simd::SimplexLoops>().excess(relatives.data(), std::ssize(relatives),
                                           excess_.end() - simd::kExcessPad - relatives.size());
}

void MarketRecord::forget_before(Index row) {
  if (row <= history_.first()) return;
  excess_.drop_front((row - history_.first()) * history_.columns());
  history_.forget_before(row);
  moments_.forget_before(row);
}

void MarketRecord::forget_from(Index row) {
  history_.forget_from(row);
  moments_.forget_from(row);
  fit_table();
}

void MarketRecord::serialize(const Archive& archive) {
  const Index assets = history_.columns();
  Index first = history_.first();
  std::vector<double> rows;
  rows.reserve((history_.end() - first) * assets);
  for (Index row = first; row < history_.end(); ++row) {
    for (Index j = 0; j < assets; ++j) rows.push_back(history_.at(j, row));
  }
  archive.value("first", first, 0, History::kMostRows / 2);
  archive.growing("relatives", rows);
  if (!archive.loading()) return;
  archive.check(std::ssize(rows) % assets == 0 &&
                    std::ranges::all_of(rows, [](double x) { return 0 <= x && x <= 1e100; }),
                "relatives");
  history_.start_at(first);
  moments_.start_at(first);
  for (Index at = 0; at < std::ssize(rows); at += assets) append(Values(rows).subspan(at, assets));
}

}  // namespace analogon
