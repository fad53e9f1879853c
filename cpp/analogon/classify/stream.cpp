#include "analogon/classify/stream.hpp"

#include "analogon/support/saved.hpp"
#include "analogon/time/season_search.hpp"

namespace analogon::classify {
namespace {

constexpr Index kMostLead = Index{1} << 53;

}  // namespace

Stream::Stream(Index inputs, Index reach, Index max_history, Index first_row, bool sparse)
    : history_(input(inputs), reach),
      max_history_(max_history),
      schedule_(max_history),
      sparse_(sparse),
      bags_(schedule_.oldest(first_row)),
      settled_(first_row),
      features_(inputs),
      present_row_(first_row),
      present_(input(inputs), kMissing) {
  // Indexes read every row that the schedule keeps.
  history_.start_at(schedule_.oldest(first_row));
  while (now() < first_row) history_.append(present_);
  while (sparse_ && bags_.end() < first_row) bags_.append({});
}

std::vector<Index> Stream::first_lags(bool labels, bool with_inputs) const {
  std::vector<Index> lags{labels ? 1 : Context::kUnused, Context::kUnused};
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

void Stream::show(Values inputs, Bag bag) {
  present_row_ = now();
  std::ranges::copy(inputs, present_.begin() + input(0));
  present_bag_.assign(bag.begin(), bag.end());
  features_.read(*this);
}

void Stream::revisit(Index row, Values features) {
  present_row_ = row;
  history_.copy_row(row, present_);
  present_[kSeen] = present_[kLabel] = kMissing;
  present_bag_.assign(bag(row).begin(), bag(row).end());
  if (features.empty()) return features_.read(*this);
  features_.recall(features);
}

Index Stream::oldest_awaited() const {
  constexpr double kLeastWait = 1024;  // rows
  const auto wait = static_cast<Index>(std::max(kLeastWait, 2 * patience_));
  return std::max(history_.first(), std::min(settled_, now() - wait));
}

// `wait` is that of the label which has just come: 0 if on time, and NaN if none has.
void Stream::settle(double wait) {
  constexpr double kKeep = 1 - 1.0 / 1024;
  if (!std::isnan(wait)) patience_ = std::max(wait, patience_ < 1 ? 0 : kKeep * patience_);
  for (; settled_ < now(); ++settled_) {
    const Index age = now() - 1 - settled_;
    const bool overdue = settled_<latest_&& static_cast<double>(age)> patience_;
    if (!labelled(settled_) && !overdue && age <= longest_wait()) break;
  }
}

bool Stream::enter(Index row, Index label) {
  const bool in_time = row >= settled_;
  if (in_time) {
    history_.set(kLabel, row, static_cast<double>(label));
    count(row, 1);
  }
  if (in_time && row > latest_) {
    latest_ = row;
    history_.set(kSeen, now() - 1, static_cast<double>(label));
  }
  features_.add_label(*this, label);
  settle(static_cast<double>(now() - row));
  return in_time;
}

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
  present_[kSeen] = present_[kLabel] = label;
  history_.append(present_);
  if (sparse_) bags_.append(present_bag_);
  present_[kSeen] = present_[kLabel] = kMissing;
  present_row_ = now();
  count(now() - 1, 1);
  if (!std::isnan(label)) latest_ = now() - 1;
  features_.advance(*this);
  settle(0 * label);
}

void Stream::follow(const Timeline& timeline) {
  // Times that have long been irregular are looked at only now and then, since that is slow.
  constexpr Index kPatience = 16;  // rows
  if (almanac_.regular() ? almanac_.foresaw(timeline) : now() > kPatience && now() % kPatience != 0)
    return;
  Almanac next(timeline, now() - kSeasonSearchRows);
  const bool moved = almanac_.regular() ? !next.frequency().counts_like(almanac_.frequency())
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

void Stream::forget() {
  const Index oldest = schedule_.oldest(settled_);
  if (oldest <= history_.first()) return;
  for (Index row = history_.first(); row < oldest; ++row) count(row, -1);
  history_.forget_before(oldest);
  if (sparse_) bags_.forget_before(oldest);
}

// As History::serialize, without the labels seen, which can be learnt again.
void Stream::serialize_rows(const Archive& archive) {
  Index first = history_.first(), end = now();
  archive.value("first", first, 0, History::kMostRows);
  archive.value("end", end, first, History::kMostRows);
  archive.check(first <= schedule_.oldest(end), "first");
  for (Index column = kLabel; column < history_.columns(); ++column) {
    const Archive part = archive.scope("column", column - kLabel);
    std::vector<double> values(history_.from(column, history_.first()),
                               history_.from(column, now()));
    part.growing("values", values);
    if (!archive.loading()) continue;
    part.check(std::ssize(values) == end - first, "values");
    if (column == kLabel) history_.start_at(first);
    while (now() < end) history_.append(present_);
    for (Index row = first; row < end; ++row) {
      const double value = values[row - first];
      const bool known = value >= 0 && value < classes() && value == std::floor(value);
      part.check(std::isnan(value) || (column == kLabel ? known : std::abs(value) <= kLargestInput),
                 "values");
      history_.set(column, row, value);
    }
  }
}

void Stream::serialize(const Archive& archive) {
  serialize_rows(archive.scope("history"));
  if (sparse_) bags_.serialize(archive.scope("bags"), history_.first(), now());
  for (Index row = history_.first(); archive.loading() && row < now(); ++row) {
    count(row, 1);
    if (labelled(row)) latest_ = row;
  }
}

// The labels seen are saved only where they differ from the rows' own.
void Stream::serialize_learnt(const Archive& archive) {
  almanac_.serialize(archive.scope("almanac"));
  archive.value("lead", lead_, -kMostLead, kMostLead);
  archive.value("settled", settled_, history_.first(), now());
  archive.check(history_.first() == schedule_.oldest(settled_), "settled");
  finite_numbers(archive, "patience", {&patience_, 1}, 0, 1e16);
  features_.serialize(archive.scope("features"), *this);

  const Index first = history_.first();
  const Values labels(history_.from(kLabel, first), history_.from(kLabel, now()));
  std::vector<double> shown(history_.from(kSeen, first), history_.from(kSeen, now()));
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  if (std::ranges::equal(shown, labels, same)) shown.clear();
  archive.growing("seen", shown);
  if (!archive.loading()) return;
  archive.check(shown.empty() || shown.size() == labels.size(), "seen");
  for (Index row = first; row < now(); ++row) {
    const double label = (shown.empty() ? labels : Values(shown))[row - first];
    archive.check(!(label < 0 || label >= classes()), "seen");
    history_.set(kSeen, row, label);
  }
}

}  // namespace analogon::classify
