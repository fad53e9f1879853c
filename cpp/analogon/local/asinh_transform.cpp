#include "analogon/local/asinh_transform.hpp"

#include <algorithm>

namespace analogon::local {
namespace {

constexpr Index kQuantiles = 128;
constexpr double kEvenEnough = 0.9;  // a normal column has 0.98, an exponential one 0.87

// The correlation of the transformed values, which ascend and are not all equal, with their ranks.
double evenness(Values values, Values ranks, AsinhTransform transform) {
  const double n = std::ssize(values), low = transform(values.front());
  const double width = transform(values.back()) - low;
  double sum = 0, squares = 0, products = 0, rank_squares = 0;
  for (Index i = 0; i < std::ssize(values); ++i) {
    const double x = (transform(values[i]) - low) / width;
    sum += x;
    squares += x * x;
    products += x * ranks[i];
    rank_squares += square(ranks[i]);
  }
  return products / std::sqrt((squares - sum * sum / n) * rank_squares);
}

AsinhTransform transform_of(std::vector<double>& column) {
  std::ranges::sort(column);
  const Index n = std::ssize(column), count = std::min(n, kQuantiles);
  std::vector<double> values(count), ranks(count);
  for (Index i = 0; i < count; ++i) values[i] = column[(2 * i + 1) * n / (2 * count)];
  if (values.front() == values.back()) return {};
  for (Index i = 0; i < count; ++i) {  // equal values share a rank, and the ranks sum to 0
    const auto tied = std::ranges::equal_range(values, values[i]);
    ranks[i] = (tied.begin() - values.begin()) - (values.end() - tied.end());
  }

  AsinhTransform best;
  double most = evenness(values, ranks, best);
  if (most > kEvenEnough) return best;
  most += 0.02;  // a smaller gain is not worth a transform
  for (const double origin : {values.front(), values[count / 2], values.back()}) {
    std::vector<double> gaps;
    for (const double value : values) {
      if (std::abs(value - origin) >= kLeastKnee) gaps.push_back(std::abs(value - origin));
    }
    if (gaps.empty()) continue;
    std::ranges::sort(gaps);
    for (const Index part : {2, 4, 8, 16}) {
      const AsinhTransform transform{origin, gaps[gaps.size() / part]};
      const double found = evenness(values, ranks, transform);
      if (found > most + 1e-3) {
        most = found;
        best = transform;
      }
    }
  }
  return best;
}

}  // namespace

std::vector<AsinhTransform> asinh_transforms(Table rows, Job& job) {
  std::vector<AsinhTransform> found(rows.columns);
  job.split(rows.columns, kPiece / 16 / rows.rows, [&](Index begin, Index end, int) {
    std::vector<double> column(rows.rows);
    for (Index j = begin; j < end; ++j) {
      for (Index i = 0; i < rows.rows; ++i) column[i] = rows.row(i)[j];
      found[j] = transform_of(column);
    }
  });
  return found;
}

}  // namespace analogon::local
