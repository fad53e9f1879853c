#include "analogon/forecast/backtest.hpp"

#include <numeric>

#include "analogon/support/job.hpp"

namespace analogon {

// A calendar's breaks can put more rows in a context than it has places.
Backtest::Backtest(const Sources& sources)
    : settings_(sources.settings),
      given_(sources.given.since(sources.given.end() - settings_.horizon -
                                 2 * prior::kLongestContext)),
      floor_(sources.floor),
      knowledge_(sources.knowledge),
      first_row_(sources.given.end()) {}

void Backtest::follow(const Sources& sources) {
  given_.follow(sources.given);
  floor_.follow(sources.floor);
  knowledge_.follow(sources.knowledge);
}

void Backtest::surprises(std::span<double> out, const Watcher& watcher) const {
  require(std::ssize(out) == rows(), "the array for the results does not fit the run");
  Job job(1, watcher);
  for (Index i = 0; i < rows(); ++i) {
    out[i] = surprise_of(given_.at(0, first_row_ + i), sources(), first_row_ + i);
    job.watch();
  }
}

void Backtest::forecasts(Index first_step, TableView<double> means, TableView<double> quantiles,
                         const Watcher& watcher) const {
  const Index last_step = first_step + means.columns - 1;
  const Index levels = quantiles.columns > 0 ? std::ssize(settings_.quantiles) : 0;
  require(first_step >= 1 && last_step <= settings_.horizon && means.rows == rows() &&
              quantiles.rows == rows() && quantiles.columns == means.columns * levels,
          "the arrays for the results do not fit the run");
  std::fill_n(means.data, means.rows * means.columns, kMissing);
  std::fill_n(quantiles.data, quantiles.rows * quantiles.columns, kMissing);

  Job job(1, watcher);
  std::vector<Index> steps;
  for (Index origin = std::max<Index>(first_row_ - last_step + 1, 0);
       origin + first_step <= given_.end(); ++origin) {
    Outlook outlook(sources(), origin);
    if (last_step == 1 && levels == 0) {
      means.row(origin - first_row_)[0] = outlook.next_mean();
      if (origin % 64 == 0) job.watch();
      continue;
    }
    const Index nearest = std::max(first_step, first_row_ - origin + 1);
    steps.resize(std::max<Index>(std::min(last_step, given_.end() - origin) - nearest + 1, 0));
    std::iota(steps.begin(), steps.end(), nearest);
    const std::span<const Outlook::Step> made = outlook.forecast(steps);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Index row = origin + steps[i] - 1 - first_row_, column = steps[i] - first_step;
      means.row(row)[column] = made[i].forecast.mean;
      if (levels > 0)
        made[i].forecast.quantiles(settings_.quantiles,
                                   quantiles.row(row).subspan(column * levels));
    }
    job.watch();
  }
}

}  // namespace analogon
