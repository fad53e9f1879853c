// A Panel's state. The series are laid end to end, so the entries are few however many they are.
#include <map>
#include <numeric>

#include "analogon/forecast/limits.hpp"
#include "analogon/forecast/panel/panel.hpp"
#include "analogon/support/bundle.hpp"

namespace analogon::panel {
namespace {

// A local reading is saved as its distance from the instant, and not at all if none has one.
void serialize_times(const Archive& archive, Times& times, bool dates) {
  archive.growing("instants", times.instants);
  std::vector<Index> offsets;
  if (times.instants != times.local_times && !archive.loading()) {
    std::ranges::transform(times.local_times, times.instants, std::back_inserter(offsets),
                           std::minus{});
  }
  archive.growing("offsets", offsets);
  if (!archive.loading()) return;
  archive.check(offsets.empty() || std::ssize(offsets) == times.size(), "offsets");
  times.local_times = times.instants;
  const Calendar range(dates);
  for (Index i = 0; i < times.size(); ++i) {
    const Index offset = offsets.empty() ? 0 : offsets[i];
    archive.check(range.admits({times.local_times[i], times.local_times[i]}) && -kDay <= offset &&
                      offset <= kDay,
                  "instants");
    times.local_times[i] += offset;
  }
}

}  // namespace

void Panel::serialize_rows(const Archive& record, Job& job) {
  // Each distinct list of times is saved once. By series: its list or -1, rows ever, and if ended.
  Times times;
  std::vector<Index> lengths, facts;
  std::map<const Dates*, Index> numbers;
  for (const Series& own : series_) {
    const Dates* dates = own.member ? own.member->dates.get() : nullptr;
    if (dates != nullptr && numbers.emplace(dates, std::ssize(lengths)).second) {
      lengths.push_back(dates->size());
      for (Index i = 0; i < dates->size(); ++i) times.add(dates->timeline.timestamp(i));
    }
    facts.insert(facts.end(),
                 {dates != nullptr ? numbers[dates] : -1, own.added, own.ended ? 1 : 0});
  }
  serialize_times(record.scope("times"), times, dates_);
  record.growing("lengths", lengths);
  record.growing("series", facts);
  const auto in_range = [&](Index length) { return 0 < length && length <= times.size(); };
  record.check(std::ranges::all_of(lengths, in_range) &&
                   std::reduce(lengths.begin(), lengths.end()) == times.size(),
               "lengths");
  series_.resize(facts.size() / 3);
  std::vector<Index> starts{0};
  for (Index i = 0; i < size(); ++i) {
    const Index list = facts[3 * i];
    record.check(-1 <= list && list < std::ssize(lengths) && 0 <= facts[3 * i + 1] &&
                     facts[3 * i + 1] <= Index{1} << 36,
                 "series");
    starts.push_back(starts.back() + (list < 0 ? 0 : lengths[list] * columns()));
  }

  if (!record.loading()) {
    std::vector<double> values(starts.back());
    job.split(size(), 64, [&](Index begin, Index end, int /*worker*/) {
      double* out = values.data() + starts[begin];
      for (Index i = begin; i < end; ++i) {
        for (Index at = 0; member(i) != nullptr && at < member(i)->dates->size(); ++at) {
          for (Index c = 0; c < columns(); ++c)
            *out++ = *member(i)->given.from(c, member(i)->dates->timeline.row(at));
        }
      }
    });
    return record.hand_over("values", std::move(values));
  }
  const Values values = record.view("values");
  record.check(
      std::ssize(values) == starts.back() &&
          std::ranges::none_of(values, [](double x) { return std::abs(x) > kLargestValue; }),
      "values");
  std::vector<Index> firsts(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), firsts.begin(), Index{0});
  DateBook book(dates_);
  std::vector<std::shared_ptr<const Dates>> lists(lengths.size());
  job.split(std::ssize(lists), 1, [&](Index i, Index /*end*/, int /*worker*/) {
    lists[i] = book.find(std::span(times.instants).subspan(firsts[i], lengths[i]),
                         std::span(times.local_times).subspan(firsts[i], lengths[i]))
                   .dates;
    record.check(lists[i] != nullptr, "times.instants");
  });
  job.split(size(), 1, [&](Index i, Index /*end*/, int /*worker*/) {
    series_[i].added = facts[3 * i + 1];
    series_[i].ended = facts[3 * i + 2] != 0;
    if (const Index list = facts[3 * i]; list >= 0) {
      series_[i].member = std::make_shared<const Member>(
          lists[list], Table{&values[starts[i]], lengths[list], columns()}, holidays_);
    }
  });
  date_newcomers(book);
}

void Panel::serialize(const Archive& archive, Job& job) {
  const Archive record = archive.scope("record");
  record.value("holidays.first_day", holidays_.first_day, -kLatestDate / kDay, kLatestDate / kDay);
  record.growing("holidays.numbers", holidays_.numbers);
  finite_numbers(record, "holidays.numbers", holidays_.numbers, 0, 1e9);
  record.check(holidays_.columns() == hidden_, "holidays.numbers");
  serialize_times(record.scope("periods"), periods_, dates_);
  serialize_changes(record.scope("clock"), settings_.clock_changes);
  serialize_rows(record, job);
  record.growing("traits", traits_);
  record.check(std::ssize(traits_) == size() * trait_count_, "traits");

  const Archive cache = archive.scope("cache");
  if (cache.vacant()) return;
  const Index inputs = std::ssize(settings_.past_only);
  serialize_bundle(cache.scope("series"), size(), [&](Index i, const Archive& part) {
    series_[i].study.serialize(part, inputs);
    series_[i].loan.serialize(part.scope("loan"), size());
  });
  Pooled pooled = *pooled_;
  pooled.serialize(cache.scope("pooled"));
  if (cache.loading()) pooled_ = std::make_shared<const Pooled>(std::move(pooled));
  cache.value("adapted_at", adapted_at_, 0, kMostSteps);
}

}  // namespace analogon::panel
