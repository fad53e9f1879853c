#include "analogon/mix/quarantine.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/simd/mix_loops.hpp"
#include "analogon/support/order_statistics.hpp"
#include "analogon/support/saved.hpp"

namespace analogon {
namespace {

constexpr double kAbsurd = 30;  // median levels
constexpr double kStillAbsurd = 10;
constexpr double kMostStrikes = 8;
constexpr Index kErrorMemory = 256;  // rows

}  // namespace

Quarantine::Quarantine(Index experts) : means_(experts), strikes_(experts), scratch_(experts) {}

Values Quarantine::masked(Values forecasts) const {
  bool any = false;
  for (Index j = 0; j < std::ssize(forecasts); ++j) {
    scratch_[j] = strikes_[j] < 0 ? kMissing : forecasts[j];
    any = any || !std::isnan(scratch_[j]);
  }
  return any ? Values(scratch_) : forecasts;
}

// The lower median. It is 0 if only one expert is awake, and nothing is then judged.
double Quarantine::median_level() {
  const auto end = std::ranges::remove_if(scratch_, [](double x) { return std::isnan(x); }).begin();
  const Index present = end - scratch_.begin();
  if (present < 2) return 0;
  return ranked(std::span(scratch_).first(present), (present - 1) / 2);
}

bool Quarantine::judge(Values forecasts, double outcome) {
  if (rows_ < kErrorMemory) ++rows_;
  const bool outlier = simd::loops<simd::MixLoops>().error_levels(
      forecasts.data(), outcome, 1.0 / rows_, kAbsurd, means_.data(), scratch_.data(),
      std::ssize(means_));
  if (!outlier && marked_ == 0) return false;
  const double usual = median_level();
  if (usual == 0) return false;
  bool fell_asleep = false;
  for (Index j = 0; j < std::ssize(means_); ++j) {
    const double error = std::abs(forecasts[j] - outcome);
    if (std::isnan(error) || (outcome == 0 && error == 0)) continue;  // 0 is right in any units
    double& strikes = strikes_[j];
    if (strikes < 0) {
      strikes = error > kStillAbsurd * usual ? std::max(strikes - 1, -kMostStrikes) : strikes + 1;
    } else if (error <= kAbsurd * usual) {
      strikes = std::max(strikes - 1, 0.0);
    } else if (++strikes >= kMostStrikes) {
      strikes = -kMostStrikes;
      fell_asleep = true;
    }
  }
  recount();
  return fell_asleep;
}

void Quarantine::recount() {
  marked_ = std::ranges::count_if(strikes_, [](double strikes) { return strikes != 0; });
  sleepers_ = std::ranges::count_if(strikes_, [](double strikes) { return strikes < 0; });
}

void Quarantine::serialize(const Archive& archive) {
  archive.value("rows", rows_, 0, kErrorMemory);
  finite_numbers(archive, "means", means_, 0);
  finite_numbers(archive, "strikes", strikes_, -kMostStrikes, kMostStrikes);
  recount();
}

}  // namespace analogon
