#include "analogon/local/spread.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/support/order_statistics.hpp"

namespace analogon::local {
namespace {

Spread spread_of(std::vector<double>& values) {
  const Index n = std::ssize(values);
  const Index outer = n < 10 ? 0 : static_cast<Index>(std::ceil(std::sqrt(n) / 8));
  const double centre = median(values);
  auto [low, high] = trimmed_range(values, outer);
  if (low == high) {
    low = std::ranges::min(values);
    high = std::ranges::max(values);
  }
  const double width = high - low;
  if (width < 1e-200) return {centre, 0, low, high};
  low -= width;
  high += width;

  double sum = 0, squares = 0;
  for (const double value : values) {
    const double gap = (std::clamp(value, low, high) - centre) / width;
    sum += gap;
    squares += gap * gap;
  }
  return {centre, 1 / (width * std::sqrt(squares / n - square(sum / n))), low, high};
}

}  // namespace

std::vector<Spread> spreads(Table rows, Job& job, std::span<const AsinhTransform> transforms) {
  std::vector<Spread> found(rows.columns);
  job.split(rows.columns, kPiece / 8 / rows.rows, [&](Index begin, Index end, int) {
    std::vector<double> values(rows.rows);
    for (Index j = begin; j < end; ++j) {
      const AsinhTransform transform = transforms.empty() ? AsinhTransform{} : transforms[j];
      for (Index i = 0; i < rows.rows; ++i) values[i] = transform(rows.row(i)[j]);
      found[j] = spread_of(values);
    }
  });
  return found;
}

}  // namespace analogon::local
