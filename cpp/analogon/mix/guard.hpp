// Keeps one outlying outcome or forecast from outweighing all other rows for good.
//
// A row's size is its largest absolute regret. A row more than 30 times the size of any before it
// is scaled down to 1.1 times the largest, so it counts as one bad row, and a lasting change of
// scale is still learnt. The first 12 rows have too little before them and are judged together
// afterwards: if the largest is over 300 times the fourth largest, all of them fade by that ratio.
// Other rows pass unchanged, so on ordinary data a rule is exactly its formula.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "analogon/support/saved.hpp"

namespace analogon {

class Guard {
 public:
  struct Verdict {
    double row = 1;   // scale the row by this and learn it,
    double past = 1;  // then fade all that has been learnt by this
  };

  Verdict judge(double size) {
    if (size == 0) return {};
    if (seen_ < kOpening) return open(size);
    const double allowed = size > kOutlierRatio * largest_ ? kGrowth * largest_ : size;
    largest_ = std::max(largest_, allowed);
    return {.row = allowed == size ? 1 : allowed / size};
  }

  // Notes that no expert was under suspicion in the rows so far.
  void trust() { trusted_ = largest_; }

  // Takes back the sizes since `trust`, if they were much larger, since a faulty expert caused
  // them. Returns the factor by which to fade all that has been learnt.
  double retract() {
    if (trusted_ == 0) {
      *this = {};
      return 0;
    }
    if (largest_ <= kTolerated * trusted_) return 1;
    return trusted_ / std::exchange(largest_, trusted_);
  }

  void serialize_trust(const Archive& archive) { finite_size(archive, "trusted", trusted_); }

  void serialize(const Archive& archive) {
    archive.value("seen", seen_, 0, kOpening);
    finite_size(archive, "largest", largest_);
    finite_numbers(archive, "opening", opening_, 0);
  }

 private:
  static constexpr Index kOpening = 12;
  static constexpr double kOutlierRatio = 30;
  static constexpr double kOpeningOutlierRatio = 300;
  static constexpr double kGrowth = 1.1;
  static constexpr double kTolerated = 4;

  Verdict open(double size) {
    opening_.back() = std::max(opening_.back(), size);
    std::ranges::sort(opening_, std::greater{});
    if (++seen_ < kOpening) return {};
    const bool outlier = opening_.front() > kOpeningOutlierRatio * opening_.back();
    largest_ = outlier ? opening_.back() : opening_.front();
    return {.past = outlier ? largest_ / opening_.front() : 1};
  }

  Index seen_ = 0;
  double largest_ = 0;
  double trusted_ = 0;
  std::array<double, 4> opening_{};  // the largest sizes, in falling order
};

}  // namespace analogon
