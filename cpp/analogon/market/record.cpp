#include "analogon/market/record.hpp"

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
  table_.resize((history_.end() - history_.first()) * history_.columns() + simd::kSimplexPad, 1.0);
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
  std::ranges::copy(relatives, table_.end() - simd::kSimplexPad - relatives.size());
}

void MarketRecord::forget_before(Index row) {
  if (row <= history_.first()) return;
  table_.drop_front((row - history_.first()) * history_.columns());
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
  std::vector<double> rows(table(first), table(history_.end()));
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
