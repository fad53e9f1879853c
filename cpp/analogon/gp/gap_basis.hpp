// The shapes of which the gap between two curves is made, from the plainest up.
//
// They are 1, each input scaled to [-1, 1], two harmonics of each period of the kernel, and then
// products of a line or a cosine in each input, by their total degree. The cosine of degree j has
// j half waves across the domain.
#pragma once

#include "analogon/gp/kernel.hpp"
#include "analogon/gp/region.hpp"

namespace analogon::gp {

class GapBasis {
 public:
  // As many whole degrees as make at most that many shapes, and at least the lines.
  GapBasis(Region domain, Index most);
  void add_periods(const Kernel& kernel);

  Index size() const { return std::ssize(terms_) + 4 * std::ssize(periods_); }
  Index lines() const { return lines_; }  // how many come first, the level included
  Index degree(Index column) const;
  void write(Values x, double* out, Index count) const;  // at least the first `count`, at a point

 private:
  // An earlier term times a function of one input, which is later than that term's own.
  struct Term {
    Index earlier;
    Index input;
    Index order;
    Index degree;
  };

  Region domain_;
  std::vector<Term> terms_;
  std::vector<std::pair<Index, double>> periods_;  // each with its input
  Index lines_ = 1;
};

}  // namespace analogon::gp
