#include "analogon/classify/stream.hpp"

#include "analogon/time/season_search.hpp"

namespace analogon::classify {
namespace {

constexpr Index kMostLead = Index{1} << 53;

}  // namespace

Stream::Stream(Index inputs, Index reach, Index max_history, Index first_row)
    : history_(input(inputs), reach),
      max_history_(max_history),
      schedule_(max_history),
      present_(input(inputs), kMissing) {
  // Indexes read every row that the schedule keeps.
  history_.start_at(schedule_.oldest(first_row));
  while (now() < first_row) history_.append(present_);
}

std::vector<Index> Stream::first_lags(bool labels, bool with_inputs) const {
  std::vector<Index> lags{labels ? 1 : Context::kUnused};
  if (with_inputs) lags.resize(history_.columns(), 0);
  return lags;
}

bool Stream::inputs_missing() const {
  return inputs() > 0 &&
         std::ranges::all_of(present_inputs(), [](double x) { return std::isnan(x); });
}

void Stream::frequencies(double* out) const {
  for (Index label = 0; label < classes(); ++label) out[label] = frequency(label);
}

void Stream::add_class() {
  counts_.push_back(0);
  total_ += 0.5;
  per_row_ = 1 / total_;
}

void Stream::show(Values inputs) { std::ranges::copy(inputs, present_.begin() + input(0)); }

void Stream::count(Index row, double change) {
  if (!labelled(row)) return;
  counts_[label(row)] += change;
  total_ += change;
  per_row_ = 1 / total_;
}

double Stream::last_share(Index of) const {
  if (labelled(now() - 1)) return label(now() - 1) == of ? 1 : 0;
  if (of >= classes()) return 0;
  return guess_.empty() ? frequency(of) : guess_[of];
}

void Stream::append(double label, Values guess) {
  guess_.assign(guess.begin(), guess.end());
  present_[kLabel] = label;
  history_.append(present_);
  present_[kLabel] = kMissing;
  count(now() - 1, 1);
}

void Stream::follow(const Timeline& timeline) {
  // Times that have long been irregular are looked at only now and then, since that is slow.
  constexpr Index kPatience = 16;  // rows
  if (almanac_.regular() ? almanac_.foresaw(timeline) : now() > kPatience && now() % kPatience != 0)
    return;
  Almanac next(timeline, now() - kSeasonSearchRows);
  const bool moved = almanac_.regular() ? !next.cadence().counts_like(almanac_.cadence())
                                        : next.breaks().size() > 1;
  if (next.regular() && moved) {
    changed_at_ = now();
    lead_ = 0;
  } else {
    const Index before = std::max<Index>(now() - 2, 0);
    lead_ = std::clamp(position(before) - next.position(before), -kMostLead, kMostLead);
  }
  almanac_ = std::move(next);
}

void Stream::serialize_calendar(const Archive& archive) {
  almanac_.serialize(archive);
  archive.value("lead", lead_, -kMostLead, kMostLead);
}

void Stream::forget() {
  const Index oldest = schedule_.oldest(now());
  for (Index row = history_.first(); row < oldest; ++row) count(row, -1);
  history_.forget_before(oldest);
}

void Stream::serialize(const Archive& archive) {
  history_.serialize(archive);
  if (!archive.loading()) return;
  archive.check(history_.first() == schedule_.oldest(now()), "first");
  for (Index row = history_.first(); row < now(); ++row) {
    const double label = history_.at(kLabel, row);
    const bool known = label >= 0 && label < classes() && label == std::floor(label);
    archive.check(known || std::isnan(label), "column0.values");
    count(row, 1);
    for (Index j = 0; j < inputs(); ++j) {
      archive.check(!(std::abs(history_.at(input(j), row)) > kLargestInput), "values");
    }
  }
}

}  // namespace analogon::classify
