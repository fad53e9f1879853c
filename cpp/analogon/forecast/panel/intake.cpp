// How a Panel takes new rows.
#include <numeric>

#include "analogon/forecast/limits.hpp"
#include "analogon/forecast/panel/panel.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::panel {
namespace {

// The rows of each series, by a counting sort.
class RowsBySeries {
 public:
  RowsBySeries(std::span<const Index> series, Index count) : starts_(count + 2) {
    for (const Index i : series) {
      require(i < count, "a row belongs to no series");
      if (i >= 0) ++starts_[i + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.resize(starts_.back());
    for (Index row = 0; row < std::ssize(series); ++row) {
      if (series[row] >= 0) rows_[starts_[series[row] + 1]++] = row;
    }
  }

  std::span<Index> of(Index i) {
    return std::span(rows_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
  }

 private:
  std::vector<Index> starts_, rows_;
};

// Joins the rows that a series has with those delivered, in time order.
class Merger {
 public:
  Merger(const Delivery& delivery, Index max_history)
      : delivery_(delivery), max_history_(max_history) {}

  std::optional<Fault> merge(Index series, const Member* old, std::span<Index> rows, bool fills);

  Index added = 0;
  bool revised = false;
  Times times;
  std::vector<double> values;

 private:
  std::span<double> add(Timestamp timestamp) {
    times.add(timestamp);
    values.resize(values.size() + delivery_.values.columns, kMissing);
    return std::span(values).last(delivery_.values.columns);
  }
  std::optional<Fault> in_order(Index series, std::span<Index> rows) const;

  const Delivery& delivery_;
  Index max_history_;
};

std::optional<Fault> Merger::in_order(Index series, std::span<Index> rows) const {
  const auto instant = [&](Index row) { return delivery_.instants[row]; };
  if (!std::ranges::is_sorted(rows, {}, instant)) std::ranges::stable_sort(rows, {}, instant);
  if (const auto twice = std::ranges::adjacent_find(rows, {}, instant); twice != rows.end())
    return Fault{"twice", series, twice[0], twice[1]};
  const std::vector<Index>& periods = delivery_.periods.instants;
  if (!rows.empty() && !periods.empty() && instant(rows.back()) > periods.back())
    return Fault{"too far", series, rows.back()};
  return {};
}

std::optional<Fault> Merger::merge(Index series, const Member* old, std::span<Index> rows,
                                   bool fills) {
  constexpr Index kNever = std::numeric_limits<Index>::max();
  if (const auto fault = in_order(series, rows)) return fault;
  const Index kept = old != nullptr ? old->dates->size() : 0, width = delivery_.values.columns;
  const Times& periods = delivery_.periods;
  times.clear();
  values.clear();
  added = 0;
  revised = false;
  Index period = 0;
  // Absent periods count from the series' first row. Those before its last were filled then.
  const auto fill_before = [&](Index instant) {
    for (; period < periods.size() && periods.instants[period] <= instant; ++period) {
      if (periods.instants[period] == instant || times.size() == 0) continue;
      add({periods.instants[period], periods.local_times[period]})[0] = 0;
      ++added;
    }
  };
  for (Index i = 0, j = 0; i < kept || j < std::ssize(rows);) {
    const Timestamp had = i < kept ? old->dates->timeline.timestamp(i) : Timestamp{kNever};
    const Index row = j < std::ssize(rows) ? rows[j] : -1;
    const Timestamp sent = row >= 0 ? Timestamp{delivery_.instants[row], delivery_.local_times[row]}
                                    : Timestamp{kNever};
    const Timestamp next = had.instant <= sent.instant ? had : sent;
    const bool is_old = had.instant == next.instant, is_sent = sent.instant == next.instant;
    const Index place = is_old ? old->dates->timeline.row(i++) : -1;
    j += is_sent ? 1 : 0;
    if (!is_old && i == 0 && 0 < max_history_ && max_history_ <= kept) continue;
    fill_before(next.instant);
    const std::span<double> out = add(next);
    for (Index c = 0; is_old && c < width; ++c) out[c] = *old->given.from(c, place);
    added += is_old ? 0 : 1;
    for (Index c = 0; is_sent && c < width; ++c) {
      const double value = delivery_.values.row(row)[c], before = std::exchange(out[c], value);
      const bool same = value == before || (std::isnan(value) && std::isnan(before));
      if (same || (!is_old && i == kept)) continue;
      if (!delivery_.revise) return Fault{is_old ? "changed" : "filled", series, row, c, before};
      revised = true;
    }
  }
  if (fills) fill_before(kNever);
  const Index dropped = max_history_ > 0 ? std::max<Index>(times.size() - max_history_, 0) : 0;
  for (std::vector<Index>* column : {&times.instants, &times.local_times})
    column->erase(column->begin(), column->begin() + dropped);
  values.erase(values.begin(), values.begin() + dropped * width);
  for (std::size_t i = 0; old == nullptr && i < values.size(); i += width) {
    if (!std::isnan(values[i])) return {};
  }
  return old == nullptr ? std::optional(Fault{"no outcome", series}) : std::nullopt;
}

void check_delivery(const Delivery& delivery, Index columns) {
  const Index rows = std::ssize(delivery.series);
  require(std::ssize(delivery.instants) == rows && std::ssize(delivery.local_times) == rows &&
              delivery.values.rows == rows && delivery.values.columns == columns,
          "the rows do not fit the panel");
  for (Index row = 0; row < rows; ++row) {
    for (const double value : delivery.values.row(row)) {
      require(!(std::abs(value) > kLargestValue) || delivery.series[row] < 0, About{"frame", row},
              "holds ", value, "; give finite numbers up to ", kLargestValue, " in size");
    }
  }
}

}  // namespace

Panel Panel::with(const Delivery& delivery, std::vector<Fault>& faults, Job& job) const {
  const Index count = delivery.traits.rows;
  check_delivery(delivery, columns());
  require(count >= size() && delivery.traits.columns == trait_count_ &&
              delivery.holidays.columns() == hidden_,
          "the traits or holidays do not fit the panel");
  constexpr Index kMostCells = 500'000'000;
  require(delivery.periods.size() <= kMostCells / std::max<Index>(count * columns(), 1),
          "absent='zero' would fill ", delivery.periods.size(), " periods for each of ", count,
          " series, and the limit is ", kMostCells,
          " values; sum by a longer period, or give the "
          "series in parts");
  Panel next = *this;
  next.series_.resize(count);
  next.traits_.assign(delivery.traits.data, delivery.traits.data + count * trait_count_);
  next.periods_ = delivery.periods;
  next.holidays_ = delivery.holidays;
  next.settings_.clock_changes = checked(delivery.clock_changes);
  std::vector<char> ending(count), withheld(count);
  for (const Index i : delivery.withheld) withheld.at(i) = 1;
  for (const Index i : delivery.ended) ending.at(i) = 1;

  RowsBySeries sorted(delivery.series, count);
  DateBook book(dates_);
  std::vector<std::optional<Fault>> found(count);
  std::vector<Merger> mergers(job.threads(), {delivery, max_history_});
  job.split(count, 1, [&](Index i, Index /*end*/, int worker) {
    Series& own = next.series_[i];
    const std::span<Index> rows = sorted.of(i);
    // Rows that are only sent again do not bring a series back.
    const bool returns = !rows.empty() && (!own.member || std::ranges::any_of(rows, [&](Index row) {
      return delivery.instants[row] > own.member->dates->last().instant;
    }));
    own.ended = ending[i] != 0 || (own.ended && !returns);
    const bool fills = delivery.periods.size() > 0 && !own.ended && withheld[i] == 0;
    if (rows.empty() && !(fills && own.member)) return;
    Merger& merger = mergers[worker];
    found[i] = merger.merge(i, own.member.get(), rows, fills);
    if (found[i]) return;
    if (merger.added == 0 && !merger.revised) return;
    const auto [dates, too_far] = book.find(merger.times.instants, merger.times.local_times);
    if (!dates) {
      const auto late = std::ranges::find_if(rows, [&, first = too_far](Index row) {
        return delivery.instants[row] >= merger.times.instants[first];
      });
      found[i] = {"too far", i, late == rows.end() ? -1 : *late};
      return;
    }
    const bool recounted =
        own.member && !dates->frequency.counts_like(own.member->dates->frequency);
    if (merger.revised || recounted) own.study.rows = 0;
    own.added += merger.added;
    own.member = std::make_shared<const Member>(
        dates, Table{merger.values.data(), dates->size(), columns()}, delivery.holidays);
  });
  for (const std::optional<Fault>& fault : found) {
    if (fault) faults.push_back(*fault);
  }
  // The shared prior may have learnt what has now been corrected.
  for (Index i = 0; delivery.revise && i < size(); ++i) {
    if (series_[i].study.rows > 0 && next.series_[i].study.rows == 0) next.adapted_at_ = 0;
  }
  next.date_newcomers(book);
  return next;
}

}  // namespace analogon::panel
