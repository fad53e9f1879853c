#include "analogon/portfolio/panel.hpp"

#include <algorithm>

#include "analogon/portfolio/saving.hpp"

namespace analogon {
namespace {

// The mean of n matches is mostly noise, and is believed to the extent n / (n + this).
constexpr double kMatchesPrior = 100;

bool matches_rows(const MarketGrid& grid) {
  return grid.scans() || grid.family == MarketFamily::partition;
}

std::vector<MarketGrid> within_cells(std::vector<MarketGrid> grids, Index stocks) {
  for (MarketGrid& grid : grids) {
    if (!grid.scans() || grid.most_cells == 0) continue;
    const Index most = std::max(grid.most_cells / stocks, 2 * kLongestDelay);
    grid.memory = grid.memory == 0 ? most : std::min(grid.memory, most);
  }
  return grids;
}

bool any_eligible(const Occasion& occasion) {
  return std::ranges::find(occasion.eligible, 1) != occasion.eligible.end();
}

}  // namespace

Panel::Panel(const PortfolioSettings& settings, Index assets, Index stocks, bool with_gains)
    : grids_(within_cells(settings.grids, stocks)),
      assets_(assets),
      stocks_(stocks),
      delay_(settings.delay),
      schedule_(settings.max_history),
      semi_log_(settings.semi_log),
      with_gains_(with_gains),
      record_(assets, stocks, settings.sides),
      moves_(assets),
      late_record_(delay_ > 0 ? assets : 1, delay_ > 0 ? stocks : 1),
      late_moves_(assets),
      sources_(grids_.size()),
      evidence_(grids_.size()),
      worker_{{record_, grids_, semi_log_}, {}} {
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    const MarketGrid& grid = grids_[g];
    scans_ = scans_ || grid.scans();
    remembers_ = remembers_ || matches_rows(grid);
    if (grid.doubted()) evidence_[g].emplace(grid.views(), assets, grid.credence);
    if (grid.family == MarketFamily::pooled) {
      sources_[g].emplace<PooledViews>(grid, assets, stocks, settings.sides);
    } else if (grid.family == MarketFamily::partition) {
      sources_[g].emplace<PartitionViews>(record_, grid, schedule_, semi_log_);
    } else if (grid.updates()) {
      sources_[g].emplace<UpdateRule>(grid, assets);
    }
  }
  present_ = blank_sheet();
}

Panel::Sheet Panel::blank_sheet() const {
  Sheet sheet;
  for (const MarketGrid& grid : grids_) {
    sheet.emplace_back(matches_rows(grid) ? grid.views() : 0, assets_,
                       with_gains_ || grid.doubted());
  }
  return sheet;
}

Occasion Panel::occasion(Worker& worker, Index row, Index known, Standings standings) const {
  worker.eligible.resize(assets_);
  std::ranges::transform(standings, worker.eligible.begin(),
                         [](Standing standing) { return standing == Standing::trading; });
  const Index unlisted = std::ranges::count(standings, Standing::unlisted);
  return {row, known, schedule_.oldest(row), worker.eligible, stocks_ - unlisted};
}

void Panel::scan(Worker& worker, const MarketRecord& record, const MarketRecord& outcomes,
                 const Occasion& occasion, Sheet& sheet) const {
  const bool open = any_eligible(occasion);
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    if (!open) {
      std::ranges::fill(sheet[g].matches, 0);
    } else if (grids_[g].scans()) {
      worker.scan.work_out(record, outcomes, occasion, grids_[g], sheet[g]);
    }
  }
}

void Panel::work_out(Standings standings, Values buy_and_hold) {
  if (remembers_) match(standings);
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    if (evidence_[g]) weigh_evidence(g, standings, buy_and_hold);
  }
}

void Panel::weigh_evidence(Index grid, Standings standings, Values buy_and_hold) {
  Evidence& evidence = *evidence_[grid];
  evidence.begin(moves_.risks(), buy_and_hold, standings);
  Views& views = matched(grid);
  for (Index view = 0; view < grids_[grid].views(); ++view) {
    if (grids_[grid].family == MarketFamily::pooled) {
      evidence.weigh(view, pooled(grid).gains(view), {}, periods_ > 0 ? 1 : 0);
    } else {
      const auto matches = static_cast<double>(views.matches[view]);
      evidence.weigh(view, views.gains(view), views.target(view),
                     matches / (matches + kMatchesPrior));
    }
  }
}

void Panel::match(Standings standings) {
  const Occasion now = occasion(worker_, periods_, known_, standings);
  if (looked_ahead()) {
    ahead_->rows->await(periods_ - ahead_->begin);
  } else {
    scan(worker_, record_, followed(), now, present_);
  }
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    auto* const partition = std::get_if<PartitionViews>(&sources_[g]);
    if (partition != nullptr && any_eligible(now))
      partition->work_out(record_, followed(), now, matched(g));
  }
}

std::vector<Precedent> Panel::precedents(Standings standings, Index grid, Index view, Index asset) {
  if (grids_[grid].family == MarketFamily::anchor || grids_[grid].updates()) return {};
  if (grids_[grid].family == MarketFamily::pooled) return pooled(grid).precedents(asset);
  if (matched(grid).matches[view] == 0) return {};
  if (auto* const partition = std::get_if<PartitionViews>(&sources_[grid])) {
    return partition->precedents(record_, known_, view);
  }
  const Occasion now = occasion(worker_, periods_, known_, standings);
  return worker_.scan.precedents(record_, now, grids_[grid], view);
}

void Panel::follow() {
  for (auto& source : sources_) {
    if (auto* const partition = std::get_if<PartitionViews>(&source)) partition->follow(record_);
  }
}

void Panel::learn_outcome(const MarketMoves& moves, Values relatives) {
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    if (auto* const pooled = std::get_if<PooledViews>(&sources_[g]))
      pooled->learn(moves, relatives, known_);
    if (evidence_[g]) evidence_[g]->learn(moves.moves());
  }
  ++known_;
}

void Panel::learn(const Period& period, std::span<const Period> outcomes) {
  moves_.learn(period.relatives, period.before, period.after);
  if (delay_ == 0) learn_outcome(moves_, period.relatives);
  for (Index g = 0; g < std::ssize(grids_) && delay_ > 0; ++g) {
    if (auto* const pooled = std::get_if<PooledViews>(&sources_[g])) pooled->wait();
    if (evidence_[g]) evidence_[g]->wait();
  }
  for (const Period& outcome : outcomes) {
    late_moves_.learn(outcome.relatives, outcome.before, outcome.after);
    learn_outcome(late_moves_, outcome.relatives);
    if (remembers_) late_record_.append(outcome.relatives);
  }
  for (auto& source : sources_) {
    if (auto* const pooled = std::get_if<PooledViews>(&source))
      pooled->observe(moves_, period.sides);
    if (auto* const rule = std::get_if<UpdateRule>(&source))
      rule->learn(period.relatives, period.after);
  }
  ++periods_;
  if (!remembers_) return;
  record_.append(period.relatives, period.sides);
  follow();
  record_.forget_before(oldest());
  if (delay_ > 0) late_record_.forget_before(oldest());
}

void Panel::look_ahead(std::span<const Period> coming, int threads) {
  constexpr Index kMostRows = 8192;                 // copied at a time
  constexpr Index kMostTaskRows = 32;               // a longer task repeats fewer of the row scans
  constexpr Index kMostTaskCells = Index{1} << 26;  // but nothing can stop a run while it lasts
  constexpr Index kMostNumbers = Index{1} << 22;    // in the sheets

  ahead_.reset();
  if (coming.empty()) return;
  const Index rows = std::min<Index>(std::ssize(coming), kMostRows);
  const Index first = std::max(oldest(), periods_ - worker_.scan.memory() - delay_);
  std::unique_ptr<Ahead> ahead(
      new Ahead{periods_, periods_ + rows, record_.since(first), late_record_.since(first)});
  for (const Period& period : coming.first(rows - 1)) {
    ahead->record.append(period.relatives, period.sides);
    if (delay_ > 0) ahead->late_record.append(period.relatives);
  }

  threads = static_cast<int>(std::min<Index>(threads, rows));
  const Index reach = 2 * Index{threads} + 2;
  Index numbers = 1;
  for (const MarketGrid& grid : grids_) numbers += grid.views() * assets_;
  const Index cells = std::min(ahead->end - first, worker_.scan.memory()) * assets_;
  const Index most =
      std::min({rows / reach, kMostTaskCells / cells, kMostNumbers / (numbers * reach)});
  const Index task_rows = std::clamp<Index>(most, 1, kMostTaskRows);
  ahead->sheets.assign(reach * task_rows, blank_sheet());
  for (int thread = 0; thread < threads; ++thread)
    ahead->workers.push_back({{record_, grids_, semi_log_}, {}});

  const auto work = [this, coming, &copy = *ahead, lag = periods_ - known_](Index i, int thread) {
    Worker& worker = copy.workers[thread];
    const Index row = copy.begin + i;
    scan(worker, copy.record, delay_ > 0 ? copy.late_record : copy.record,
         occasion(worker, row, row - lag, coming[i].before),
         copy.sheets[row % std::ssize(copy.sheets)]);
  };
  ahead->rows.emplace(rows, task_rows, reach, threads, work);
  ahead_ = std::move(ahead);
}

void Panel::serialize(const Archive& archive) {
  archive.value("periods", periods_, 0, History::kMostRows / 2);
  moves_.serialize(archive.scope("moves"));
  if (delay_ == 0) {
    known_ = periods_;
  } else {
    archive.value("known", known_, std::max(periods_ - delay_, oldest()), periods_);
    late_moves_.serialize(archive.scope("late_moves"));
  }
  for (Index g = 0; g < std::ssize(grids_); ++g) {
    if (auto* const pooled = std::get_if<PooledViews>(&sources_[g])) {
      pooled->serialize(archive.scope("pooled", g), moves_, periods_, periods_ - known_);
    }
    if (auto* const rule = std::get_if<UpdateRule>(&sources_[g]))
      rule->serialize(archive.scope("update", g));
    if (evidence_[g]) evidence_[g]->serialize(archive.scope("evidence", g), periods_ - known_);
  }
  if (!remembers_) return;
  record_.serialize(archive.scope("record"));
  if (delay_ > 0) late_record_.serialize(archive.scope("late_record"));
  const History& history = record_.history();
  archive.check(history.end() == periods_ && history.first() == oldest() &&
                    outcomes().end() == known_ && outcomes().first() == oldest(),
                "periods");
  if (archive.loading() && periods_ > 0) follow();
}

}  // namespace analogon
