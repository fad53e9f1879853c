// One series of a panel: its rows, and what was learnt from them alone.
#pragma once

#include "analogon/forecast/outlook.hpp"
#include "analogon/forecast/panel/dates.hpp"

namespace analogon::panel {

// The numbers of the holidays in and around each day, for rows that are a day or less and a week
// apart. Other rows have none.
struct Holidays {
  static constexpr Index kColumns = 4;  // the last inputs

  Index first_day = 0;
  std::vector<double> numbers;  // by day, spacing and column; empty if there are no holidays

  Index columns() const { return numbers.empty() ? 0 : kColumns; }
  void look_up(Index local_time, const Frequency& frequency, std::span<double> out) const;
};

struct Member {
  // `values` has a row for each of the dates: the outcome, and the user's inputs.
  Member(std::shared_ptr<const Dates> times, Table values, const Holidays& holidays);

  Index rows() const { return given.end(); }

  std::shared_ptr<const Dates> dates;
  History given;  // with a row of NaN for an absent period
  Floor floor;
};

// It is made again when the series has grown by a sixteenth.
struct Study {
  Index rows = 0;  // that were added to the series by then; 0 if it is to be made again
  Seasons seasons;
  EffectModel effects;

  void serialize(const Archive& archive, Index inputs);
};
Study study_of(const Member& member, const ForecastSettings& settings);

// A member as the forecasts of one series see it.
class Subject {
 public:
  Subject(const ForecastSettings& settings, const Member& member, const Study& study,
          const Pooled* pooled = nullptr, const Loan* loan = nullptr);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  ~Subject() = default;

  const Sources& sources() const { return sources_; }

 private:
  Knowledge knowledge_{1, 0};
  Sources sources_;
};

}  // namespace analogon::panel
