#include "analogon/forecast/layout.hpp"

#include <numbers>

namespace analogon {

Layout::Layout(const Sources& sources, Index origin, Coming coming)
    : sources_(sources),
      origin_(origin),
      coming_(coming),
      almanac_(sources.knowledge.almanac.at(origin)),
      effects_(sources.knowledge.effects.at(origin)),
      bounds_(sources.settings.bounds_given(sources.floor.holds(origin))),
      first_row_(
          std::max(Schedule(sources.settings.max_history).oldest(origin), sources.given.first())) {}

Network::Parameters Layout::parameters() const {
  return sources_.pooled != nullptr ? sources_.pooled->parameters()
                                    : sources_.knowledge.layers.at(origin_).parameters();
}

const Mixture& Layout::mixture() const {
  return sources_.pooled != nullptr ? sources_.pooled->mixture
                                    : sources_.knowledge.mixture.at(origin_);
}

bool Layout::multiplies() const {
  return effects_.parts.empty() ? borrows() && sources_.loan->multiplies : effects_.multiplies;
}

double Layout::lent(Index ahead) const {
  return borrows() ? sources_.loan->effect(ahead, multiplies()) : 0;
}

double Layout::input(Index j, Index row) const {
  const Index beyond = row - sources_.given.end();
  if (beyond < 0) return sources_.given.at(1 + j, row);
  return beyond < coming_.inputs.rows ? coming_.inputs.row(beyond)[j] : kMissing;
}

double Layout::near(Index step) const {
  if (origin_ < sources_.given.end())
    return sources_.knowledge.near.at(step - 1, origin_ + step - 1);
  return step <= std::ssize(coming_.near) ? coming_.near[step - 1] : kMissing;
}

// Whether the days of the month and year are worth looking up.
bool Layout::dated() const {
  constexpr Index kLeastWeeks = 26;
  const Index week = almanac_.frequency().week_periods();
  return week > 0 && sources_.settings.calendar_effects &&
         almanac_.position(origin_ - 1) - almanac_.position(first_row_) >= kLeastWeeks * week;
}

std::optional<prior::Situation> Layout::situation(Index furthest, Room& room) const {
  if (origin_ <= first_row_) return {};
  const Index end = almanac_.position(origin_ - 1) + 1;
  room.seasons = sources_.knowledge.seasons.at(origin_).periods;
  if (dated()) add_season(room.seasons, almanac_.frequency().cycles().back());
  const Index places =
      prior::context_rows(room.seasons, std::max<Index>(end - almanac_.position(first_row_), 1));

  room.outcomes.assign(places, kMissing);
  room.rows.resize(places);
  room.effects.assign(effects_.parts.empty() && !borrows() ? 0 : places, 0);
  // The few values below a floor, such as returned goods, are not learnt. Rows are placed from the
  // latest back, so that where two rows share a place, the earlier stands.
  const double floor = bounds_.low == 0 ? 0 : -kInfinity;
  Index stop = origin_;
  bool known = false;
  for (auto part = almanac_.breaks().rbegin(); part != almanac_.breaks().rend();
       stop = std::min(stop, part++->row)) {
    const Index offset = part->shift - (end - places);
    for (Index row = std::max({part->row, first_row_, -offset});
         row < std::min(stop, places - offset); ++row) {
      const double outcome = *sources_.given.from(0, row);
      if (std::isnan(outcome)) continue;
      known = true;
      room.outcomes[row + offset] = std::max(outcome, floor);
      room.rows[row + offset] = row;
      if (!room.effects.empty())
        room.effects[row + offset] =
            lent(row + offset + 1 - places) + effects_.effect([&](Index j, Index lag) {
              return sources_.given.at(1 + j, row - lag);
            });
    }
  }
  if (!known) return {};
  room.month_starts.clear();
  if (dated())
    almanac_.month_starts(end - places, end + furthest + clock_shift(furthest), room.month_starts);
  for (Index& start : room.month_starts) start -= end - places;
  return prior::Situation{room.outcomes,
                          room.effects,
                          multiplies(),
                          room.seasons,
                          room.month_starts,
                          almanac_.frequency().week_periods(),
                          bounds_.low < 0,
                          !room.seasons.empty() && !borrows() &&
                              has_season(sources_.settings.seasons, room.seasons[0])};
}

// The places that the local clock will skip before that step, or less those that it will repeat.
Index Layout::clock_shift(Index step) const {
  const Frequency& frequency = almanac_.frequency();
  const std::vector<ClockChange>& changes = sources_.settings.clock_changes;
  if (changes.empty() || !almanac_.regular() || frequency.on_local_clock()) return 0;
  const Index last = almanac_.position(origin_ - 1);
  const Index now = almanac_.local_time(last);
  // In the hour that is repeated, the change lies ahead on the clock though it has come.
  const bool just_changed =
      almanac_.breaks().size() > 1 &&
      (origin_ - almanac_.breaks().back().row - 1) * frequency.step < 2 * kHour;
  Index moved = 0;
  for (auto change = std::ranges::upper_bound(changes, now + (just_changed ? 2 * kHour : 0), {},
                                              &ClockChange::local_time);
       change != changes.end() && change->local_time <= now + step * frequency.step + moved;
       ++change) {
    moved += change->by;
  }
  return floor_divide(moved + frequency.step / 2, frequency.step);
}

prior::Target Layout::target(Index step) const {
  const Index ahead = std::max<Index>(step + clock_shift(step), 1);
  return {ahead, lent(ahead) + effects_.effect([&](Index j, Index lag) {
            return input(j, origin_ + step - 1 - lag);
          })};
}

Mixture::Circumstances Layout::circumstances(const prior::Target& target) const {
  const double acting = std::min(
      std::abs(target.effect - lent(target.ahead)) / (3 * effects_.usual_error + 1e-300), 1.0);
  const std::vector<double>& seasons = sources_.knowledge.seasons.at(origin_).periods;
  if (seasons.empty()) return {0, 0, 0, 0, acting};
  // Positions are numbered anew at a break, so they are counted as the oldest rows were.
  const Index count =
      almanac_.position(origin_ - 1) + target.ahead - almanac_.breaks().front().shift;
  const double turn =
      2 * std::numbers::pi * std::fmod(static_cast<double>(count), seasons[0]) / seasons[0];
  const double cosine = std::cos(turn), sine = std::sin(turn);
  return {cosine, sine, 2 * cosine * cosine - 1, 2 * cosine * sine, acting};
}

double Layout::novelty(Index step) const {
  constexpr Index kRelearnt = 2;  // weeks, after which the experts' seasons are in step again
  const Index unsettled = kRelearnt * std::max<Index>(almanac_.frequency().week_periods(), 4);
  if (almanac_.breaks().size() > 1 && origin_ - almanac_.breaks().back().row < unsettled) return 1;
  if (clock_shift(step) != 0) return 1;
  // An event misleads the online experts on the next row too.
  const auto at = [&](Index row) {
    return effects_.novelty([&](Index j, Index lag) { return input(j, row - lag); });
  };
  return effects_.parts.empty() ? 0 : std::max(at(origin_ + step - 1), at(origin_ - 1));
}

bool Layout::date_stands_out() const {
  constexpr Index kCompared = 8;  // rows
  constexpr double kUsualChanges = 3;
  if (!dated()) return false;
  const Index week = almanac_.frequency().week_periods();
  const Index next = almanac_.position(origin_ - 1) + 1;
  const auto outcome = [&](Index place) {
    const Index guess = origin_ + place - next;
    const Index row = guess + place - almanac_.position(guess);
    return first_row_ <= row && row < origin_ ? *sources_.given.from(0, row) : kMissing;
  };
  double usual = 0;
  for (Index back = 1; back <= kCompared; ++back)
    usual += std::fmax(std::abs(outcome(next - back) - outcome(next - back - week)), 0);
  thread_local std::vector<Index> starts;
  almanac_.month_starts(next - 53 * week, next, starts);
  if (starts.size() < 14) return false;
  const Index* month = &starts.back() - 1;
  const Index since = next - month[0];
  return std::ranges::any_of(std::array{month[-12] + since, next - 52 * week, next - 53 * week,
                                        month[-1] + since, month[0] - (month[1] - next)},
                             [&](Index place) {
                               const double distance =
                                   std::fmin(std::abs(outcome(place) - outcome(place - week)),
                                             std::abs(outcome(place) - outcome(place + week)));
                               return kCompared * distance > kUsualChanges * usual;
                             });
}

}  // namespace analogon
