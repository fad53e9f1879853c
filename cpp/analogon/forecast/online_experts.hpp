// The online experts of one series, through changes of its seasons.
//
// From time to time it searches the past for seasons. New seasons, or an outlier among the first
// rows, which nothing could judge when it came, need experts that have learnt the past anew. A
// second ensemble then replays the history, a few rows a step beside the live one, and takes over
// when it has caught up. The old one stays until the forecasts that it issued have met their
// targets. So no step stalls, and no forecast gains from a choice made after its origin.
#pragma once

#include <memory>

#include "analogon/forecast/ensemble.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon {

class OnlineExperts {
 public:
  OnlineExperts(const ForecastSettings& settings, Index first_row);

  Ensemble& live() { return *live_; }
  const Ensemble& live() const { return *live_; }
  Ensemble& issuer(Index ahead);  // of the next row's forecast from that many rows before it
  const std::vector<Index>& seasons() const { return live_->past().seasons; }
  Values searched_rows() const;               // the outcomes in which seasons are sought
  Index swapped() const { return swapped_; }  // the row count when the live ensemble took over

  // Learns the newest row of `given`: the outcome, and then the inputs.
  void learn(const History& given, double outcome, Values inputs);

  // Takes the seasons that the dates suggest, when the dated rows have just become enough.
  void consult_calendar(const Timeline& timeline, Index dated_before);

  void serialize(const Archive& archive, const History& given);

 private:
  static constexpr Index kFirstReview = 12;

  Index rows() const { return live_->past().now(); }
  std::vector<Index> reviewed_seasons() const;
  void review(const History& given);
  void replay(const History& given);
  std::vector<double> screened_opening(const History& given, Index column) const;
  bool misled(const History& given) const;

  ForecastSettings settings_;
  Schedule schedule_;
  std::vector<Index> suggested_;
  std::unique_ptr<Ensemble> live_;
  std::unique_ptr<Ensemble> other_;  // catching up, or retiring
  Index swapped_ = -1;               // the row count when other_ retired; -1 while it catches up
  Index next_review_;
  std::vector<double> row_;
};

}  // namespace analogon
