// The classes' frequencies at the present phase of a cycle, such as the day of the week.
//
// Several cycles are counted, and the one whose counts have lately predicted best answers. They are
// the seasons given or else the calendar's, those that the season search finds, and some common
// periods, of which the short ones must prove themselves early. The period 1 stands for no cycle.
// Phases follow the stream's positions, and so the local clock.
#pragma once

#include "analogon/classify/group.hpp"

namespace analogon::classify {

class CycleExpert : public Group {
 public:
  static constexpr Index kMostGiven = 8;
  static constexpr double kLongest = 1e9;  // rows

  // With no `given` seasons they are the calendar's. With just 1, no cycle is looked for.
  CycleExpert(const Stream& stream, std::vector<double> given);

  static std::vector<Expert> experts() { return {{"same phase", "same phase"}}; }
  void add_class();
  void predict(const Stream& stream, Probabilities out) const;
  void learn(const Stream& stream, Probabilities predictions, Index label);
  void advance(const Stream& stream);
  Precedents precedents(const Stream& stream, Index expert) const;
  void serialize(const Archive& archive, const Stream& stream);

  std::vector<double> seasons() const;

 private:
  static constexpr Index kMostCycles = 40;
  static constexpr Index kMostPhases = 2048;  // a longer cycle's rows share them

  enum class Kind : std::uint8_t { rows, day_of_month, day_of_year };
  enum class Source : std::uint8_t { guess, search, calendar, user };

  struct Cycle {
    Cycle(Kind unit, double rows, Source from, Index classes);

    Index phase_at(const Stream& stream, Index row) const;
    double probability(const Stream& stream, Index label) const;
    void count(Index label);
    bool stated() const { return source == Source::user || source == Source::calendar; }

    Kind kind;
    Source source;
    double period;  // in rows
    Index phases;
    bool plain;  // whether each position is the next phase
    Index phase = 0;
    double score = 0;            // the discounted log likelihood, over that of no cycle
    std::vector<double> totals;  // by phase
    std::vector<float> counts;   // classes by phases
  };

  static void count(std::span<Cycle> cycles, const Stream& stream, Index label);
  const Cycle& best() const { return *std::ranges::max_element(cycles_, {}, &Cycle::score); }
  bool looks_for_cycles() const { return given_.empty() || given_.back() > 1; }

  void open(const Stream& stream);
  void adopt(const Stream& stream, Kind kind, double period, Source source);
  void consult_calendar(const Stream& stream);
  void search(const Stream& stream);
  void count_past(const Stream& stream, Index first_new);
  void set_phases(const Stream& stream) { set_phases(stream, stream.now()); }
  void set_phases(const Stream& stream, Index row);

  std::vector<double> given_;
  std::vector<Cycle> cycles_;  // the first has the period 1
  Index position_ = 0;         // that the phases are for
};

}  // namespace analogon::classify
