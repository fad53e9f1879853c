#include "analogon/time/almanac.hpp"

#include <algorithm>

#include "analogon/support/saved.hpp"

namespace analogon {

Almanac::Almanac(const Timeline& timeline, Index first_row) {
  if (timeline.empty() || !timeline.calendar().dates()) return;
  frequency_ = timeline.calendar().likely();
  if (!regular()) return;
  const Index last = timeline.size() - 1;
  anchor_ = timeline.row(last);
  anchor_local_time_ = timeline.calendar().present(frequency_).local_time;
  anchor_local_time_ = local_time(anchor_);  // a closed time moves to the period before it
  // Gathered from the latest back. Rows without a time follow the dated row before them.
  for (Index i = last - 1; i >= 0 && timeline.row(i) >= first_row; --i) {
    const Index shift =
        position_at(frequency_.lattice.snapped(timeline.timestamp(i).local_time)) - timeline.row(i);
    if (shift == breaks_.back().shift) continue;
    breaks_.back().row = timeline.row(i + 1);
    breaks_.push_back({0, shift});
  }
  std::ranges::reverse(breaks_);
}

bool Almanac::foresaw(const Timeline& timeline) const {
  return regular() && local_time(position(timeline.end() - 1)) ==
                          frequency_.lattice.snapped(timeline.calendar().last().local_time);
}

Index Almanac::local_time(Index position) const {
  const auto reach = static_cast<Index>(2.0 * kLatestDate / frequency_.mean_period());
  const Index found = frequency_.local_time_after(anchor_local_time_,
                                                  std::clamp(position - anchor_, -reach, reach));
  return std::clamp(found, -kLatestDate - kDay, kLatestDate + kDay);
}

Index Almanac::position(Index row) const {
  return row +
         std::ranges::upper_bound(breaks_.begin() + 1, breaks_.end(), row, {}, &Break::row)[-1]
             .shift;
}

void Almanac::month_starts(Index first, Index last, std::vector<Index>& starts) const {
  starts.clear();
  const Index final_month = month_of(day_of(local_time(last))) + 1;
  for (Index month = month_of(day_of(local_time(first))); month <= final_month; ++month) {
    const Index midnight = anchored_day(month, 1) * kDay;
    const Index nearest = position_at(midnight);
    starts.push_back(local_time(nearest) < midnight
                         ? nearest + 1
                         : nearest - (local_time(nearest - 1) >= midnight ? 1 : 0));
  }
}

bool Almanac::operator==(const Almanac& other) const {
  const auto same = [](Break a, Break b) { return a.row == b.row && a.shift == b.shift; };
  return frequency_ == other.frequency_ &&
         (!regular() || local_time(other.anchor_) == other.anchor_local_time_) &&
         std::ranges::equal(breaks_, other.breaks_, same);
}

void Almanac::serialize(const Archive& archive) {
  frequency_.serialize(archive);
  archive.value("anchor_row", anchor_, 0, kMostSteps);
  archive.value("anchor_wall", anchor_local_time_, -kLatestDate - kDay, kLatestDate + kDay);
  std::vector<Index> numbers;
  for (const auto& [row, shift] : breaks_) numbers.insert(numbers.end(), {row, shift});
  archive.growing("breaks", numbers);
  if (!archive.loading()) return;
  archive.check(!numbers.empty() && numbers.size() % 2 == 0 && numbers.back() == 0, "breaks");
  breaks_.clear();
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const Break found{numbers[i], numbers[i + 1]};
    const bool rising = breaks_.empty() ? found.row == 0 : found.row > breaks_.back().row;
    archive.check(rising && found.row <= anchor_ && -kLargestTime <= found.shift &&
                      found.shift <= kLargestTime,
                  "breaks");
    breaks_.push_back(found);
  }
}

}  // namespace analogon
