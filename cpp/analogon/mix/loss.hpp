// What a prediction p costs when the outcome is y.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "analogon/support/numbers.hpp"

namespace analogon {

enum class LossKind : std::uint8_t {
  squared,     // (p - y)^2
  absolute,    // |p - y|
  percentage,  // |p - y| / |y|, undefined at y = 0
  pinball,     // (p - y) (1{p > y} - quantile)
  log,         // -y ln p - (1 - y) ln(1 - p), with p clipped to [1e-12, 1 - 1e-12]
  zero_one,    // 1{p != y}, for labels coded as numbers
};

// Throws if there is no such loss.
LossKind loss_named(std::string_view name);

struct Loss {
  LossKind kind = LossKind::squared;
  double quantile = 0.5;

  // NaN if either argument is NaN, or where the loss is undefined.
  double operator()(double prediction, double outcome) const;
  void each(Values predictions, double outcome, std::span<double> losses) const;

  // The derivative in the prediction; 0 at a kink.
  double slope(double prediction, double outcome) const;
};

}  // namespace analogon
