#include "analogon/portfolio/panel.hpp"

#include <algorithm>
#include <chrono>

#include "analogon/support/parallel.hpp"

namespace analogon {
namespace {

bool matches_rows(const MarketGrid& grid) {
  return grid.scans() || grid.family == MarketFamily::partition;
}

bool any_eligible(const Occasion& occasion) {
  return std::ranges::find(occasion.eligible, 1) != occasion.eligible.end();
}

}  // namespace

Panel::Panel(std::vector<MarketGrid> grids, Index assets, Index stocks, Schedule schedule,
             bool semi_log, bool with_gains)
    : grids_(std::move(grids)),
      assets_(assets),
      stocks_(stocks),
      schedule_(schedule),
      semi_log_(semi_log),
      with_gains_(with_gains),
      record_(assets, stocks),
      moves_(assets),
      sources_(grids_.size()) {
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    const MarketGrid& grid = grids_[g];
    scans_ = scans_ || grid.scans();
    remembers_ = remembers_ || matches_rows(grid);
    if (grid.family == MarketFamily::pooled) {
      sources_[g].emplace<PooledViews>(grid, assets, stocks);
    } else if (grid.family == MarketFamily::partition) {
      sources_[g].emplace<PartitionViews>(record_, grid, schedule, semi_log);
    }
  }
  workers_.push_back({{record_, grids_, semi_log}, {}});
  present_ = blank_sheet();
}

Panel::Sheet Panel::blank_sheet() const {
  Sheet sheet;
  for (const MarketGrid& grid : grids_) {
    sheet.emplace_back(matches_rows(grid) ? grid.views() : 0, assets_, with_gains_);
  }
  return sheet;
}

Occasion Panel::occasion(Worker& worker, Index row, Standings standings) const {
  worker.eligible.resize(assets_);
  std::ranges::transform(standings, worker.eligible.begin(),
                         [](Standing standing) { return standing == Standing::trading; });
  const Index unlisted = std::ranges::count(standings, Standing::unlisted);
  return {row, schedule_.oldest(row), worker.eligible, stocks_ - unlisted};
}

void Panel::scan(Worker& worker, const Occasion& occasion, Sheet& sheet) const {
  const bool open = any_eligible(occasion);
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    if (!open) {
      std::ranges::fill(sheet[g].matches, 0);
    } else if (grids_[g].scans()) {
      worker.scan.work_out(record_, occasion, grids_[g], sheet[g]);
    }
  }
}

void Panel::work_out(Standings standings) {
  if (!remembers_) return;
  const Occasion now = occasion(workers_[0], periods_, standings);
  if (!looked_ahead()) scan(workers_[0], now, present_);
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    auto* const partition = std::get_if<PartitionViews>(&sources_[g]);
    if (partition != nullptr && any_eligible(now)) partition->work_out(record_, now, matched(g));
  }
}

std::vector<Precedent> Panel::precedents(Standings standings, Index grid, Index view, Index asset) {
  if (grids_[grid].family == MarketFamily::anchor) return {};
  if (grids_[grid].family == MarketFamily::pooled) return pooled(grid).precedents(asset);
  if (matched(grid).matches[view] == 0) return {};
  if (auto* const partition = std::get_if<PartitionViews>(&sources_[grid])) {
    return partition->precedents(record_, view);
  }
  const Occasion now = occasion(workers_[0], periods_, standings);
  return workers_[0].scan.precedents(record_, now, grids_[grid], view);
}

void Panel::follow() {
  for (auto& source : sources_) {
    if (auto* const partition = std::get_if<PartitionViews>(&source)) partition->follow(record_);
  }
}

void Panel::learn(Values relatives, Standings before, Standings after) {
  moves_.learn(relatives, before, after);
  for (auto& source : sources_) {
    if (auto* const pooled = std::get_if<PooledViews>(&source))
      pooled->learn(moves_, relatives, periods_);
  }
  ++periods_;
  if (!remembers_) return;
  record_.append(relatives);
  follow();
  record_.forget_before(schedule_.oldest(periods_));
}

void Panel::look_ahead(std::span<const Period> coming, int threads) {
  using Clock = std::chrono::steady_clock;
  constexpr Index kTasksPerThread = 4;
  constexpr Index kMostTaskRows = 32;
  constexpr Index kMostNumbers = Index{1} << 22;
  constexpr auto kQuick = std::chrono::milliseconds(40);

  ahead_begin_ = ahead_end_ = periods_;
  if (coming.empty()) {
    ahead_.clear();
    workers_.erase(workers_.begin() + 1, workers_.end());
    workers_[0].scan.forget();
    return;
  }
  Index numbers = 1;
  for (const MarketGrid& grid : grids_) numbers += grid.views() * assets_;
  const Index rows = std::min({std::ssize(coming), kTasksPerThread * threads * task_rows_,
                               kMostNumbers / numbers + threads});
  const Index tasks = std::min(rows, kTasksPerThread * threads);
  while (std::ssize(ahead_) < rows) ahead_.push_back(blank_sheet());
  while (std::ssize(workers_) < std::min<Index>(threads, tasks)) {
    workers_.push_back({{record_, grids_, semi_log_}, {}});
  }

  const Clock::time_point start = Clock::now();
  try {
    for (const Period& period : coming.first(rows - 1)) record_.append(period.relatives);
    parallel_for(tasks, threads, [&](Index task, int thread) {
      Worker& worker = workers_[thread];
      for (Index i = rows * task / tasks; i < rows * (task + 1) / tasks; ++i) {
        scan(worker, occasion(worker, periods_ + i, coming[i].standings), ahead_[i]);
      }
    });
  } catch (...) {
    record_.forget_from(periods_);
    throw;
  }
  record_.forget_from(periods_);
  ahead_end_ = periods_ + rows;
  // Long tasks waste least, but nothing can stop a run while they last.
  task_rows_ = Clock::now() - start < kQuick ? std::min(2 * task_rows_, kMostTaskRows)
                                             : std::max<Index>(task_rows_ * 3 / 4, 1);
}

void Panel::serialize(const Archive& archive) {
  archive.value("periods", periods_, 0, History::kMostRows / 2);
  moves_.serialize(archive.scope("moves"));
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    if (auto* const pooled = std::get_if<PooledViews>(&sources_[g])) {
      pooled->serialize(archive.scope("pooled", g), moves_, periods_);
    }
  }
  if (!remembers_) return;
  record_.serialize(archive.scope("record"));
  const History& history = record_.history();
  archive.check(history.end() == periods_ && history.first() == schedule_.oldest(periods_),
                "periods");
  if (archive.loading() && periods_ > 0) follow();
}

}  // namespace analogon
