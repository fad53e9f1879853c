#include "analogon/forecast/panel/member.hpp"

#include "analogon/support/saved.hpp"
#include "analogon/time/season_search.hpp"

namespace analogon::panel {
namespace {

// With NaN for an outlier, and otherwise as it came.
std::vector<double> without_outliers(const History& given, Index column) {
  std::vector<double> values(given.from(column, 0), given.from(column, given.end()));
  screen_outliers(values);
  for (Index row = 0; row < given.end(); ++row)
    values[row] = std::isnan(values[row]) ? kMissing : given.at(column, row);
  return values;
}

EffectModel effects_in(const History& given, const ForecastSettings& settings,
                       const std::vector<Index>& seasons) {
  constexpr Index kMostRows = 8192;
  std::vector<double> outcomes(given.from(0, 0), given.from(0, given.end()));
  screen_outliers(outcomes);
  std::vector<std::vector<double>> columns;
  for (Index j = 1; j < given.columns(); ++j) {
    columns.push_back(settings.is_category(j - 1)
                          ? std::vector(given.from(j, 0), given.from(j, given.end()))
                          : without_outliers(given, j));
  }
  Effects effects(settings, seasons);
  std::vector<double> inputs(columns.size());
  // Holidays come once a year, so they need the whole past.
  const Index first = settings.categories.empty() ? given.end() - kMostRows : 0;
  for (Index row = std::max<Index>(first, 0); row < given.end(); ++row) {
    for (std::size_t j = 0; j < columns.size(); ++j) inputs[j] = columns[j][row];
    effects.learn(outcomes[row], inputs, row + 1);
  }
  return effects.model();
}

}  // namespace

void Holidays::look_up(Index local_time, const Frequency& frequency, std::span<double> out) const {
  const Index days = frequency.unit == Frequency::Unit::months ? 31 : frequency.step / kDay;
  const Index place = (2 * (day_of(local_time) - first_day) + (days == 7 ? 1 : 0)) * kColumns;
  const bool listed = 0 <= place && place + kColumns <= std::ssize(numbers);
  for (Index j = 0; j < std::ssize(out); ++j)
    out[j] = days > 7 ? 0 : listed ? numbers[place + j] : kMissing;
}

Member::Member(std::shared_ptr<const Dates> times, Table values, const Holidays& holidays)
    : dates(std::move(times)), given(values.columns + holidays.columns(), 0) {
  given.extend(dates->rows());
  const std::vector<Index> seasons = dates->timeline.seasons();
  const Index season = seasons.empty() ? 0 : seasons[0];
  std::vector<double> hidden(holidays.columns());
  for (Index i = 0; i < values.rows; ++i) {
    const Index row = dates->timeline.row(i);
    for (Index j = 0; j < values.columns; ++j) given.set(j, row, values.row(i)[j]);
    floor.learn(values.row(i)[0], row + 1, season);
    if (hidden.empty()) continue;
    holidays.look_up(dates->timeline.timestamp(i).local_time, dates->frequency, hidden);
    for (Index j = 0; j < std::ssize(hidden); ++j) given.set(values.columns + j, row, hidden[j]);
  }
}

void Study::serialize(const Archive& archive, Index inputs) {
  archive.value("rows", rows, 0, kMostSteps);
  seasons.serialize(archive);
  if (inputs > 0) effects.serialize(archive.scope("effects"), inputs);
}

// The seasons given or else the calendar's, and then those that the past shows besides.
Study study_of(const Member& member, const ForecastSettings& settings) {
  constexpr Index kSought = 2;
  const Index rows = member.rows();
  Study study{.seasons = {settings.seasons}, .effects = {}};
  std::vector<Index> whole = settings.whole_seasons();
  if (settings.calendar_seasons) {
    study.seasons.periods = member.dates->almanac.frequency().cycles();
    const std::vector<Index> suggested = member.dates->timeline.seasons();
    if (!suggested.empty() && rows >= suggested[0]) whole = {suggested[0]};
  }
  const Values recent(member.given.from(0, std::max<Index>(rows - kSeasonSearchRows, 0)),
                      member.given.from(0, rows));
  if (std::ssize(whole) < kSought) {
    for (const Index found : find_seasons(recent, whole, kSought - std::ssize(whole))) {
      whole.push_back(found);
      if (!has_season(study.seasons.periods, static_cast<double>(found)))
        add_season(study.seasons.periods, exact_period(recent, found));
    }
  }
  std::ranges::sort(whole);
  if (member.given.columns() > 1) study.effects = effects_in(member.given, settings, whole);
  return study;
}

Subject::Subject(const ForecastSettings& settings, const Member& member, const Study& study,
                 const Pooled* pooled, const Loan* loan)
    : sources_{settings, member.given, member.floor, knowledge_, pooled, loan} {
  knowledge_.almanac.set(-1, member.dates->almanac);
  knowledge_.seasons.set(-1, study.seasons);
  knowledge_.effects.set(-1, study.effects);
}

}  // namespace analogon::panel
