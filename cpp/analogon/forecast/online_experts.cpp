#include "analogon/forecast/online_experts.hpp"

#include "analogon/forecast/limits.hpp"
#include "analogon/support/errors.hpp"
#include "analogon/time/season_search.hpp"

namespace analogon {

OnlineExperts::OnlineExperts(const ForecastSettings& settings, Index first_row)
    : settings_(settings),
      schedule_(settings.max_history),
      live_(std::make_unique<Ensemble>(settings, settings.whole_seasons(), first_row)),
      next_review_(first_row + kFirstReview),
      row_(1 + settings.past_only.size()) {}

void OnlineExperts::consult_calendar(const Timeline& timeline, Index dated_before) {
  constexpr Index kEnough = 16;
  if (dated_before >= kEnough || timeline.seen() < kEnough || !settings_.calendar_seasons) return;
  suggested_ = timeline.seasons();
  std::erase_if(suggested_, [](Index season) { return season > kLongestSeason; });
  // With one open day a week, the day and the week are the same season.
  suggested_.erase(std::ranges::unique(suggested_).begin(), suggested_.end());
}

Ensemble& OnlineExperts::issuer(Index ahead) {
  const Index origin = rows() - ahead + 1;
  return other_ && origin < swapped_ ? *other_ : *live_;
}

Values OnlineExperts::searched_rows() const {
  const Past& past = live_->past();
  const Index begin = std::max(
      {past.start, schedule_.oldest(rows()), past.history.first(), rows() - kSeasonSearchRows});
  return {past.history.from(Past::kObserved, begin), static_cast<std::size_t>(rows() - begin)};
}

// The seasons given or else the calendar's shortest, then those that the past shows, then the
// calendar's others. Those in use stay until a new one appears or the evidence for one is gone.
std::vector<Index> OnlineExperts::reviewed_seasons() const {
  constexpr std::size_t kEnough = 3;
  constexpr Index kSought = 2;
  const Past& past = live_->past();
  std::vector<Index> chosen = settings_.whole_seasons();
  const bool calendar = chosen.empty() && !suggested_.empty();
  const auto choose = [&](Index season) {
    const auto near = [&](Index other) { return std::abs(season - other) * 50 <= other; };
    if (chosen.size() < kEnough && std::ranges::none_of(chosen, near)) chosen.push_back(season);
  };
  if (calendar && past.age() >= suggested_[0]) choose(suggested_[0]);

  const Values recent = searched_rows();
  for (const Index season : find_seasons(recent, chosen, kSought - std::ssize(chosen)))
    choose(season);
  for (const Index season : suggested_) {
    if (calendar && past.age() >= 3 * season && std::ssize(recent) >= 3 * season) choose(season);
  }
  std::ranges::sort(chosen);
  const auto stays = [&](Index season) {
    return std::ranges::binary_search(chosen, season) || shows_season(recent, chosen, season);
  };
  return std::ranges::includes(seasons(), chosen) && std::ranges::all_of(seasons(), stays)
             ? seasons()
             : chosen;
}

// The first rows of a column, from the first outcome on, with NaN for an outlier.
std::vector<double> OnlineExperts::screened_opening(const History& given, Index column) const {
  std::vector<double> values(kFirstReview);
  for (Index i = 0; i < kFirstReview; ++i) values[i] = given.at(column, live_->past().start + i);
  if (column > 0 && settings_.is_category(column - 1)) return values;
  std::vector<double> screened = values;
  screen_outliers(screened);
  for (Index i = 0; i < kFirstReview; ++i)
    values[i] = std::isnan(screened[i]) ? kMissing : values[i];
  return values;
}

// Whether the first rows have just become enough to judge, and hold an outlier.
bool OnlineExperts::misled(const History& given) const {
  if (live_->past().start < 0 || live_->past().age() != kFirstReview || settings_.published())
    return false;
  for (Index column = 0; column < given.columns(); ++column) {
    const std::vector<double> values = screened_opening(given, column);
    for (Index i = 0; i < kFirstReview; ++i) {
      if (std::isnan(values[i]) && !std::isnan(given.at(column, live_->past().start + i)))
        return true;
    }
  }
  return false;
}

void OnlineExperts::review(const History& given) {
  const Past& past = live_->past();
  const bool relearn = misled(given);
  std::vector<Index> found = seasons();
  if (!other_ && rows() >= next_review_ && past.start >= 0 && settings_.has_origin_stage()) {
    next_review_ = rows() + std::max<Index>(past.age() / (past.age() < 4096 ? 2 : 1), 4);
    found = reviewed_seasons();
  }
  if (found == seasons() && !(relearn && !other_)) return;
  // Rows that the next swap will drop could be gone before the replay reached them.
  const Index first_row =
      std::max({schedule_.origin(schedule_.next_swap(rows())), past.start, given.first()});
  // Searching takes most of a replay, and its last quarter is enough to weigh those experts.
  other_ = std::make_unique<Ensemble>(settings_, std::move(found), first_row,
                                      rows() - (rows() - first_row) / 4);
  swapped_ = -1;
}

void OnlineExperts::replay(const History& given) {
  const Index pace = rows() < 4096 ? 8 : 2;
  for (Index i = 0; i < pace && other_->past().now() < rows(); ++i) {
    const Index age = other_->past().now() - live_->past().start;
    given.copy_row(other_->past().now(), row_);
    for (Index column = 0;
         0 <= age && age < kFirstReview && !settings_.published() && column < given.columns();
         ++column) {
      row_[column] = screened_opening(given, column)[age];
    }
    other_->learn(row_[0], Values(row_).subspan(1));
  }
  if (other_->past().now() < rows()) return;
  std::swap(live_, other_);
  swapped_ = rows();
}

void OnlineExperts::learn(const History& given, double outcome, Values values) {
  live_->learn(outcome, values);
  if (other_ && swapped_ >= 0) other_->learn(outcome, values);
  review(given);
  if (other_ && swapped_ < 0) replay(given);
  // The old ensemble is dropped once the outcomes of all its forecasts have come.
  if (swapped_ >= 0 && rows() - live_->past().horizon + 1 >= swapped_) other_.reset();
}

void OnlineExperts::serialize(const Archive& archive, const History& given) {
  archive.growing("suggested", suggested_);
  archive.check(valid_seasons(suggested_), "suggested");
  archive.value("next_review", next_review_, 0, 2 * kMostSteps);
  archive.value("swapped", swapped_, -1, given.end());

  const auto serialize_ensemble = [&](std::unique_ptr<Ensemble>& ensemble, const Archive& part) {
    std::vector<Index> periods = ensemble ? ensemble->past().seasons : std::vector<Index>();
    part.growing("seasons", periods);
    if (part.loading()) {
      part.check(valid_seasons(periods), "seasons");
      ensemble = std::make_unique<Ensemble>(settings_, periods, 0);
    }
    ensemble->serialize(part);
  };
  serialize_ensemble(live_, archive.scope("live"));
  archive.check(live_->past().now() == given.end(), "live.history.end");
  bool two = other_ != nullptr;
  archive.value("two", two);
  if (!two) return;
  serialize_ensemble(other_, archive.scope("other"));
  const Index learnt = other_->past().now();
  archive.check(swapped_ < 0 ? given.first() <= learnt && learnt <= rows() : learnt == rows(),
                "other.history.end");
}

}  // namespace analogon
