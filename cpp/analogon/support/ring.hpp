// The latest rows of a table, addressed by absolute row number. Memory grows with the rows pushed,
// up to the capacity.
#pragma once

#include <span>

#include "analogon/support/archive.hpp"
#include "analogon/support/buffer.hpp"

namespace analogon {

class Ring {
 public:
  Ring(Index capacity, Index width) : capacity_(capacity), width_(width) {}

  // Adds the row `row`, which follows the last one pushed, in place of the oldest. Fill all of it.
  std::span<double> push(Index row) {
    end_ = row + 1;
    if (held_ < capacity_) {
      values_.resize((held_ + 1) * width_);
      newest_ = held_++;
    } else if (++newest_ == capacity_) {
      newest_ = 0;
    }
    return {values_.data() + newest_ * width_, static_cast<std::size_t>(width_)};
  }

  bool holds(Index row) const { return end_ - held_ <= row && row < end_; }

  // Empty if the row is not held.
  Values operator[](Index row) const {
    if (!holds(row)) return {};
    const Index slot = newest_ - (end_ - 1 - row);
    return {values_.data() + (slot < 0 ? slot + capacity_ : slot) * width_,
            static_cast<std::size_t>(width_)};
  }
  double at(Index row, Index column) const { return holds(row) ? (*this)[row][column] : kMissing; }

  void serialize(const Archive& archive) {
    archive.value("end", end_, 0, Index{1} << 54);
    archive.value("held", held_, 0, capacity_);
    const bool full = held_ == capacity_;
    archive.value("newest", newest_, full ? 0 : held_ - 1, held_ - 1);
    archive.growing("values", values_);
    archive.check(values_.size() == held_ * width_, "values");
  }

 private:
  Index capacity_;
  Index width_;
  Index end_ = 0;
  Index held_ = 0;
  Index newest_ = -1;
  Buffer<double> values_;
};

}  // namespace analogon
