#include "analogon/forecast/panel/naive.hpp"

namespace analogon::panel {

double seasonal_naive(const Panel& panel, Index series, TableView<double> out) {
  const Member& member = *panel.member(series);
  const ForecastSettings& settings = panel.settings();
  const std::vector<Index> seasons =
      settings.calendar_seasons ? member.dates->timeline.seasons() : settings.whole_seasons();
  const Index rows = member.rows(), cycle = seasons.empty() || seasons[0] >= rows ? 1 : seasons[0];
  double sizes = 0, squares = 0, count = 0, last = kMissing;
  for (Index row = 0; row < rows; ++row) {
    const double value = member.given.at(0, row), change = value - member.given.at(0, row - cycle);
    last = std::isnan(value) ? last : value;
    if (std::isnan(change)) continue;
    sizes += std::abs(change);
    squares += square(change);
    ++count;
  }
  for (Index step = 0; step < out.rows; ++step) {
    Index row = rows - cycle + step % cycle;
    while (row >= 0 && std::isnan(member.given.at(0, row))) row -= cycle;
    const Index cycles = step / cycle + 1;
    out.row(step)[0] = row >= 0 ? member.given.at(0, row) : last;
    out.row(step)[1] = std::sqrt(static_cast<double>(cycles) * squares / std::max(count, 1.0));
  }
  return sizes > 0 ? sizes / count : kMissing;
}

}  // namespace analogon::panel
