#include "analogon/gp/warp.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analogon/gp/survey.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::gp {

void Warp::check(Index columns) const {
  for (const Input& input : inputs) {
    require(input.column >= 0 && input.column < columns && std::abs(input.origin) <= 1e100 &&
                input.unit >= 1e-200 && input.unit <= 1e101,
            "the scale of input ", input.column, " does not fit the data");
  }
}

std::vector<double> Warp::apply(Table x) const {
  std::vector<double> result(x.data, x.data + x.rows * x.columns);
  for (const auto& [column, origin, unit] : inputs) {
    for (Index i = 0; i < x.rows; ++i) {
      double& value = result[i * x.columns + column];
      value = std::copysign(std::log1p(std::abs(value - origin) / unit), value - origin);
    }
  }
  return result;
}

std::vector<double> Warp::undo(Table warped) const {
  std::vector<double> result(warped.data, warped.data + warped.rows * warped.columns);
  for (const auto& [column, origin, unit] : inputs) {
    for (Index i = 0; i < warped.rows; ++i) {
      double& value = result[i * warped.columns + column];
      value = origin + std::copysign(unit * std::expm1(std::abs(value)), value);
    }
  }
  return result;
}

WarpCandidates::WarpCandidates(Table x) {
  for (Index column = 0; column < x.columns; ++column) {
    std::vector<double> levels = distinct_values(x, column);
    const Index count = std::ssize(levels);
    if (count < 4) continue;
    const double middle = (levels[(count - 1) / 2] + levels[count / 2]) / 2;
    if (middle - levels.front() > levels.back() - middle) std::ranges::reverse(levels);
    const auto reach = [&](double value) { return std::abs(value - levels.front()); };
    const double position = reach(middle) / reach(levels.back());
    if (position > 0.3 || reach(levels[1]) < 1e-190) continue;
    spans_magnitudes = spans_magnitudes || position < 0.05;
    // The last puts a geometric series, with or without a zero before it, at about even steps.
    const double first = reach(levels[1 + count / 50]);
    const std::array units{4 * reach(middle), reach(middle), reach(levels[1 + count / 8]),
                           first * first / reach(levels[2 + count / 25])};
    warps.resize(units.size());
    for (std::size_t i = 0; i < units.size(); ++i) {
      warps[i].inputs.push_back({column, levels.front(), std::max(units[i], 1e-200)});
    }
  }
}

}  // namespace analogon::gp
