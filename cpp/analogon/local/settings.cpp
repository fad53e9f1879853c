#include "analogon/local/settings.hpp"

#include <algorithm>
#include <cmath>

namespace analogon::local {

Points::Points(const Settings& settings, Table rows, Job& job) : table_(rows) {
  const bool scaled = !settings.scale.empty();
  const bool cubes = settings.method == Method::partition;
  if (!scaled && !cubes) return;
  storage_ = Aligned<double>(rows.rows * rows.columns);
  table_.data = storage_.data();
  constexpr double kFarthest = 1e140;
  const double offset = scaled ? 0.5 : 0;  // puts the centre in the middle of a cube
  job.split(rows.rows, kPiece / rows.columns, [&](Index begin, Index end, int) {
    for (Index i = begin; i < end; ++i) {
      for (Index j = 0; j < rows.columns; ++j) {
        double x = rows.row(i)[j];
        if (scaled) x = (settings.transforms[j](x) - settings.centre[j]) * settings.scale[j];
        if (cubes) x = std::floor(x / settings.size + offset);
        storage_[i * rows.columns + j] = std::clamp(x, -kFarthest, kFarthest);
      }
    }
  });
}

Index first_unusable(Values values) {
  const auto found =
      std::ranges::find_if(values, [](double value) { return !(std::abs(value) <= kLargest); });
  return found == values.end() ? -1 : found - values.begin();
}

}  // namespace analogon::local
