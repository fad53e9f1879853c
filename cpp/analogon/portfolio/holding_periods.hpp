// The periods that the experts learn from, when decisions are rare or are traded late.
//
// A decision sees the market as bars: the periods from one decision to the next, run together. Its
// outcome is the stretch for which it is really held, from its trade to the next decision's trade.
// Without a delay that is its own bar.
#pragma once

#include <deque>

#include "analogon/portfolio/quotes.hpp"

namespace analogon {

class HoldingPeriods {
 public:
  struct Holding {
    Index age;                      // periods since the decision
    std::vector<double> waited;     // the relatives from the decision to its trade
    std::vector<double> relatives;  // and from then on
    std::vector<Standing> before, after;

    Period period() const { return {before, relatives, after}; }
    void serialize(const Archive& archive);
  };

  HoldingPeriods(Index assets, Index delay);

  // `decided` tells whether a decision was made as the period began.
  void pass(const Period& period, bool decided);

  Values bar() const { return bar_; }  // since the latest decision

  // Under a delay, oldest first: the first ended() of these are over.
  const std::deque<Holding>& holdings() const { return holdings_; }
  Index ended() const;
  void drop_ended();

  // `unlearnt` counts the decisions whose outcomes have not been dropped.
  void serialize(const Archive& archive, Index unlearnt, bool within_bar);

 private:
  Holding blank(Index age) const;

  Index delay_;
  std::vector<double> bar_;
  std::deque<Holding> holdings_;
};

}  // namespace analogon
