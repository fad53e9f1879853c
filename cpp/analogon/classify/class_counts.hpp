// What followed each node of the suffix index: a count for each class seen there, and no others.
#pragma once

#include <bit>
#include <span>

#include "analogon/classify/stream.hpp"
#include "analogon/match/suffix_trie.hpp"

namespace analogon::classify {

class ClassCounts {
 public:
  // A row is a repeat if the context one longer had already seen its class. Leaving repeats out
  // counts the longer contexts that a class followed, as Kneser-Ney smoothing does.
  struct Entry {
    std::int32_t label;
    std::int32_t rows;
    std::int32_t repeats;
  };
  struct Totals {
    std::uint32_t first;  // of its entries
    std::int32_t rows;
    std::int32_t repeats;
    std::uint16_t classes;
    std::uint16_t latest;  // the class of its last row
  };

  const Totals& totals(Node node) const { return nodes_[node]; }
  std::span<const Entry> entries(Node node) const {
    return {entries_.data() + nodes_[node].first, nodes_[node].classes};
  }

  static bool accepts(const History& history, Index row) {
    return !std::isnan(history.at(Stream::kLabel, row));
  }

  // A row reaches its nodes from the root down. An earlier row comes between them only to open a
  // new node.
  void add(Node node, const History& history, Index row) {
    const auto label = static_cast<std::int32_t>(*history.from(Stream::kLabel, row));
    if (node == nodes_.size()) nodes_.push_back({});
    Totals& totals = nodes_[node];
    Index at = totals.first;
    const Index end = at + totals.classes;
    while (at < end && entries_[at].label != label) ++at;
    if (at == end) {
      at = open(totals, label);
    } else if (row == row_) {
      ++nodes_[parent_].repeats;
      ++entries_[parent_entry_].repeats;
    }
    ++entries_[at].rows;
    ++totals.rows;
    totals.latest = static_cast<std::uint16_t>(label);
    if (row < row_) return;
    row_ = row;
    parent_ = node;
    parent_entry_ = at;
  }

  void clear() {
    nodes_.clear();
    entries_.clear();
    row_ = -1;
  }

 private:
  // A node's entries lie together, with room for a power of two. When full they move to the end.
  Index open(Totals& totals, std::int32_t label) {
    if (totals.classes == 0 || std::has_single_bit(totals.classes)) {
      const Index moved = entries_.size();
      if (moved > UINT32_MAX) throw std::bad_alloc();
      entries_.resize(moved + std::max(2 * totals.classes, 1));
      std::copy_n(entries_.data() + totals.first, totals.classes, entries_.data() + moved);
      totals.first = static_cast<std::uint32_t>(moved);
    }
    const Index at = Index{totals.first} + totals.classes++;
    entries_[at] = {label, 0, 0};
    return at;
  }

  Buffer<Totals> nodes_;
  Buffer<Entry> entries_;
  Index row_ = -1;  // the newest row, and the deepest place that it has reached
  Node parent_ = kNoNode;
  Index parent_entry_ = 0;
};

}  // namespace analogon::classify
