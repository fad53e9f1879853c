#include "analogon/forecast/pooled.hpp"

#include "analogon/support/saved.hpp"

namespace analogon {

void Pooled::serialize(const Archive& archive) {
  prior::serialize_halves(archive, weights, prior::network().size());
  finite_numbers(archive, "input_share", {&input_share, 1}, 0, 1);
  mixture.serialize(archive.scope("mixture"));
}

double Loan::effect(Index ahead, bool as_logarithm) const {
  const Index cycle = std::ssize(effects);
  if (cycle == 0) return 0;
  const double own = effects[((ahead - 1) % cycle + cycle) % cycle];
  if (multiplies == as_logarithm) return own;
  return multiplies ? level * std::expm1(own)
                    : std::log(std::clamp(1 + own / (std::abs(level) + 1e-300), 0.01, 100.0));
}

void Loan::serialize(const Archive& archive, Index series) {
  archive.value("multiplies", multiplies);
  archive.growing("effects", effects);
  const double largest = multiplies ? 100 : 1e70;
  finite_numbers(archive, "effects", effects, -largest, largest);
  finite_numbers(archive, "level", {&level, 1}, -1e110, 1e110);
  archive.growing("lenders", lenders);
  archive.check(std::ranges::all_of(lenders, [&](Index i) { return 0 <= i && i < series; }),
                "lenders");
  shares.resize(lenders.size());
  finite_numbers(archive, "shares", shares, 0, 1);
}

}  // namespace analogon
