// Notices when a series has settled at a level that it has never had.
//
// Most experts then expect it to return, and a horizon's weights cannot learn better until its
// first forecasts from the new level have been scored. Until then the last value takes over, with
// the seasonal pattern from before the shift.
#pragma once

#include "analogon/forecast/past.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {

class LevelShift {
 public:
  // Of its forecast, before the rest.
  double share(Index ahead) const {
    return rows_ < kEvidence ? 0 : std::clamp(2 - 2.0 * rows_ / lasting(ahead), 0.0, 1.0);
  }

  double forecast(const Past& past, Index ahead) const {
    const Index latest = past.now() - 1;
    if (past.seasons.empty()) return past.filled(latest);
    const Index then = latest - Past::cycles_back(past.seasons[0], ahead + rows_);
    const bool held = then >= std::max(past.start, past.history.first());
    return past.filled(latest) + (held ? past.filled(then + ahead) - past.filled(then) : 0);
  }

  // Of the newest row of `past`.
  void learn(const Past& past) {
    constexpr Index kOpening = 16;
    const Index latest = past.now() - 1;
    const double outside =
        std::max(past.filled(latest) - before_[1], before_[0] - past.filled(latest));
    const bool away = past.age() > kOpening && outside > 0.9 * (before_[1] - before_[0]);
    const bool settled = rows_ + 1 < kEvidence || 2 * std::abs(past.change(latest)) < outside;
    rows_ = away && settled && past.gap == 0 && rows_ < lasting(past.horizon) ? rows_ + 1 : 0;
    if (rows_ == 0) before_ = {past.low, past.high};
  }

  void serialize(const Archive& archive) {
    finite_numbers(archive, "before", before_);
    archive.value("rows", rows_, 0, kMostSteps);
  }

 private:
  static constexpr Index kEvidence = 3;
  static Index lasting(Index ahead) { return 2 * ahead + 12; }  // rows

  std::array<double, 2> before_{};  // the range before the shift
  Index rows_ = 0;                  // in a row, about that range or more outside it
};

}  // namespace analogon
