#include "analogon/gp/outcome_range.hpp"

#include <cmath>

#include "analogon/support/errors.hpp"

namespace analogon::gp {

bool are_whole(Values values) {
  return std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

OutcomeRange OutcomeRange::suggested_by(Values y) {
  if (y.size() < 10) return {};
  const auto [least, most] = std::ranges::minmax(y);
  if (least < 0) return {};
  return {{0, most == 1 && are_whole(y) ? 1 : kInfinity}, true};
}

void OutcomeRange::check(Values y, Index inputs) const {
  require(bounds.low < bounds.high, "bounds is (", bounds.low, ", ", bounds.high,
          "); give (low, high) with low < high");
  require(where.sides.empty() || std::ssize(where.sides) == inputs,
          "the region of the bounds does not fit the inputs");
  admitting(y);
}

OutcomeRange OutcomeRange::admitting(Values y) const {
  OutcomeRange result = *this;
  for (Index row = 0; row < std::ssize(y); ++row) {
    if (!(y[row] < bounds.low || y[row] > bounds.high)) continue;
    require(inferred, About{"y", row}, "is ", y[row], ", outside the bounds (", bounds.low, ", ",
            bounds.high, "); widen them, or correct the value");
    if (y[row] < bounds.low) result.bounds.low = -kInfinity;
    if (y[row] > bounds.high) result.bounds.high = kInfinity;
  }
  return result;
}

Bounds OutcomeRange::at(Values x) const {
  return where.sides.empty() || where.holds_any({x.data(), 1, std::ssize(x)}) ? bounds : Bounds{};
}

}  // namespace analogon::gp
