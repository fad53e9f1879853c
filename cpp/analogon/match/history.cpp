#include "analogon/match/history.hpp"

#include <algorithm>

namespace analogon {

History::History(Index columns, Index lead, Index first_row)
    : columns_(columns), lead_(lead), first_(first_row), end_(first_row) {
  for (Buffer<double>& column : columns_) column.resize(lead_ + kTrail, kMissing);
}

void History::append(Values row) {
  for (Index column = 0; column < columns(); ++column) {
    columns_[column].push_back(kMissing);
    set(column, end_, row[column]);
  }
  ++end_;
}

void History::extend(Index rows) {
  for (Buffer<double>& column : columns_) column.resize(column.size() + rows, kMissing);
  end_ += rows;
}

History History::since(Index row) const {
  History copy(columns(), lead_, std::max(row, first_));
  for (Index column = 0; column < columns(); ++column) {
    copy.columns_[column].resize(lead_ + end_ - copy.first_ + kTrail, kMissing);
    std::copy(from(column, copy.first_), from(column, end_), copy.columns_[column].data() + lead_);
  }
  copy.end_ = end_;
  return copy;
}

void History::follow(const History& original) {
  for (Index column = 0; column < columns(); ++column) {
    columns_[column].push_back(kMissing);
    set(column, end_, original.at(column, end_));
  }
  ++end_;
}

void History::forget_before(Index row) {
  if (row <= first_) return;
  for (Buffer<double>& column : columns_) {
    column.drop_front(row - first_);
    std::fill_n(column.data(), lead_, kMissing);
  }
  first_ = row;
}

void History::serialize(const Archive& archive) {
  archive.value("first", first_, 0, kMostRows);
  archive.value("end", end_, first_, kMostRows);
  for (Index column = 0; column < columns(); ++column) {
    const Archive part = archive.scope("column", column);
    std::vector<double> values;
    if (!archive.loading()) values.assign(from(column, first_), from(column, end_));
    part.growing("values", values);
    if (!archive.loading()) continue;
    part.check(std::ssize(values) == end_ - first_, "values");
    columns_[column].resize(lead_ + std::ssize(values) + kTrail, kMissing);
    std::copy(values.begin(), values.end(), columns_[column].data() + lead_);
  }
}

}  // namespace analogon
