// Which cells of the history make up the context of a row.
//
// A column known before the outcome (first lag 0) gives lags 0..k to the window k. Any other
// column, with first lag h, gives lags h..h + k - 1. One step ahead that is x[i-k..i] and
// y[i-k..i-1]. Taps are ordered so that each window is a prefix of the next.
#pragma once

#include <algorithm>
#include <vector>

#include "analogon/match/history.hpp"

namespace analogon {

struct Tap {
  Index column;
  Index lag;
};

class Context {
 public:
  static constexpr Index kUnused = -1;  // the first lag of a column that is no part of the context

  Context(const std::vector<Index>& first_lags, Index longest_window) {
    for (Index column = 0; column < std::ssize(first_lags); ++column) {
      if (first_lags[column] != kUnused) columns_.push_back(column);
    }
    for (Index window = 0; window <= longest_window; ++window) {
      for (Index column = 0; column < std::ssize(first_lags); ++column) {
        const Index first = first_lags[column];
        if (first == kUnused || (first > 0 && window == 0)) continue;
        taps_.push_back({column, first == 0 ? window : first + window - 1});
        reach_ = std::max(reach_, taps_.back().lag);
      }
      widths_.push_back(std::ssize(taps_));
    }
  }

  const std::vector<Index>& columns() const { return columns_; }  // that are used
  const std::vector<Tap>& taps() const { return taps_; }
  Index longest_window() const { return std::ssize(widths_) - 1; }
  Index width(Index window) const { return window < 0 ? 0 : widths_[window]; }
  Index reach() const { return reach_; }  // the longest lag

 private:
  std::vector<Index> columns_;
  std::vector<Tap> taps_;
  std::vector<Index> widths_;
  Index reach_ = 0;
};

// The row to be predicted. `ahead` holds what is known of the rows from history.end() on, with the
// history's columns; it may be empty. One step ahead, row is history.end().
struct Present {
  Index row;
  Table ahead;

  double at(const History& history, Tap tap) const {
    const Index beyond = row - tap.lag - history.end();
    if (beyond < 0) return history.at(tap.column, row - tap.lag);
    return beyond < ahead.rows ? ahead.row(beyond)[tap.column] : kMissing;
  }
};

}  // namespace analogon
