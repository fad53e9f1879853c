// Nested cells and a robust scale for one column, from a stretch of its past.
//
// A value's rank is its place in the past distribution, as a 32-bit fraction. Its cell at level l
// is the rank's first l bits, so each cell splits the one above, cells are about equally full, and
// neither units nor an outlier matter. Tied values share their middle rank.
#pragma once

#include <cstdint>
#include <vector>

#include "analogon/match/history.hpp"
#include "analogon/match/schedule.hpp"

namespace analogon {

class Quantizer {
 public:
  static constexpr Index kSample = 512;  // rows read, however long the stretch

  Quantizer() = default;
  Quantizer(const History& history, Index column, Index begin, Index end);

  std::uint32_t rank(double value) const;
  static std::uint32_t cell(std::uint32_t rank, Index level) { return rank >> (32 - level); }

  double centre() const { return centre_; }  // the median
  double spread() const { return spread_; }  // a Gaussian's standard deviation; 0 if constant

 private:
  std::vector<double> knots_;   // distinct values, ascending
  std::vector<double> shares_;  // the middle rank of each, in (0, 1)
  double centre_ = 0;
  double spread_ = 0;
};

// The centre and 1 / spread of every column, renewed at the schedule's swaps. A column that has
// been constant has the scale 0, and so does not count in a distance.
struct ColumnScales {
  std::vector<double> centres;
  std::vector<double> scales;
  Index swap = -1;

  // Call before the first row, after each row, and after a load.
  void follow(const History& history, const Schedule& schedule) {
    follow(history, schedule, history.end());
  }
  void follow(const History& history, const Schedule& schedule, Index rows);
};

}  // namespace analogon
