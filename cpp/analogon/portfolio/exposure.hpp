// How much of the mixture's portfolio is held: a fraction of it (fractional Kelly), and no more
// than keeps its volatility within a target. The rest goes to cash, or lies idle if there is none.
#pragma once

#include "analogon/support/archive.hpp"

namespace analogon {

class Exposure {
 public:
  // `volatility` is yearly, and infinite for no target.
  Exposure(Index assets, Index stocks, double kelly, double volatility);

  bool full() const { return kelly_ == 1 && !targets(); }
  bool targets() const { return volatility_ < kInfinity; }

  // The share of `weights` to hold. Their volatility is that which they would have had lately.
  double share(Values weights, double periods_per_year) const;
  // Scales the stocks' weights. Cash takes up the difference.
  void scale(double factor, std::span<double> weights) const;

  void learn(Values relatives);
  void serialize(const Archive& archive);

 private:
  Index assets_;
  Index stocks_;
  double kelly_;
  double volatility_;
  std::vector<double> returns_;  // the stocks' latest, oldest first
};

}  // namespace analogon
