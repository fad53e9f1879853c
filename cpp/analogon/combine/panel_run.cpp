#include "analogon/combine/panel_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analogon/support/errors.hpp"
#include "analogon/support/order_statistics.hpp"
#include "analogon/support/running_mean.hpp"

namespace analogon {
namespace {

bool has_units(const MixSettings& settings) {
  using enum LossKind;
  const LossKind loss = settings.loss.kind;
  return settings.bound == 0 && (loss == squared || loss == absolute || loss == pinball);
}

// Takes the rows in the order of their issue, one series after another unless they are pooled.
class PanelRun {
 public:
  PanelRun(const Aggregator& start, const OutsideForecasts& panel, bool pooled,
           TableView<double> mixed, TableView<double> weights)
      : start_(start),
        panel_(panel),
        pooled_(pooled),
        mixed_(mixed),
        weights_(weights),
        aggregator_(start),
        asked_(ordered(panel.issued)),
        answered_(ordered(panel.known)),
        scales_(pooled && rows() > 0 ? panel.series.back() + 1 : 0),
        errors_(start.columns()),
        remixed_(start.parts()),
        unused_(start.weights()) {}

  Index rows() const { return panel_.forecasts.rows; }

  void check(Index row) const {
    start_.check(panel_.outcomes[row], panel_.forecasts.row(row));
    require(panel_.known[row] > panel_.issued[row], "an outcome is known before its forecast");
  }

  void predict(Index step) {
    const Index row = asked_[step];
    if (step > 0 && group(row) != group(asked_[step - 1])) {
      aggregator_ = start_;
      next_ = step;
    }
    // The row's own outcome comes later, so the loop stays within its group.
    while (panel_.known[answered_[next_]] <= panel_.issued[row]) learn(answered_[next_++]);
    aggregator_.mix(panel_.forecasts.row(row), mixed_.row(row), weights_.row(row));
  }

  static void update(Index /*step*/) {}

 private:
  struct Scale {
    double mean = 0;
    double rows = 0;
  };

  Index group(Index row) const { return pooled_ ? 0 : panel_.series[row]; }

  std::vector<Index> ordered(std::span<const Index> times) const {
    std::vector<Index> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](Index row) { return std::tuple(group(row), times[row], row); });
    return order;
  }

  // The typical absolute error of the row's series, this row included. The median of the experts
  // is taken, since one of them may be absurd.
  double scale_after(Index row) {
    constexpr double kMemory = 64;  // rows
    auto end = errors_.begin();
    for (const double forecast : panel_.forecasts.row(row)) {
      if (!std::isnan(forecast)) *end++ = std::abs(forecast - panel_.outcomes[row]);
    }
    if (end == errors_.begin()) return 0;
    const double error = median(std::span(errors_.begin(), end));
    Scale& scale = scales_[panel_.series[row]];
    add_to_mean(scale.mean, error, ++scale.rows, kMemory);
    return scale.mean;
  }

  // Pooled outcomes come many at a time. Each is mixed again by the latest weights, since steps
  // that were all taken from the weights of their issue would overshoot.
  void learn(Index row) {
    constexpr double kLargestError = 1e30;  // scales
    Values forecasts = panel_.forecasts.row(row);
    double outcome = panel_.outcomes[row];
    if (std::isnan(outcome)) return;
    if (!pooled_) return aggregator_.learn(forecasts, mixed_.row(row), outcome);
    if (has_units(aggregator_.settings())) {
      const double scale = scale_after(row);
      if (scale == 0) return;
      std::ranges::transform(forecasts, errors_.begin(), [&](double forecast) {
        return Bounds{-kLargestError, kLargestError}.clip((forecast - outcome) / scale);
      });
      forecasts = errors_;
      outcome = 0;
    }
    aggregator_.mix(forecasts, remixed_, unused_);
    aggregator_.learn(forecasts, remixed_, outcome);
  }

  const Aggregator& start_;
  const OutsideForecasts& panel_;
  bool pooled_;
  TableView<double> mixed_;
  TableView<double> weights_;
  Aggregator aggregator_;
  std::vector<Index> asked_;
  std::vector<Index> answered_;
  Index next_ = 0;  // among the rows whose outcome is known
  std::vector<Scale> scales_;
  std::vector<double> errors_;
  std::vector<double> remixed_;
  std::vector<double> unused_;
};

}  // namespace

void combine_panel(const Aggregator& start, const OutsideForecasts& panel, bool pooled,
                   TableView<double> predictions, TableView<double> weights,
                   const Watcher& watcher) {
  const Index rows = panel.forecasts.rows;
  for (const auto& column : {panel.series, panel.issued, panel.known}) {
    require(std::ssize(column) == rows, "the panel's columns differ in length");
  }
  require(std::ranges::is_sorted(panel.series) &&
              (rows == 0 || (panel.series.front() == 0 && panel.series.back() < rows)),
          "the panel's series are not numbered in order");
  PanelRun run(start, panel, pooled, predictions, weights);
  drive(run, watcher);
  for (Index row = 0; row < rows; ++row) start.finish(predictions.row(row));
}

}  // namespace analogon
