// Every grid's views of the coming period, and the memory of the market that they are drawn from.
#pragma once

#include <variant>

#include "analogon/portfolio/partition_views.hpp"
#include "analogon/portfolio/pooled_views.hpp"
#include "analogon/portfolio/scan_views.hpp"

namespace analogon {

// A period of a batch: how the assets stood as it began, and how it ended.
struct Period {
  Standings standings;
  Values relatives;
};

class Panel {
 public:
  // The grids must have passed check().

  Panel(std::vector<MarketGrid> grids, Index assets, Index stocks, Schedule schedule, bool semi_log,
        bool with_gains);

  const std::vector<MarketGrid>& grids() const { return grids_; }
  const MarketMoves& moves() const { return moves_; }
  Index periods() const { return periods_; }
  Index oldest() const { return schedule_.oldest(periods_); }
  const History& history() const { return record_.history(); }  // empty if no grid matches rows
  bool scans() const { return scans_; }

  void work_out(Standings standings);
  // After work_out: the views of a matching grid, and of a pooled one.
  Views& matched(Index grid) { return sheet()[grid]; }
  const PooledViews& pooled(Index grid) const { return std::get<PooledViews>(sources_[grid]); }
  std::vector<Precedent> precedents(Standings standings, Index grid, Index view, Index asset);

  void learn(Values relatives, Standings before, Standings after);

  // Scanning is nearly all of a step's work and does not depend on what is held, so threads can do
  // it for the first few of the `coming` periods at once, each from the rows before it. Those must
  // then be learnt in order, or look_ahead called with none.
  void look_ahead(std::span<const Period> coming, int threads);
  bool looked_ahead() const { return periods_ < ahead_end_; }

  void serialize(const Archive& archive);

 private:
  using Sheet = std::vector<Views>;  // by grid
  struct Worker {
    ScanViews scan;
    std::vector<std::uint8_t> eligible;
  };

  Sheet& sheet() { return looked_ahead() ? ahead_[periods_ - ahead_begin_] : present_; }
  Sheet blank_sheet() const;
  Occasion occasion(Worker& worker, Index row, Standings standings) const;
  void scan(Worker& worker, const Occasion& occasion, Sheet& sheet) const;
  void follow();

  std::vector<MarketGrid> grids_;
  Index assets_;
  Index stocks_;
  Schedule schedule_;
  bool semi_log_;
  bool with_gains_;
  bool scans_ = false;
  bool remembers_ = false;  // pooled grids need no record

  Index periods_ = 0;
  MarketRecord record_;
  MarketMoves moves_;
  std::vector<std::variant<std::monostate, PooledViews, PartitionViews>> sources_;  // by grid
  std::vector<Worker> workers_;
  Sheet present_;

  std::vector<Sheet> ahead_;
  Index ahead_begin_ = 0;
  Index ahead_end_ = 0;
  Index task_rows_ = 1;
};

}  // namespace analogon
