// A situation's outcomes as the prior works on them: without the inputs' effects and the outliers,
// measured from the last known value in a scale of their own, and with gaps filled.
#pragma once

#include <algorithm>
#include <vector>

#include "analogon/forecast/prior/situation.hpp"
#include "analogon/learn/outliers.hpp"

namespace analogon::prior {

class Series {
 public:
  void assign(const Situation& situation);

  // Row 0 is the first known outcome and rows() - 1 the last.
  Index rows() const { return std::ssize(values_); }
  Index skipped() const { return skipped_; }  // rows of the situation before row 0
  Index gap() const { return gap_; }          // and after the last

  double operator[](Index row) const { return values_[row]; }
  Values values() const { return values_; }
  bool known(Index row) const { return row >= 0 && row < rows() && known_[row] != 0; }

  // Of the rows begin..end - 1 that there are. At least one must be.
  double mean(Index begin, Index end) const {
    begin = std::max<Index>(begin, 0);
    end = std::min(end, rows());
    return (sums_[end] - sums_[begin]) / static_cast<double>(end - begin);
  }
  double trailing(Index row, Index width) const { return mean(row + 1 - width, row + 1); }
  // Near an end, the window slides inward, so that it still covers whole cycles.
  double centred(Index row, Index width) const {
    const Index begin = std::max<Index>(std::min(row - width / 2, rows() - width), 0);
    return mean(begin, begin + width);
  }

  // How many times the level `to` is the level `from`, or 1 if the series has been negative.
  double growth(double from, double to) const {
    return nonnegative_
               ? std::clamp((to - zero_ + 1e-3) / (std::abs(from - zero_) + 1e-3), 0.1, 5.0)
               : 1;
  }

  double last() const { return last_; }
  double scale() const { return scale_; }  // 0 for a constant of several rows
  double zero() const { return zero_; }    // where an outcome of 0 lies
  bool is_zero(Index row) const { return known_[row] == kZero; }
  bool nonnegative() const { return nonnegative_; }
  bool constant() const { return constant_; }
  bool whole() const { return whole_; }
  bool has_zeros() const { return has_zeros_; }
  bool floored() const { return nonnegative_ && (whole_ || has_zeros_); }
  const Extent& extent() const { return extent_; }
  const Doubt& doubt() const { return doubt_; }

 private:
  static constexpr char kZero = 2;

  void standardise(Index season);
  void fill_gaps(Index season);

  std::vector<double> values_;
  std::vector<char> known_;
  std::vector<double> sums_;  // of the values before each row
  Index skipped_ = 0;
  Index gap_ = 0;
  double last_ = 0;
  double scale_ = 0;
  double zero_ = 0;
  bool nonnegative_ = false;
  bool constant_ = false;
  bool whole_ = false;
  bool has_zeros_ = false;
  Extent extent_;
  Doubt doubt_;
};

}  // namespace analogon::prior
