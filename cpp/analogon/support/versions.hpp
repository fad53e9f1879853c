// A value that changes now and then, and what it was at each recent row.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "analogon/support/saved.hpp"

namespace analogon {

template <class T>
class Versions {
 public:
  const T& latest() const { return *entries_.back().value; }
  // The oldest version stands for all earlier rows.
  const T& at(Index row) const { return *place_of(row)->value; }

  void set(Index row, T value) {
    if (entries_.back().row == row) entries_.pop_back();
    entries_.push_back({row, std::make_shared<const T>(std::move(value))});
  }
  void forget_before(Index row) {
    if (entries_.size() > 1 && entries_[1].row <= row)
      entries_.erase(entries_.begin(), place_of(row));
  }
  // Takes the latest version of the original that this was copied from. Values are shared.
  void follow(const Versions& original) {
    if (entries_.back().value != original.entries_.back().value)
      entries_.push_back(original.entries_.back());
  }

  // `context` goes on to T::serialize.
  template <class... Context>
  void serialize(const Archive& archive, Index end_row, const Context&... context) {
    std::vector<Index> rows(entries_.size());
    std::ranges::transform(entries_, rows.begin(), &Entry::row);
    archive.growing("rows", rows);
    archive.check(!rows.empty() && std::ranges::is_sorted(rows) && rows.back() <= end_row, "rows");
    if (archive.loading()) entries_.clear();
    for (Index i = 0; i < std::ssize(rows); ++i) {
      T value = archive.loading() ? T() : *entries_[i].value;
      value.serialize(archive.scope("version", i), context...);
      if (archive.loading())
        entries_.push_back({rows[i], std::make_shared<const T>(std::move(value))});
    }
  }

 private:
  struct Entry {
    Index row;
    std::shared_ptr<const T> value;
  };

  auto place_of(Index row) const {
    return std::ranges::upper_bound(entries_.begin() + 1, entries_.end(), row, {}, &Entry::row) - 1;
  }

  std::vector<Entry> entries_{{-1, std::make_shared<const T>()}};
};

}  // namespace analogon
