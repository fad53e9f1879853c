#include "analogon/time/timeline.hpp"

#include <algorithm>

#include "analogon/support/errors.hpp"

namespace analogon {
namespace {

constexpr Index kMostRows = Index{1} << 53;

// The absent rows allowed in one gap, and in all the gaps of one plan.
Index longest_gap(Index times_seen) { return std::max<Index>(20'000, 10 * times_seen); }
Index most_absent(Index times) { return 2'000'000 + 10 * times; }

// Such a date is most likely a typing error, and would make every right one after it seem old.
bool far_beyond(const Calendar& calendar, Index times_seen, Timestamp timestamp) {
  constexpr Index kLongPause = 5 * (366 * kDay);
  if (!calendar.dates() || calendar.empty() || times_seen < 3) return false;
  const Index pause = timestamp.instant - calendar.last().instant;
  return pause > kLongPause && pause > calendar.span() &&
         pause / 10 > calendar.span() / (times_seen - 1);
}

}  // namespace

void Timeline::expect(bool dates) {
  if (empty()) calendar_ = Calendar(dates);
  require(dates == calendar_.dates(), "times must be all dates or all integers");
}

Index Timeline::recall(Index instant, Index first_row) const {
  const Index* times = instants_.data();
  const Index at = std::upper_bound(times + forgotten_, times + committed_, instant) - times - 1;
  if (at < forgotten_ || rows_[at] < first_row) return kTooOld;
  return times[at] == instant ? rows_[at] : kBetween;
}

void Timeline::abandon_plan() {
  instants_.resize(committed_);
  local_times_.resize(committed_);
  rows_.resize(committed_);
}

Timeline Timeline::rewound() const {
  Timeline start = *this;
  start.abandon_plan();
  start.drop_forgotten();
  start.calendar_ = Calendar(calendar_.dates());
  start.committed_ = start.seen_ = 0;
  return start;
}

Timeline Timeline::revised(std::span<const DatedRow> times, Index end_row) const {
  Timeline changed(gaps_);
  if (empty()) return changed;
  require(std::ssize(times) >= size() && times.back().row < end_row &&
              times.back().timestamp.instant == calendar_.last().instant,
          "the corrected times must end with the latest one");
  changed.calendar_ = Calendar(calendar_.dates());
  for (const auto& [time, its_row] : times) {
    require(calendar_.admits(time) && its_row >= changed.end() &&
                (changed.empty() || time.instant > changed.calendar_.last().instant),
            About{"time"}, "has two values for one period; give each period once, or ", kRefit);
    changed.calendar_.observe(time);
    changed.instants_.push_back(time.instant);
    changed.local_times_.push_back(time.local_time);
    changed.rows_.push_back(its_row);
    ++changed.committed_;
  }
  changed.seen_ = seen_ - size() + changed.committed_;
  // Only the old calendar knows the times that have been dropped.
  if (seen_ > size()) changed.calendar_ = calendar_;
  return changed;
}

Index Timeline::row_between(Timestamp time) const {
  const Index* times = instants_.data();
  const Index next = std::upper_bound(times + forgotten_, times + committed_, time.instant) - times;
  if (next == forgotten_ || next == committed_ || !calendar_.admits(time)) return kBetween;
  const Index periods = calendar_.established().periods(timestamp_at(next - 1), time);
  return periods > 0 && periods < rows_[next] - rows_[next - 1] ? rows_[next - 1] + periods
                                                                : kBetween;
}

void Timeline::plan(std::span<const Index> instants, std::span<const Index> local_times,
                    KeptRows kept, std::span<Index> rows) {
  abandon_plan();
  Calendar calendar = calendar_;
  Index last_row = end() - 1;  // of the latest time
  Index next_row = kept.end;
  Index absent = 0;
  for (Index i = 0; i < std::ssize(instants); ++i) {
    const Timestamp timestamp{instants[i], local_times[i]};
    require(calendar.admits(timestamp), About{"time"},
            "holds a value out of range; give dates within 24,000 ",
            "years of 1970, or integers of at most 4e18");
    require(i == 0 || instants[i] > instants[i - 1], "times must rise");
    if (!calendar.empty() && timestamp.instant <= calendar.last().instant) {
      rows[i] = recall(timestamp.instant, kept.first);
      continue;
    }
    // Rows that came without a time stand for the periods after the latest one.
    if (!calendar.empty() && next_row > last_row + 1) {
      const Index periods = calendar.established().periods(calendar.last(), timestamp);
      if (periods > 0 && last_row + periods < next_row) {
        rows[i] = last_row + periods < kept.first ? kTooOld : last_row + periods;
        continue;
      }
    }
    const bool far = far_beyond(calendar, seen_ + rows_.size() - committed_, timestamp);
    calendar.observe(timestamp);
    const Index row = gaps_ ? std::max(next_row, last_row + calendar.last_interval()) : next_row;
    const Index gap = row - next_row;
    if (far || gap > longest_gap(seen_ + i) || gap > most_absent(seen_ + i) - absent) {
      std::fill(rows.begin() + i, rows.end(), kTooFar);
      return;
    }
    absent += gap;
    rows[i] = last_row = row;
    next_row = row + 1;
    instants_.push_back(timestamp.instant);
    local_times_.push_back(timestamp.local_time);
    rows_.push_back(row);
  }
}

void Timeline::commit(KeptRows kept) {
  for (; committed_ < rows_.size() && rows_[committed_] < kept.end; ++committed_, ++seen_) {
    calendar_.observe(timestamp_at(committed_));
  }
  while (forgotten_ + 1 < committed_ && rows_[forgotten_] < kept.first) ++forgotten_;
  if (2 * forgotten_ > rows_.size()) drop_forgotten();
}

void Timeline::drop_forgotten() {
  if (forgotten_ == 0) return;
  instants_.drop_front(forgotten_);
  local_times_.drop_front(forgotten_);
  rows_.drop_front(forgotten_);
  committed_ -= forgotten_;
  forgotten_ = 0;
}

Index Timeline::instant_of(Index row) const {
  const Index* last = rows_.data() + committed_;
  const Index* found = std::lower_bound(rows_.data() + forgotten_, last, row);
  return found != last && *found == row ? instants_[found - rows_.data()] : kNoTime;
}

std::vector<Index> Timeline::upcoming(Index end_row, Index count) const {
  const Frequency frequency = calendar_.likely();
  if (frequency.unit == Frequency::Unit::none) return {};
  const Timestamp present = calendar_.present(frequency);
  std::vector<Index> times;
  for (Index ahead = 1; ahead <= count; ++ahead) {
    times.push_back(frequency.after(present, end_row - end() + ahead));
  }
  return times;
}

std::vector<Index> Timeline::upcoming_days_of_month(Index end_row, Index count) const {
  const Index n = std::min<Index>(end_row, 12);
  if (!calendar_.dates() || n < 6 || size() < n || row(size() - n) != end_row - n) return {};
  const auto time = [&](Index i) { return timestamp(size() - n + i).local_time; };
  const Index spacing = (time(n - 1) - time(n - 5)) / 4;
  if (spacing <= 5 * kDay || spacing >= 20 * kDay) return {};
  Index each = 0;  // days in a month
  for (Index i = 0; i < n; ++i) {
    if (month_of(day_of(time(i))) == month_of(day_of(time(n - 1))) - 1) ++each;
  }
  if (each < 2 || 3 * each > n) return {};
  // The second try counts a month's last day back from the next month.
  for (const Index lead : {0, 1}) {
    const auto later = [&](Index i, Index months) {
      const Index month = month_of(day_of(time(i)) + lead);
      return time(i) + (anchored_day(month + months, 1) - anchored_day(month, 1)) * kDay;
    };
    Index matched = n - 2 * each;
    while (matched < n && time(matched) == later(matched - each, 1)) ++matched;
    if (matched < n) continue;
    std::vector<Index> times(count);
    for (Index i = 0; i < count; ++i) times[i] = later(n - each + i % each, i / each + 1);
    return times;
  }
  return {};
}

std::vector<Index> Timeline::seasons() const {
  return calendar_.dates() ? calendar_.likely().seasons() : std::vector<Index>{};
}

void Timeline::serialize(const Archive& archive, KeptRows kept) {
  if (!archive.loading()) commit(kept);
  if (archive.loading() ? archive.vacant() : empty()) return;
  bool dates = calendar_.dates();
  archive.value("dates", dates);
  expect(dates);
  archive.value("seen", seen_, 0, kMostRows);
  if (!archive.loading()) {
    const auto write = [&](std::string_view name, Buffer<Index>& values) {
      std::span held(values.data() + forgotten_, committed_ - forgotten_);
      archive.fixed(name, held);
    };
    calendar_.serialize(archive.scope("calendar"), {});
    write("instants", instants_);
    write("walls", local_times_);
    write("rows", rows_);
    return;
  }
  archive.growing("instants", instants_);
  committed_ = instants_.size();
  local_times_.resize(committed_);
  archive.fixed("walls", local_times_);
  std::vector<Timestamp> timestamps;
  for (Index i = 0; i < committed_; ++i) {
    archive.check(calendar_.admits(timestamp_at(i)), "walls");
    timestamps.push_back(timestamp_at(i));
  }
  rows_.resize(committed_);
  archive.fixed("rows", rows_);
  const auto rising = [](const Buffer<Index>& values) {
    return std::ranges::adjacent_find(values, std::greater_equal{}) == values.end();
  };
  archive.check(rising(instants_), "instants");
  calendar_.serialize(archive.scope("calendar"), timestamps);
  archive.check(calendar_.empty() == (committed_ == 0), "instants");
  if (committed_ == 0) return;
  archive.check(instants_[committed_ - 1] == calendar_.last().instant, "instants");
  archive.check(rising(rows_) && rows_[0] >= 0 && rows_[committed_ - 1] < kept.end, "rows");
}

void place_undated(std::span<Index> rows) {
  Index known = -1;  // the place of the last known row
  for (Index i = 0; i < std::ssize(rows); ++i) {
    if (rows[i] < 0) continue;
    if (known >= 0 && rows[i] - rows[known] == i - known) {
      for (Index j = known + 1; j < i; ++j) {
        if (rows[j] == Timeline::kBetween) rows[j] = rows[known] + j - known;
      }
    }
    known = i;
  }
}

}  // namespace analogon
