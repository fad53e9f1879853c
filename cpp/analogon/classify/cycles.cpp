#include "analogon/classify/cycles.hpp"

#include <array>
#include <numbers>

#include "analogon/support/saved.hpp"
#include "analogon/time/season_search.hpp"

namespace analogon::classify {
namespace {

constexpr double kMostInPhase = 1024;  // rows counted; then all the phase's counts are halved
constexpr Index kDaysInMonth = 31;
constexpr std::array kCommonPeriods{2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 24, 48, 52, 168, 365};

constexpr Index kFirstSearch = 512;  // rows

// A search costs as much as a thousand steps, so searches grow rare.
bool search_is_due(Index rows) {
  constexpr Index kLongestWait = 64 * kFirstSearch;
  return rows == kFirstSearch || rows == 4 * kFirstSearch || rows == 16 * kFirstSearch ||
         rows % kLongestWait == 0;
}

Index oldest_reviewed(const Stream& stream) {
  return std::max(stream.history().first(), stream.now() - kSeasonSearchRows);
}

// The latest labels in their places on the calendar, each class as an unrelated number.
std::vector<double> labels_as_series(const Stream& stream) {
  const Index first = oldest_reviewed(stream);
  std::vector<double> series(stream.now() - first, kMissing);
  const Index latest = stream.position(stream.now() - 1);
  for (Index row = first; row < stream.now(); ++row) {
    const Index back = latest - stream.position(row);
    if (back < 0 || back >= std::ssize(series) || !stream.labelled(row)) continue;
    const double turns = static_cast<double>(stream.label(row)) * std::numbers::phi;
    series[series.size() - 1 - back] = turns - std::floor(turns);
  }
  return series;
}

}  // namespace

CycleExpert::Cycle::Cycle(Kind unit, double rows, Source from, Index classes)
    : kind(unit),
      source(from),
      period(rows),
      phases(kind == Kind::rows ? std::min<Index>(std::llround(rows), kMostPhases)
                                : kDaysInMonth * (kind == Kind::day_of_year ? 12 : 1)),
      plain(kind == Kind::rows && static_cast<double>(phases) == rows),
      totals(phases),
      counts(classes * phases) {}

Index CycleExpert::Cycle::phase_at(const Stream& stream, Index row) const {
  if (plain) return floor_modulo(stream.position(row), phases);
  if (kind == Kind::rows) {
    const double turns = (static_cast<double>(stream.position(row)) + 0.5) / period;
    const double share = turns - std::floor(turns);
    return std::min(static_cast<Index>(share * static_cast<double>(phases)), phases - 1);
  }
  const Index day = day_of(stream.almanac().local_time(stream.almanac().position(row)));
  const Index month = kind == Kind::day_of_year ? floor_modulo(month_of(day), 12) : 0;
  return month * kDaysInMonth + day_of_month(day) - 1;
}

double CycleExpert::Cycle::probability(const Stream& stream, Index label) const {
  const double strength = 2.0 * stream.classes();
  return (counts[label * phases + phase] + strength * stream.frequency(label)) /
         (totals[phase] + strength);
}

inline void CycleExpert::Cycle::count(Index label) {
  ++counts[label * phases + phase];
  if (++totals[phase] < kMostInPhase) return;
  totals[phase] = 0;
  for (std::size_t at = phase; at < counts.size(); at += phases) {
    totals[phase] += counts[at] = std::floor(counts[at] * 8) / 16;  // exact, and reaches 0
  }
}

CycleExpert::CycleExpert(const Stream& stream, std::vector<double> given)
    : given_(std::move(given)) {
  const auto valid = [](double period) { return period >= 1 && period <= kLongest; };
  require(std::ssize(given_) <= kMostGiven && std::ranges::all_of(given_, valid), About{"season"},
          "needs at most ", kMostGiven, " periods, from 1 to ", kLongest, " rows");
  std::ranges::sort(given_);
  open(stream);
  set_phases(stream);
}

void CycleExpert::open(const Stream& stream) {
  cycles_.clear();
  adopt(stream, Kind::rows, 1, Source::guess);
  if (!looks_for_cycles()) return;
  for (const double period : given_) adopt(stream, Kind::rows, period, Source::user);
  for (const int period : kCommonPeriods) adopt(stream, Kind::rows, period, Source::guess);
}

void CycleExpert::adopt(const Stream& stream, Kind kind, double period, Source source) {
  const auto known = std::ranges::find_if(
      cycles_, [&](const Cycle& cycle) { return cycle.kind == kind && cycle.period == period; });
  if (known != cycles_.end()) {
    if (source == Source::user || (source != Source::guess && !known->stated()))
      known->source = source;
  } else if (std::ssize(cycles_) < kMostCycles && period <= kLongest) {
    cycles_.emplace_back(kind, period, source, stream.classes());
  }
}

void CycleExpert::add_class() {
  for (Cycle& cycle : cycles_) cycle.counts.resize(cycle.counts.size() + cycle.phases);
}

void CycleExpert::set_phases(const Stream& stream, Index row) {
  position_ = stream.position(row);
  for (Cycle& cycle : cycles_) cycle.phase = cycle.phase_at(stream, row);
}

void CycleExpert::predict(const Stream& stream, Probabilities out) const {
  double* probabilities = out.take(0);
  const Cycle& cycle = best();
  for (Index c = 0; c < stream.classes(); ++c) probabilities[c] = cycle.probability(stream, c);
}

void CycleExpert::count(std::span<Cycle> cycles, const Stream& stream, Index label) {
  constexpr double kKeep = 1 - 1.0 / 4096;
  std::array<double, kMostCycles> logs;  // NOLINT(*-member-init): filling it would slow the step
  for (std::size_t i = 0; i < cycles.size(); ++i) {
    logs[i] = cycles[i].probability(stream, label);
    cycles[i].count(label);
  }
  const Index width = padded(std::ssize(cycles));
  std::fill(logs.begin() + std::ssize(cycles), logs.begin() + width, 1);
  loops().logs(logs.data(), width, 1e-300, logs.data());
  for (std::size_t i = 0; i < cycles.size(); ++i) {
    cycles[i].score = kKeep * cycles[i].score + (logs[i] - logs[0]);
  }
}

void CycleExpert::learn(const Stream& stream, Probabilities /*predictions*/, Index label) {
  const bool late = stream.present().row < stream.now();
  if (late) set_phases(stream, stream.present().row);
  count(cycles_, stream, label);
  if (late) set_phases(stream);
}

// Adds the calendar's cycles once there are rows enough for them to repeat. A year's phase is taken
// from the date, since a count of rows drifts with leap years.
void CycleExpert::consult_calendar(const Stream& stream) {
  constexpr Index kLeastWeeks = 52;  // for the days of the month and year to be worth looking up
  const Frequency& frequency = stream.almanac().frequency();
  std::vector<double> periods = frequency.cycles();
  if (const Index week = frequency.week_periods(); week > 0) {
    const double year = periods.back();
    periods.pop_back();
    if (stream.now() >= kLeastWeeks * week) {
      adopt(stream, Kind::day_of_month, year / 12, Source::guess);
      adopt(stream, Kind::day_of_year, year, Source::guess);
    }
  }
  for (const double period : periods) {
    if (given_.empty() && static_cast<double>(stream.now()) >= 2 * period) {
      adopt(stream, Kind::rows, period, Source::calendar);
    }
  }
}

void CycleExpert::search(const Stream& stream) {
  constexpr Index kSought = 2;
  std::vector<Index> known;
  for (const Cycle& cycle : cycles_) {
    if (cycle.stated() && cycle.plain && cycle.phases > 1) known.push_back(cycle.phases);
  }
  std::ranges::sort(known);
  for (const Index period : find_seasons(labels_as_series(stream), known, kSought)) {
    adopt(stream, Kind::rows, static_cast<double>(period), Source::search);
  }
}

// New cycles count the latest rows, beside a fresh one of period 1 to be scored against.
void CycleExpert::count_past(const Stream& stream, Index first_new) {
  if (first_new == std::ssize(cycles_)) return;
  std::vector<Cycle> fresh{{Kind::rows, 1, Source::guess, stream.classes()}};
  const Index first = std::max<Index>(first_new, 1);
  std::move(cycles_.begin() + first, cycles_.end(), std::back_inserter(fresh));
  for (Index row = oldest_reviewed(stream); row < stream.now(); ++row) {
    if (!stream.labelled(row)) continue;
    for (Cycle& cycle : fresh) cycle.phase = cycle.phase_at(stream, row);
    count(fresh, stream, stream.label(row));
  }
  std::move(fresh.begin() + (first_new == 0 ? 0 : 1), fresh.end(), cycles_.begin() + first_new);
  set_phases(stream);
}

void CycleExpert::advance(const Stream& stream) {
  constexpr Index kConsultEvery = 16;  // rows
  constexpr double kTrial = 32;        // turns of a cycle
  const Index rows = stream.now();
  if (stream.position(rows) != ++position_) {
    set_phases(stream);
  } else {
    for (Cycle& cycle : cycles_) {
      const Index next = cycle.phase + 1 == cycle.phases ? 0 : cycle.phase + 1;
      cycle.phase = cycle.plain ? next : cycle.phase_at(stream, rows);
    }
  }
  const bool changed = stream.calendar_changed();
  if ((rows % kConsultEvery != 0 && !changed) || !looks_for_cycles()) return;
  if (changed) open(stream);
  if (search_is_due(rows) && !changed) {
    // Periods that predict worse than no cycle are dropped to save time. The search can find them
    // again.
    std::erase_if(cycles_, [&](const Cycle& cycle) {
      const bool on_trial = cycle.source == (rows == kFirstSearch ? Source::guess : Source::search);
      return on_trial && cycle.score < 0 && static_cast<double>(rows) >= kTrial * cycle.period;
    });
  }
  const Index first_new = changed ? 0 : std::ssize(cycles_);
  if (stream.almanac().regular()) consult_calendar(stream);
  if (search_is_due(rows)) search(stream);
  count_past(stream, first_new);
}

std::vector<double> CycleExpert::seasons() const {
  constexpr double kConvincing = 10;  // as a log likelihood ratio
  std::vector<double> periods;
  for (const Cycle& cycle : cycles_) {
    const bool leads = &cycle == &best() && cycle.score > kConvincing;
    if (cycle.period > 1 && (cycle.source != Source::guess || leads))
      periods.push_back(cycle.period);
  }
  std::ranges::sort(periods);
  return periods;
}

Precedents CycleExpert::precedents(const Stream& stream, Index /*expert*/) const {
  const Cycle& cycle = best();
  std::vector<Index> rows;
  for (Index row = stream.now() - 1; cycle.period > 1 && row >= stream.history().first(); --row) {
    if (stream.labelled(row) && cycle.phase_at(stream, row) == cycle.phase) rows.push_back(row);
  }
  return Precedents::equal(0, rows);
}

void CycleExpert::serialize(const Archive& archive, const Stream& stream) {
  Index size = std::ssize(cycles_);
  archive.value("cycles", size, 1, kMostCycles);
  if (archive.loading()) cycles_.resize(size, cycles_.front());
  for (Index i = 0; i < size; ++i) {
    const Archive part = archive.scope("cycle", i);
    Cycle& cycle = cycles_[i];
    auto kind = static_cast<Index>(cycle.kind);
    auto source = static_cast<Index>(cycle.source);
    part.value("kind", kind, 0, i == 0 ? 0 : static_cast<Index>(Kind::day_of_year));
    part.value("source", source, 0, static_cast<Index>(Source::user));
    finite_numbers(part, "period", {&cycle.period, 1}, 1, i == 0 ? 1 : kLongest);
    if (archive.loading()) {
      cycle = {static_cast<Kind>(kind), cycle.period, static_cast<Source>(source),
               stream.classes()};
    }
    finite_numbers(part, "score", {&cycle.score, 1}, i == 0 ? 0 : -1e300, i == 0 ? 0 : 1e300);
    part.fixed("counts", cycle.counts);
    for (std::size_t at = 0; archive.loading() && at < cycle.counts.size(); ++at) {
      part.check(cycle.counts[at] >= 0 && cycle.counts[at] <= kMostInPhase, "counts");
      cycle.totals[at % cycle.phases] += cycle.counts[at];
    }
  }
  if (archive.loading()) set_phases(stream);
}

}  // namespace analogon::classify
