// The classes' frequencies at the present phase of a cycle, such as the day of the week.
//
// Short periods and those of the calendar are all counted, and the one whose counts have lately
// predicted best answers. The period 1 stands for no cycle.
#pragma once

#include <array>

#include "analogon/classify/group.hpp"

namespace analogon::classify {

class CycleExpert : public Group {
 public:
  explicit CycleExpert(const Stream& stream);

  static std::vector<Expert> experts() { return {{"same phase", "same phase"}}; }
  void add_class() { counts_.resize(counts_.size() + totals_.size()); }
  void predict(const Stream& stream, Opinions out) const;
  void learn(const Stream& stream, Opinions opinions, Index label);
  void advance(const Stream& stream);
  Precedents precedents(const Stream& stream, Index expert) const;
  void serialize(const Archive& archive, const Stream& stream);

 private:
  void set_phases(const Stream& stream);
  static constexpr std::array<Index, 16> kPeriods{1, 2,  3,  4,  5,  6,  7,   8,
                                                  9, 10, 12, 24, 48, 52, 168, 365};
  static constexpr Index kCycles = kPeriods.size();

  Index best() const { return std::ranges::max_element(scores_) - scores_.begin(); }
  Index slot(Index cycle) const { return firsts_[cycle] + phases_[cycle]; }
  double chance(const Stream& stream, Index slot, Index label) const;

  std::array<Index, kCycles> firsts_{};  // a slot is one phase of one cycle
  std::array<Index, kCycles> phases_{};
  std::array<double, kCycles> scores_{};  // discounted log likelihoods
  std::vector<double> totals_;            // by slot
  std::vector<float> counts_;             // classes by slots
};

}  // namespace analogon::classify
