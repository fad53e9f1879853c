// The labels that came later than their rows, and those that a delay still holds back.
//
// With the rows, this is all that is needed to learn a stream again as it was lived.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "analogon/match/history.hpp"

namespace analogon::classify {

class Arrivals {
 public:
  struct Arrival {
    Index row;
    Index label;
    Index due;  // the number of rows that the model has by then
  };

  // Of a row whose label is late and not in the history; otherwise NaN.
  double label(Index row) const;
  Index classes_held() const;  // the highest class held back, plus 1

  void hold(Arrival arrival);
  std::optional<Arrival> release(Index rows);       // the next one that is due
  void entered(Index row) { outside_.erase(row); }  // the history now has its label
  void forget_before(Index row);

  // Those of the rows from `first_row` on, all held back again.
  Arrivals rewound(Index first_row) const;

  // `column` is that of the history's labels, of which there are `classes`.
  void serialize(const Archive& archive, const History& history, Index column, Index classes);

 private:
  std::vector<Arrival> listed(Index first_row) const;

  std::deque<Arrival> past_;
  std::deque<Arrival> held_;        // in the order that they are due
  std::map<Index, Index> outside_;  // labels by row
};

}  // namespace analogon::classify
