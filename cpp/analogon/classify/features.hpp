// The present row as numbers for a logistic regression, free of units and bounded.
//
// In order: 1; each input's level; each input's distance from its last value and from three
// exponential averages; and the same four averages of whether the label was class 1, 2 or 3.
// A missing input counts as its own recent average, and a missing label as its probabilities. Where
// labels come late, their averages are of those that have come.
#pragma once

#include <array>

#include "analogon/classify/rows.hpp"
#include "analogon/match/history.hpp"

namespace analogon::classify {

class Stream;

class Features {
 public:
  static constexpr Index kTracked = 3;  // classes

  explicit Features(Index inputs);

  Index size() const { return width(kTracked + 1); }
  Index levels_width() const { return 1 + std::ssize(inputs_); }
  Index width(Index classes) const {  // the later ones are 0 until there are more classes
    return levels_width() + kRates * (std::ssize(inputs_) + std::min(classes - 1, kTracked));
  }
  // Where the change in input j is, or past the inputs, whether the last label was a tracked class.
  Index latest(Index j) const { return levels_width() + kRates * j; }

  double usual(Index j) const { return inputs_[j].averages.back(); }
  double spread(Index j) const { return inputs_[j].spread; }

  const double* row() const { return row_[0]; }  // padded
  void read(const Stream& stream);
  void recall(Values row) { std::ranges::copy(row, row_[0]); }

  void advance(const Stream& stream);
  void add_label(const Stream& stream, Index label);  // a late one
  void serialize(const Archive& archive, const Stream& stream);

 private:
  static constexpr Index kRates = 4;
  using Averages = std::array<double, kRates>;

  // The centre and spread are renewed each time the rows since `start` double. They start again
  // when a constant input first moves, when one has stayed out of range for long, or when one
  // has for long moved within a sliver of its usual step.
  struct Input {
    double centre = 0;
    double spread = 0;
    Index start = -1;
    Index outside = 0;   // rows in a row
    double anchor = 0;   // the value that it has stayed close to,
    Index anchored = 0;  // since this row,
    Index moves = 0;     // while it moved this often
    Index shrinks = 0;   // fresh starts for that reason
    Averages averages{};
    Averages sizes{};  // mean absolute distances from the averages, in spreads

    double clipped(double value) const;
    bool shrunk(double value, Index row);
    void rescale(const History& history, Index column);
    void add(double value, Index age);
  };

  void add_share(Index tracked, double share, Index rows);

  std::vector<Input> inputs_;
  Rows row_;
  std::array<double, kTracked * kRates> labels_{};
};

}  // namespace analogon::classify
