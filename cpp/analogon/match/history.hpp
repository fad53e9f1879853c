// The rows that a model remembers, a contiguous array per column, addressed by absolute row number.
//
// Each column is padded with NaN on both sides, so a scan needs no special case for a window that
// starts before the first row or a vector that runs past the last.
#pragma once

#include <vector>

#include "analogon/support/archive.hpp"
#include "analogon/support/buffer.hpp"

namespace analogon {

class History {
 public:
  static constexpr Index kTrail = 32;                 // readable rows past end()
  static constexpr Index kMostRows = Index{1} << 53;  // row numbers stay exact as doubles

  // `lead` rows before first() are readable: pass the longest lag that a scan will use.
  History(Index columns, Index lead, Index first_row = 0);

  Index columns() const { return std::ssize(columns_); }
  Index lead() const { return lead_; }
  Index first() const { return first_; }
  Index end() const { return end_; }  // the number of rows ever appended

  const double* from(Index column, Index row) const {
    return columns_[column].data() + (row - first_ + lead_);
  }
  // NaN for a row that is not held.
  double at(Index column, Index row) const {
    return first_ <= row && row < end_ ? *from(column, row) : kMissing;
  }
  void copy_row(Index row, std::span<double> out) const {
    for (Index column = 0; column < columns(); ++column) out[column] = at(column, row);
  }
  void set(Index column, Index row, double value) {
    columns_[column][row - first_ + lead_] = value;
  }

  void start_at(Index row) { first_ = end_ = row; }  // numbers the rows of an empty history
  void append(Values row);
  void extend(Index rows);               // by rows of NaN
  History since(Index row) const;        // a copy without the earlier rows
  void follow(const History& original);  // appends its newest row
  void forget_before(Index row);
  void serialize(const Archive& archive);

 private:
  std::vector<Buffer<double>> columns_;
  Index lead_;
  Index first_ = 0;
  Index end_ = 0;
};

}  // namespace analogon
