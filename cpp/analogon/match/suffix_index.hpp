// The partition matcher: for every window k and level l, the running statistics of the past rows
// whose quantized context equals the present one. A step costs one walk per level.
//
// The index comes in generations, each with its own cell edges. It is a function of the history, so
// it is never saved: follow() rebuilds it after a load.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "analogon/match/generations.hpp"
#include "analogon/match/symbols.hpp"

namespace analogon {

// What a decision keeps per node, for one level.
template <class T>
concept NodeStatistics = requires(T statistics, const History& history, Node node, Index row) {
  { statistics.accepts(history, row) } -> std::convertible_to<bool>;  // is its outcome known?
  statistics.add(node, history, row);  // `node` is known already, or the next in turn
  statistics.clear();
};

// Windows 0..windows and levels 1..levels. A growing grid opens them as the logarithm of the row
// count rises, which is what consistency needs; until then their experts have no match.
struct PartitionGrid {
  static constexpr Index kMostWindows = 32;  // all that a growing grid opens in 2^31 rows
  static constexpr Index kMostLevels = 16;

  Index windows = kMostWindows;
  Index levels = kMostLevels;
  bool growing = true;

  Index windows_at(Index rows) const { return growing ? std::min(windows, bits(rows)) : windows; }
  Index levels_at(Index rows) const {
    return growing ? std::min(levels, (bits(rows) + 1) / 2) : levels;
  }
  static double prior(Index window, Index level) { return 1 / square(window * level); }

 private:
  static Index bits(Index rows) { return std::bit_width(static_cast<std::uint64_t>(rows | 1)); }
};

template <NodeStatistics Statistics>
class SuffixIndex {
 public:
  // See Context for `first_lags`, and Symbols for `labels`. Each level starts from a copy of
  // `empty`.
  SuffixIndex(PartitionGrid grid, const std::vector<Index>& first_lags, std::vector<bool> labels,
              Schedule schedule, const Statistics& empty)
      : grid_(grid),
        context_(first_lags, grid.windows),
        labels_(std::move(labels)),
        schedule_(schedule),
        lasting_(!grid.growing && schedule.keeps_all() &&
                 labels_ == std::vector(first_lags.size(), true)),
        query_(context_.taps().size()),
        path_(grid.windows + 1) {
    generations_.live.levels.assign(grid.levels, {{}, empty});
    generations_.next = generations_.live;
  }

  const PartitionGrid& grid() const { return grid_; }
  const Symbols& symbols() const { return live().symbols; }

  const Statistics& statistics(Index level) const { return live().levels[level - 1].statistics; }

  // Catches up with the history. Call after each row, before old rows are forgotten, and after a
  // load.
  void follow(const History& history) { follow(history, history.end()); }

  // The same, as if the history ended after `rows` rows.
  void follow(const History& history, Index rows) {
    generations_.follow(
        schedule_, rows, [&](Index swap) { return lasting_ ? std::min<Index>(swap, 1) : swap; },
        [&](Generation& generation) { begin(generation, history); },
        [&](Generation& generation, Index end) { extend(generation, history, end); });
  }

  // Calls visit(level, statistics, path) for each open level, where path[k] is the node of window k
  // or kNoNode. Window 0 is the side information of the row alone, or every row if there is none.
  // Not for two threads at once.
  template <class Visit>
  void match(const History& history, const Present& present, const Visit& visit) const {
    if (live().key <= 0) return;
    const Symbols& symbols = live().symbols;
    const Index windows = grid_.windows_at(live().key);
    for (Index i = 0; i < context_.width(windows); ++i) {
      const Tap tap = context_.taps()[i];
      const Index row = present.row - tap.lag;
      query_[i] = row < symbols.end() ? symbols.code(tap.column, row)
                                      : symbols.encode(tap.column, present.at(history, tap));
    }
    const std::span<Node> path(path_.data(), windows + 1);
    for (Index level = 1; level <= grid_.levels_at(live().key); ++level) {
      const auto query = [&](Index window) {
        return symbols.symbol(context_, window, level, [&](Index i) { return query_[i]; });
      };
      const Level& at = live().levels[level - 1];
      at.trie.find(query, symbol_of(symbols, level), path);
      visit(level, at.statistics, std::span<const Node>(path));
    }
  }

  // The rows behind one node of the last match(), by comparing each in turn: for explanations.
  std::vector<Index> matched_rows(const History& history, Index window, Index level) const {
    std::vector<Index> rows;
    if (window > grid_.windows_at(live().key) || level > grid_.levels_at(live().key)) return rows;
    const Symbols& symbols = live().symbols;
    const auto past = symbol_of(symbols, level);
    for (Index row = symbols.origin(); row < symbols.end(); ++row) {
      bool same = live().levels[0].statistics.accepts(history, row);
      for (Index k = 0; same && k <= window; ++k) {
        const Symbol now = symbols.symbol(context_, k, level, [&](Index i) { return query_[i]; });
        same = now != kNoSymbol && now == past(row - symbols.origin(), k);
      }
      if (same) rows.push_back(row);
    }
    return rows;
  }

 private:
  struct Level {
    SuffixTrie trie;
    Statistics statistics;
  };
  struct Generation {
    Index key = -1;  // the swap at which it goes live
    Symbols symbols;
    std::vector<Level> levels;
  };

  const Generation& live() const { return generations_.live; }

  // An item is a row counted from the generation's origin.
  auto symbol_of(const Symbols& symbols, Index level) const {
    return [this, &symbols, level](Index item, Index window) {
      return symbols.symbol(context_, window, level, [&](Index i) {
        const Tap tap = context_.taps()[i];
        return symbols.code(tap.column, symbols.origin() + item - tap.lag);
      });
    };
  }

  void begin(Generation& generation, const History& history) const {
    const Index swap = generation.key;
    generation.symbols.reset(history, context_, labels_, schedule_.origin(swap),
                             schedule_.start(swap));
    for (Level& level : generation.levels) {
      level.trie.clear();
      level.statistics.clear();
    }
  }

  void extend(Generation& generation, const History& history, Index end) const {
    Symbols& symbols = generation.symbols;
    const Index origin = symbols.origin();
    const Index depths = grid_.windows_at(generation.key) + 1;
    for (Index row = symbols.end(); row < end; ++row) {
      symbols.append(history);
      if (!generation.levels[0].statistics.accepts(history, row)) continue;
      for (Index level = 1; level <= grid_.levels_at(generation.key); ++level) {
        Level& at = generation.levels[level - 1];
        at.trie.insert(row - origin, depths, symbol_of(symbols, level), [&](Node node, Index item) {
          at.statistics.add(node, history, origin + item);
        });
      }
    }
  }

  PartitionGrid grid_;
  Context context_;
  std::vector<bool> labels_;
  Schedule schedule_;
  bool lasting_;  // labels have no edges, so a fixed grid that keeps every row needs one generation
  Generations<Generation> generations_;
  mutable std::vector<Symbols::Code> query_;
  mutable std::vector<Node> path_;
};

}  // namespace analogon
