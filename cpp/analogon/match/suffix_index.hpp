// The partition matcher: for every window k and level l, the running statistics of the past rows
// whose quantized context equals the present one. A step costs one walk per level.
//
// New cell edges, or dropping old rows, need a new index. The next generation is built beside the
// live one, a few rows per step, and takes over at the schedule's swap. The whole index is a
// function of the history, so it is never saved: follow() rebuilds it after a load.
#pragma once

#include <bit>
#include <utility>
#include <vector>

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
    live_.levels.assign(grid.levels, {{}, empty});
    next_.levels.assign(grid.levels, {{}, empty});
  }

  const PartitionGrid& grid() const { return grid_; }
  const Symbols& symbols() const { return live_.symbols; }

  // Catches up with the history. Call after each row, before old rows are forgotten, and after a
  // load.
  void follow(const History& history) { follow(history, history.end()); }

  // The same, as if the history ended after `rows` rows.
  void follow(const History& history, Index rows) {
    const Index swap = schedule_.last_swap(lasting_ ? std::min<Index>(rows, 1) : rows);
    if (live_.swap != swap) {
      if (next_.swap == swap) {
        std::swap(live_, next_);
      } else {
        begin(live_, history, swap);
      }
    }
    extend(live_, history, rows);

    const Index coming = schedule_.next_swap(rows);
    if (lasting_ || rows < schedule_.start(coming)) return;
    if (next_.swap != coming) begin(next_, history, coming);
    extend(next_, history, schedule_.built(rows));
  }

  // Calls visit(level, statistics, path) for each open level, where path[k] is the node of window k
  // or kNoNode. Window 0 is the side information of the row alone, or every row if there is none.
  // Not for two threads at once.
  template <class Visit>
  void match(const History& history, const Present& present, const Visit& visit) const {
    if (live_.swap <= 0) return;
    const Symbols& symbols = live_.symbols;
    const Index windows = grid_.windows_at(live_.swap);
    for (Index i = 0; i < context_.width(windows); ++i) {
      const Tap tap = context_.taps()[i];
      const Index row = present.row - tap.lag;
      query_[i] = row < symbols.end() ? symbols.code(tap.column, row)
                                      : symbols.encode(tap.column, present.at(history, tap));
    }
    const std::span<Node> path(path_.data(), windows + 1);
    for (Index level = 1; level <= grid_.levels_at(live_.swap); ++level) {
      const auto query = [&](Index window) {
        return symbols.symbol(context_, window, level, [&](Index i) { return query_[i]; });
      };
      const Level& at = live_.levels[level - 1];
      at.trie.find(query, symbol_of(symbols, level), path);
      visit(level, at.statistics, std::span<const Node>(path));
    }
  }

  // The rows behind one node of the last match(), by comparing each in turn: for explanations.
  std::vector<Index> matched_rows(const History& history, Index window, Index level) const {
    std::vector<Index> rows;
    if (window > grid_.windows_at(live_.swap) || level > grid_.levels_at(live_.swap)) return rows;
    const Symbols& symbols = live_.symbols;
    const auto past = symbol_of(symbols, level);
    for (Index row = symbols.origin(); row < symbols.end(); ++row) {
      bool same = live_.levels[0].statistics.accepts(history, row);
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
    Index swap = -1;
    Symbols symbols;
    std::vector<Level> levels;
  };

  // An item is a row counted from the generation's origin.
  auto symbol_of(const Symbols& symbols, Index level) const {
    return [this, &symbols, level](Index item, Index window) {
      return symbols.symbol(context_, window, level, [&](Index i) {
        const Tap tap = context_.taps()[i];
        return symbols.code(tap.column, symbols.origin() + item - tap.lag);
      });
    };
  }

  void begin(Generation& generation, const History& history, Index swap) const {
    generation.swap = swap;
    generation.symbols.reset(history, labels_, schedule_.origin(swap), schedule_.start(swap));
    for (Level& level : generation.levels) {
      level.trie.clear();
      level.statistics.clear();
    }
  }

  void extend(Generation& generation, const History& history, Index end) const {
    Symbols& symbols = generation.symbols;
    const Index origin = symbols.origin();
    const Index depths = grid_.windows_at(generation.swap) + 1;
    for (Index row = symbols.end(); row < end; ++row) {
      symbols.append(history);
      if (!generation.levels[0].statistics.accepts(history, row)) continue;
      for (Index level = 1; level <= grid_.levels_at(generation.swap); ++level) {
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
  Generation live_;
  Generation next_;
  mutable std::vector<Symbols::Code> query_;
  mutable std::vector<Node> path_;
};

}  // namespace analogon
