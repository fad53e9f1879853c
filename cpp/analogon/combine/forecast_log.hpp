// The rows that a Combiner remembers, to pair a late outcome with its forecasts and to recognise a
// period sent again. Only a row with a time can be named later, so the log starts with the first.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "analogon/support/archive.hpp"
#include "analogon/support/buffer.hpp"

namespace analogon {

class ForecastLog {
 public:
  // A record is the mix that was issued, a number for each part; the outcome, NaN while it is
  // awaited; and the forecasts.
  using Record = std::span<double>;
  static void write(Record record, Values mixed, double outcome, Values forecasts);

  // A `max_history` of 0 keeps every row.
  ForecastLog(Index parts, Index forecasts, Index max_history)
      : width_(parts + 1 + forecasts), limit_(max_history) {}

  Index end() const { return end_; }
  Index first() const { return end_ - (limit_ > 0 ? std::min(limit_, held()) : held()); }

  void append(Values mixed, double outcome, Values forecasts, bool dated);

  // The record of a row, or for a negative row the stray with that instant. Empty if there is none.
  Record find(Index row, Index instant);

  // A stray is a period that first arrived after later ones, and so has no row.
  Record add_stray(Index instant, Values mixed, Values forecasts);

  void serialize(const Archive& archive);

 private:
  struct Stray {
    Index arrival;  // it is dropped with this row
    std::vector<double> record;
  };

  Index held() const { return records_.size() / width_; }
  void serialize_strays(const Archive& archive);

  Index width_;
  Index limit_;
  Index end_ = 0;
  Buffer<double> records_;  // of the latest rows: up to twice the limit
  std::map<Index, Stray> strays_;
};

}  // namespace analogon
