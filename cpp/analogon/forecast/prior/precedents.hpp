// Past rows that may tell how a target will turn out, and the partial forecasts that they give.
//
// There are three kinds: the same phase of earlier cycles, the same place in the calendar, and what
// followed the windows nearest to the present one.
#pragma once

#include <array>
#include <vector>

#include "analogon/forecast/prior/dynamics.hpp"
#include "analogon/forecast/prior/series.hpp"
#include "analogon/match/nearest_few.hpp"

namespace analogon::prior {

// One target, and where its partial forecasts go, in the units of the series.
struct Proposal {
  Index ahead;
  double inverse_unit;
  Dynamics::Base base;
  Column& candidates;
  Column& evidence;
  std::vector<Index>* rows;  // takes the precedents, unless it is null

  void note(Index row) const {
    if (rows != nullptr) rows->push_back(row);
  }
};

// The rows a whole number of cycles before a target. Each is seen in several ways: as it was, as a
// distance from its cycle's mean, and as a move from the row that matches the origin.
class CyclePrecedents {
 public:
  struct Cycle {
    double period = 0;   // 0 for none
    Index multiple = 1;  // lags are rounded to this, so that a year back is the same weekday
  };

  // A candidate averages the latest counts[i] precedents. `season` is the shortest.
  void fit(const Series& series, Cycle cycle, Index season, std::span<const Index> counts,
           double unit, Column& summary);
  void propose(const Series& series, const Proposal& proposal);

  Index lag(Index cycles) const {
    const auto multiple = static_cast<double>(cycle_.multiple);
    // A lag is positive, and std::llround is a call in this inner loop.
    // NOLINTNEXTLINE(bugprone-incorrect-roundings)
    return static_cast<Index>(static_cast<double>(cycles) * cycle_.period / multiple + 0.5) *
           cycle_.multiple;
  }

 private:
  static constexpr Index kViews = 10;
  static constexpr Index kMost = 16;

  double likeness(const Series& series, Index cycles);

  Cycle cycle_;
  std::span<const Index> counts_;
  Index season_ = 1;
  Index whole_ = 1;   // the period, rounded
  Index block_ = 1;   // the rows of a level
  Index brief_ = 1;   // of a short mean before an origin
  Index narrow_ = 1;  // and of two means around a precedent
  Index wide_ = 1;
  double cycle_level_ = 0;
  double level_ = 0;
  double unit_ = 1;
  std::vector<double> likenesses_;  // by cycle; 0 until needed
};

// The same date and the same weekday of the month in earlier years, and the same day from the start
// and from the end of earlier months. Each counts by how far it stood from the weeks around it.
class CalendarPrecedents {
 public:
  struct Anomaly {
    double size = 0;          // the part of it that is beyond doubt
    double significance = 0;  // in standard errors
    double usual = 0;         // the level of the target's phase in the last weeks
    Bounds variants = {};     // how far other readings of the precedents lie from `size`
  };

  // `year` and `week` serve where the situation has no months. A year of 0 is none.
  void fit(const Series& series, const Situation& situation, double year, Index week);
  // Returns the anomaly that is significant for one kind of date. It is added to the base forecast.
  Anomaly propose(const Series& series, const Proposal& proposal) const;

  static constexpr Index kProposed = 21;  // candidates

 private:
  Anomaly propose(const Series& series, std::span<const Index> rows,
                  const Proposal& proposal) const;

  std::vector<Index> month_starts_;  // as rows of the series
  double year_ = 0;
  Index week_ = 0;
};

// What followed the windows most like the present one: short, long, and by shape alone.
class WindowPrecedents {
 public:
  // Unless `wanted`, there are none.
  void fit(const Series& series, Index season, double unit, bool wanted, Column& summary);
  void propose(const Series& series, const Proposal& proposal) const;

 private:
  static constexpr Index kWindows = 3;
  static constexpr std::array<Index, 2> kCounts{4, 24};

  std::array<std::vector<Index>, kWindows> origins_;  // the nearer first
  std::vector<double> values_, means_, rises_, zeros_, distances_;
  NearestFew nearest_;
};

}  // namespace analogon::prior
