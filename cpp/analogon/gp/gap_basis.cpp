#include "analogon/gp/gap_basis.hpp"

#include <cmath>
#include <numbers>

namespace analogon::gp {

GapBasis::GapBasis(Region domain, Index most) : domain_(std::move(domain)), terms_{{0, -1, 0, 0}} {
  const Index inputs = std::ssize(domain_.sides);
  for (Index degree = 1; degree < most; ++degree) {
    const Index known = std::ssize(terms_);
    for (Index earlier = 0; earlier < known && (degree == 1 || size() <= most); ++earlier) {
      for (Index input = terms_[earlier].input + 1; input < inputs; ++input) {
        if (domain_.sides[input].lower == domain_.sides[input].upper) continue;
        terms_.push_back({earlier, input, degree - terms_[earlier].degree, degree});
      }
    }
    if (degree == 1) lines_ = size();
    if (size() <= most) continue;
    terms_.resize(std::max(known, lines_));
    break;
  }
}

void GapBasis::add_periods(const Kernel& kernel) {
  for (const Factor& factor : kernel.factors) {
    if (factor.shape == Shape::periodic) periods_.emplace_back(factor.inputs[0], factor.period);
  }
}

Index GapBasis::degree(Index column) const {
  const Index waves = 4 * std::ssize(periods_);
  if (column < lines_) return terms_[column].degree;
  return column < lines_ + waves ? 1 : terms_[column - waves].degree;
}

void GapBasis::write(Values x, double* out, Index count) const {
  const Index waves = 4 * std::ssize(periods_);
  const auto at = [&](Index term) -> double& { return out[term < lines_ ? term : term + waves]; };
  out[0] = 1;
  for (Index t = 1; t < std::min<Index>(count, std::ssize(terms_)); ++t) {
    const Term& term = terms_[t];
    const double share = domain_.sides[term.input].share(x[term.input]);
    if (term.order == 1) {
      at(t) = at(term.earlier) * (2 * share - 1);
    } else if (lines_ == 2 && term.order > 5) {  // one input: the cosines follow a recurrence
      at(t) = 2 * at(2) * at(t - 2) - at(t - 4);
    } else {
      const double angle = std::numbers::pi * std::clamp(share, 0.0, 1.0);
      at(t) = at(term.earlier) * std::cos(term.order * angle);
    }
  }
  double* next = out + lines_;
  for (const auto& [input, period] : periods_) {
    const double angle = 2 * std::numbers::pi * (x[input] - domain_.sides[input].lower) / period;
    for (const double harmonic : {1.0, 2.0}) {
      *next++ = std::cos(harmonic * angle);
      *next++ = std::sin(harmonic * angle);
    }
  }
}

}  // namespace analogon::gp
