#include "analogon/forecast/panel/panel.hpp"

#include <numeric>
#include <ranges>

#include "analogon/forecast/breakdown.hpp"
#include "analogon/forecast/limits.hpp"
#include "analogon/forecast/panel/adaptation.hpp"
#include "analogon/forecast/panel/lending.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::panel {

Panel::Panel(ForecastSettings settings, bool dates, bool holidays, Index traits)
    : settings_(checked(std::move(settings))),
      max_history_(std::exchange(settings_.max_history, 0)),
      dates_(dates),
      hidden_(holidays ? Holidays::kColumns : 0),
      trait_count_(traits) {
  require(settings_.has_prior() && columns() > 0 && traits >= 0, "these settings make no panel");
}

void Panel::learn(Job& job) {
  constexpr Index kStudying = kLearning / 5;
  std::atomic<Index> studied = 0;
  job.split(size(), 1, [&](Index i, Index /*end*/, int /*worker*/) {
    Series& own = series_[i];
    if (own.member &&
        (own.study.rows == 0 || 16 * (own.added - own.study.rows) > own.member->dates->size())) {
      own.study = study_of(*own.member, settings_);
      own.study.rows = own.added;
    }
    const Index done = ++studied;
    job.advance(done * kStudying / size() - (done - 1) * kStudying / size());
  });

  std::vector<Loan> loans = lend(*this, job);
  Index added = 0, held = 0;
  for (Index i = 0; i < size(); ++i) {
    series_[i].loan = std::move(loans[i]);
    added += series_[i].added;
    held += member(i) != nullptr ? member(i)->dates->size() : 0;
  }
  if (5 * (added - adapted_at_) < held) return;
  pooled_ = std::make_shared<const Pooled>(adapt(*this, job, kLearning - kStudying));
  adapted_at_ = added;
}

std::vector<double> Panel::with_holidays(Index series, Table inputs,
                                         std::span<const Index> local_times) const {
  require(member(series) != nullptr && inputs.columns == columns() - 1 &&
              inputs.rows <= settings_.horizon && inputs.rows == std::ssize(local_times),
          "these inputs do not fit the panel");
  const Index width = inputs.columns + hidden_;
  std::vector<double> all(inputs.rows * width, kMissing);
  for (Index h = 0; h < inputs.rows; ++h) {
    const std::span<double> row = std::span(all).subspan(h * width, width);
    std::ranges::copy(inputs.row(h), row.begin());
    if (local_times[h] != Timeline::kNoTime)
      holidays_.look_up(local_times[h], calendar(series)->frequency, row.last(hidden_));
  }
  return all;
}

void Panel::forecast(Index series, Table inputs, std::span<const Index> local_times,
                     std::span<prior::Distribution> steps) const {
  const std::vector<double> all = with_holidays(series, inputs, local_times);
  const Series& own = series_[series];
  const Subject subject(settings_, *own.member, own.study, pooled_.get(), &own.loan);
  Outlook outlook(subject.sources(), own.member->rows(),
                  {{all.data(), inputs.rows, inputs.columns + hidden_}});
  std::vector<Index> ahead(inputs.rows);
  std::iota(ahead.begin(), ahead.end(), 1);
  std::ranges::transform(outlook.forecast(ahead), steps.begin(), &Outlook::Step::forecast);
}

ForecastExplanation Panel::explain(Index series, Table inputs,
                                   std::span<const Index> local_times) const {
  const std::vector<double> all = with_holidays(series, inputs, local_times);
  const Series& own = series_[series];
  const Subject subject(settings_, *own.member, own.study, pooled_.get(), &own.loan);
  ForecastExplanation explanation;
  break_down({subject.sources(),
              own.member->rows(),
              {{all.data(), inputs.rows, inputs.columns + hidden_}}},
             inputs.rows, explanation);
  return explanation;
}

void Panel::date_newcomers(DateBook& book) {
  constexpr Index kEnough = 100;  // times, to show a calendar
  const Dates* longest = nullptr;
  for (const Series& own : series_) {
    if (own.member && (longest == nullptr || own.member->dates->size() > longest->size()))
      longest = own.member->dates.get();
  }
  Times earlier;
  for (Series& own : series_) {
    own.calendar = own.member ? own.member->dates : nullptr;
    if (!own.member || own.calendar->size() >= kEnough || own.calendar.get() == longest) continue;
    const auto places = std::views::iota(Index{0}, longest->size());
    const Index end =
        std::ranges::upper_bound(places, own.calendar->last().instant, {},
                                 [&](Index i) { return longest->timeline.timestamp(i).instant; }) -
        places.begin();
    earlier.clear();
    for (Index i = std::max<Index>(end - kEnough, 0); i < end; ++i)
      earlier.add(longest->timeline.timestamp(i));
    const Index count = own.calendar->size(), before = earlier.size() - count;
    const auto alike = [&](Index i) {
      return own.calendar->timeline.timestamp(i).instant == earlier.instants[before + i];
    };
    if (before <= 0 || !std::ranges::all_of(std::views::iota(Index{0}, count), alike)) continue;
    if (auto found = book.find(earlier.instants, earlier.local_times).dates) own.calendar = found;
  }
}

Panel Panel::subset(std::span<const Index> chosen) const {
  Panel part(settings_, dates_, hidden_ > 0, 0);
  part.holidays_ = holidays_;
  part.pooled_ = pooled_;
  for (const Index i : chosen) {
    part.series_.push_back(series_.at(i));
    part.series_.back().loan.lenders.clear();
    part.series_.back().loan.shares.clear();
  }
  return part;
}

}  // namespace analogon::panel
