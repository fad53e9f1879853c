// What the experts of a forecast may know: the series and its side information so far.
//
// A gap in the series is filled with the forecast that was made for it. Filled values serve as
// lags, so long windows stay awake, and are never a target.
#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "analogon/match/context.hpp"
#include "analogon/match/schedule.hpp"

namespace analogon {

// The mean of the values less `origin`. Differences are summed, so a constant's mean is exact.
inline double mean_from(Values values, double origin) {
  const auto gap = [origin](double value) { return value - origin; };
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{}, gap) /
         std::ssize(values);
}

struct Past {
  // The columns of the history: two of the series, then four for each input. If there are inputs,
  // the series follows as one more, so that it can be smoothed in the same way.
  static constexpr Index kObserved = 0;  // NaN where missing or an outlier
  static constexpr Index kFilled = 1;
  static constexpr Index input(Index j) { return 2 + 4 * j; }  // NaN where missing or an outlier
  // The last known value less the first ever, and the level and seasonal index of a slow smoother
  // of that. NaN before the first.
  static constexpr Index carried(Index j) { return 3 + 4 * j; }
  static constexpr Index level(Index j) { return 4 + 4 * j; }
  static constexpr Index cycle(Index j) { return 5 + 4 * j; }

  static constexpr Index kLongGap = 8;  // rows

  History history{0, 0};
  Schedule schedule;
  std::vector<Index> seasons;   // ascending
  std::vector<bool> past_only;  // per input: not known until its row's outcome is
  Index horizon = 1;
  Index steps = 1;        // how many steps are forecast now: 1 or the horizon
  bool searching = true;  // whether the experts that search for precedents are awake

  Index start = -1;  // the row of the first observed value
  double first = 0;  // that value
  double unit = 0;   // the first distance from it, which brings any units into a float's range
  double mean = 0;   // of the observed values, with a long memory
  double low = 0;    // and their recent range
  double high = 0;
  Index gap = 0;  // rows since the last observed one

  Index now() const { return history.end(); }  // the next row
  Index age() const { return now() - start; }
  Index inputs() const { return std::ssize(past_only); }
  Index columns() const { return input(inputs() > 0 ? inputs() + 1 : 0); }

  // The first lag at which an input is known to a forecast `ahead` rows on.
  Index first_lag(Index j, Index ahead) const { return past_only[j] ? ahead : 0; }

  // Where a forecast may lie: near the recent range, and further out the further ahead it looks, as
  // a trend would. This stops a fit that has too few rows from running away.
  Bounds plausible(Index ahead) const { return {low - margin(ahead), high + margin(ahead)}; }
  double margin(Index ahead) const {
    const double rows = static_cast<double>(std::min<Index>(age() - gap, 4096));
    return (high - low) * (1 + 4 * static_cast<double>(ahead + gap) / rows);
  }

  bool observed(Index row) const { return !std::isnan(history.at(kObserved, row)); }

  // The first value stands for rows before it. The row must be below now().
  double filled(Index row) const {
    return *history.from(kFilled, std::max({row, start, history.first()}));
  }
  double change(Index row) const { return filled(row) - filled(row - 1); }

  // The mean of the rows begin..end - 1.
  double mean_of(Index begin, Index end) const {
    const double last = filled(end - 1);
    const Index held = std::max({begin, start, history.first()});
    if (held >= end) return last;
    const double mean_held =
        mean_from({history.from(kFilled, held), history.from(kFilled, end)}, last);
    if (held == begin) return last + mean_held;
    return last +
           (mean_held * (end - held) + (filled(begin) - last) * (held - begin)) / (end - begin);
  }

  // filled() of the last `rows` rows, written to `room` if the series is not yet that long.
  Values recent(Index rows, std::vector<double>& room) const {
    const Index begin = now() - rows;
    if (begin >= std::max(start, history.first())) {
      return {history.from(kFilled, begin), history.from(kFilled, now())};
    }
    room.resize(rows);
    for (Index i = 0; i < rows; ++i) room[i] = filled(begin + i);
    return room;
  }

  // The least whole number of seasons that reaches back from a target `ahead` rows on to a known
  // row.
  static Index cycles_back(Index season, Index ahead) {
    return ahead <= season ? season : (ahead + season - 1) / season * season;
  }
};

}  // namespace analogon
