// What was predicted for each row that awaits its label, to be scored when the label comes.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analogon/support/saved.hpp"

namespace analogon::classify {

struct Issued {
  Index classes = 0;                // known at the time
  std::vector<double> features;     // of the row
  std::vector<double> predictions;  // experts and summaries by classes; all 0 for one that slept
};

class IssuedLog {
 public:
  // When it is full, later rows are left out. Dropping the oldest would lose every one of them
  // before its label came.
  bool has_room() const { return numbers_ < kMostNumbers; }

  void add(Index row, Issued issued) {
    numbers_ += size_of(issued);
    rows_[row] = std::move(issued);
  }

  std::optional<Issued> take(Index row) {
    auto node = rows_.extract(row);
    if (!node) return {};
    numbers_ -= size_of(node.mapped());
    return std::move(node.mapped());
  }

  void forget_before(Index row) {
    while (!rows_.empty() && rows_.begin()->first < row) take(rows_.begin()->first);
  }

  // The sizes are those of one row, and the classes those known now.
  void serialize(const Archive& archive, Index features, Index predictions, Index classes);

 private:
  static constexpr Index kMostNumbers = Index{1} << 23;

  static Index size_of(const Issued& issued) {
    return std::ssize(issued.features) + std::ssize(issued.predictions);
  }

  std::map<Index, Issued> rows_;
  Index numbers_ = 0;
};

}  // namespace analogon::classify
