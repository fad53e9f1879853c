// The experts of Györfi and Lugosi: the mean outcome of the past rows that match the present.
// There is one for each window and level, in that order. These matchers are exact.
#pragma once

#include "analogon/forecast/experts/experts.hpp"
#include "analogon/match/grid_sets.hpp"
#include "analogon/match/suffix_index.hpp"

namespace analogon {

class PartitionMeans final : public Experts {
 public:
  PartitionMeans(const Past& past, const GridSettings& grid, Index ahead);

  Index size() const override { return std::ssize(windows_) * std::ssize(levels_); }
  std::string name(Index expert) const override;
  double prior(Index expert) const override;
  Index reach(const Past& /*past*/) const override { return 0; }
  void learn(const Past& past, const StepContext& step) override;
  void forecast(const Past& past, StepContext& step) override;
  Precedents precedents(const Past& past, const Target& target, Index expert) override;
  void serialize(const Archive& archive, const Past& past, Index known) override;

 private:
  struct Means {
    struct Entry {
      double mean, count;
    };
    Buffer<Entry> nodes;

    static bool accepts(const History& history, Index row) {
      return !std::isnan(history.at(Past::kObserved, row));
    }
    void add(Node node, const History& history, Index row) {
      if (node == nodes.size()) nodes.push_back({0, 0});
      Entry& entry = nodes[node];
      entry.mean += (history.at(Past::kObserved, row) - entry.mean) / ++entry.count;
    }
    void clear() { nodes.clear(); }
  };

  Index window_of(Index expert) const { return windows_[expert / std::ssize(levels_)]; }
  Index level_of(Index expert) const { return levels_[expert % std::ssize(levels_)]; }

  std::vector<Index> windows_;
  std::vector<Index> levels_;
  SuffixIndex<Means> index_;
};

// Kernel, nearest and correlation grids.
class ScannedMeans final : public Experts {
 public:
  ScannedMeans(Matcher matcher, const Past& past, GridSettings grid, Index ahead);

  Index size() const override { return std::ssize(grid_.windows) * std::ssize(grid_.levels); }
  std::string name(Index expert) const override;
  Index reach(const Past& /*past*/) const override { return scan_.context().reach(); }
  void forecast(const Past& past, StepContext& step) override;
  Precedents precedents(const Past& past, const Target& target, Index expert) override;

 private:
  void scan(const Past& past, const Target& target);
  void select(Index window);
  // A match at squared distance d has the weight 1 - fade * d.
  double fade(Index level) const {
    return grid_.smooth && std::isnormal(sets_.limit(level)) ? 1 / sets_.limit(level) : 0;
  }

  Matcher matcher_;
  GridSettings grid_;
  WindowScan scan_;
  ColumnScales scales_;
  GridSets sets_;
  Index begin_ = 0;    // the first row scanned
  double spread_ = 1;  // the unit of a radius, in those of the scan
};

}  // namespace analogon
