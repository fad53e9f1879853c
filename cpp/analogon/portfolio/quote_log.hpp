// The rows that a portfolio was sent, so that one sent again can be compared, and a period dated.
// Opening prices and holidays are rows but not periods.
#pragma once

#include <algorithm>

#include "analogon/match/history.hpp"

namespace analogon {

class QuoteLog {
 public:
  explicit QuoteLog(Index width) : width_(width) {}  // of a row: its extras, then its quotes

  Index width() const { return width_; }
  Index first() const { return first_; }
  Index end() const { return first_ + periods_.size(); }
  Values quotes(Index row) const {
    return Table{quotes_.data(), periods_.size(), width_}.row(row - first_);
  }
  // The row that ended the period, or -1 if it is no longer kept.
  Index row_of(Index period) const {
    const Index place = std::ranges::upper_bound(periods_, period) - periods_.begin();
    return place < periods_.size() && periods_[place] == period + 1 ? first_ + place : -1;
  }

  // `periods` counts those ended so far, this row's included. Rows before `oldest` are dropped.
  void append(Values extras, Values quotes, Index periods, Index oldest) {
    periods_.push_back(periods);
    quotes_.resize(quotes_.size() + width_);
    std::ranges::copy(quotes, std::ranges::copy(extras, quotes_.end() - width_).out);
    if (oldest == 0 || periods_[0] > oldest) return;
    const Index dropped = std::ranges::upper_bound(periods_, oldest) - periods_.begin();
    periods_.drop_front(dropped);
    quotes_.drop_front(dropped * width_);
    first_ += dropped;
  }

  void serialize(const Archive& archive) {
    archive.value("first", first_, 0, History::kMostRows / 2);
    archive.growing("periods", periods_);
    archive.growing("quotes", quotes_);
    archive.check(std::ranges::is_sorted(periods_), "periods");
    archive.check(quotes_.size() == periods_.size() * width_, "quotes");
  }

 private:
  Index width_;
  Index first_ = 0;
  Buffer<Index> periods_;
  Buffer<double> quotes_;
};

}  // namespace analogon
