// Every grid's views of the coming period, and the memory of the market that they are drawn from.
// A period here runs from one decision to the next: see holding_periods.hpp.
#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "analogon/portfolio/evidence.hpp"
#include "analogon/portfolio/partition_views.hpp"
#include "analogon/portfolio/pooled_views.hpp"
#include "analogon/portfolio/rows_ahead.hpp"
#include "analogon/portfolio/scan_views.hpp"
#include "analogon/portfolio/settings.hpp"
#include "analogon/portfolio/update_rule.hpp"

namespace analogon {

class Panel {
 public:
  // The grids must have passed check(). Gains are what a fee or a cap is weighed against.
  Panel(const PortfolioSettings& settings, Index assets, Index stocks, bool with_gains);

  const std::vector<MarketGrid>& grids() const { return grids_; }
  const MarketMoves& moves() const { return moves_; }
  Index periods() const { return periods_; }
  Index known() const { return known_; }  // the periods whose outcome has been learnt
  Index oldest() const { return schedule_.oldest(periods_); }
  const History& outcomes() const { return followed().history(); }  // empty if no grid matches rows
  bool scans() const { return scans_; }

  void work_out(Standings standings, Values buy_and_hold);
  // After work_out: the views of a matching grid, and those of the other kinds.
  Views& matched(Index grid) { return sheet()[grid]; }
  const PooledViews& pooled(Index grid) const { return std::get<PooledViews>(sources_[grid]); }
  const UpdateRule& update_rule(Index grid) const { return std::get<UpdateRule>(sources_[grid]); }
  // If its credence is below 1.
  const Evidence& evidence(Index grid) const { return *evidence_[grid]; }
  std::vector<Precedent> precedents(Standings standings, Index grid, Index view, Index asset);

  // After work_out: learns a period and, under a delay, the outcomes that ended in it.
  void learn(const Period& period, std::span<const Period> outcomes);

  // Scanning is most of a step's work and does not depend on what is held, so other threads can do
  // it for the `coming` periods, each from the rows before it, while this one trades. Those periods
  // must then be learnt in order, or look_ahead called with none.
  void look_ahead(std::span<const Period> coming, int threads);
  bool may_look_ahead() const { return !looked_ahead() && (delay_ == 0 || known_ > 0); }

  void serialize(const Archive& archive);

 private:
  using Sheet = std::vector<Views>;  // by grid
  struct Worker {
    ScanViews scan;
    std::vector<std::uint8_t> eligible;
  };

  // The threads read their own copy of the record, which holds the coming periods too.
  struct Ahead {
    Index begin, end;
    MarketRecord record, late_record;
    std::vector<Worker> workers{};
    std::vector<Sheet> sheets{};      // a ring, by row
    std::optional<RowsAhead> rows{};  // last, so that the threads stop before the rest goes
  };

  bool looked_ahead() const { return ahead_ && periods_ < ahead_->end; }
  const MarketRecord& followed() const { return delay_ > 0 ? late_record_ : record_; }
  Sheet& sheet() {
    return looked_ahead() ? ahead_->sheets[periods_ % std::ssize(ahead_->sheets)] : present_;
  }
  Sheet blank_sheet() const;
  Occasion occasion(Worker& worker, Index row, Index known, Standings standings) const;
  void scan(Worker& worker, const MarketRecord& record, const MarketRecord& outcomes,
            const Occasion& occasion, Sheet& sheet) const;
  void match(Standings standings);
  void weigh_evidence(Index grid, Standings standings, Values buy_and_hold);
  void learn_outcome(const MarketMoves& moves, Values relatives);
  void follow();

  std::vector<MarketGrid> grids_;
  Index assets_;
  Index stocks_;
  Index delay_;
  Schedule schedule_;
  bool semi_log_;
  bool with_gains_;
  bool scans_ = false;
  bool remembers_ = false;  // pooled grids need no record

  Index periods_ = 0;
  Index known_ = 0;
  MarketRecord record_;
  MarketMoves moves_;
  MarketRecord late_record_;  // these two are of the outcomes, under a delay
  MarketMoves late_moves_;
  std::vector<std::variant<std::monostate, PooledViews, PartitionViews, UpdateRule>> sources_;
  std::vector<std::optional<Evidence>> evidence_;  // by grid, as the sources are
  Worker worker_;
  Sheet present_;
  std::unique_ptr<Ahead> ahead_;  // last, since its threads read the settings above
};

}  // namespace analogon
