#include "analogon/forecast/floor.hpp"

#include "analogon/support/running_mean.hpp"

namespace analogon {

void Floor::Means::add(double value, double count, double memory) {
  constexpr double kTiny = 1e-200;  // keeps a long run of zeros clear of subnormal numbers
  add_to_mean(recent, value + kTiny, (count + 2) / 3, memory);
  add_to_mean(earlier, value + kTiny, count, 6 * memory);
}

void Floor::learn(double outcome, Index rows, Index season) {
  constexpr double kRounding = 1e-7;
  constexpr double kReturns = 0.01;  // the share of a count's rows that may be negative
  constexpr double kFallen = 0.75;
  if (std::isnan(outcome)) return;
  lowest_ = std::min(lowest_, outcome);
  highest_ = std::max(highest_, outcome);
  const double size = std::min(std::abs(outcome), 1e15);
  const double tiny = kRounding * std::min(std::max(highest_, 1e-2), 1.0);
  fractions_ += std::abs(size - std::rint(size)) > kRounding ? 1 : 0;
  negatives_ += outcome < -tiny ? 1 : 0;
  zeros_ += size <= tiny ? 1 : 0;
  const auto memory = static_cast<double>(3 + season);
  if (seen_ > 0) steps_.add(std::abs(outcome - last_), seen_, memory);
  levels_.add(last_ = outcome, ++seen_, memory);

  // Steps that shrink in proportion to the level never reach zero.
  const auto heading_through = [&] {
    const double level = levels_.recent / levels_.earlier, step = steps_.recent / steps_.earlier;
    return zeros_ < 2 && level < kFallen && step * step * step > level;
  };
  const bool whole = fractions_ == 0 && highest_ > 0.5;
  const bool holds =
      whole ? negatives_ <= 1 + kReturns * seen_ && -2 * lowest_ <= highest_
            : negatives_ == 0 && lowest_ >= -kRounding * highest_ && !heading_through();
  if (holds != verdicts_.latest().holds) verdicts_.set(rows, {holds});
}

void Floor::serialize(const Archive& archive, Index rows) {
  verdicts_.serialize(archive, rows);
  const std::array fields{&seen_,           &fractions_,    &negatives_,    &zeros_,
                          &lowest_,         &highest_,      &last_,         &levels_.recent,
                          &levels_.earlier, &steps_.recent, &steps_.earlier};
  std::array<double, fields.size()> numbers{};
  std::ranges::transform(fields, numbers.begin(), [](const double* field) { return *field; });
  finite_numbers(archive, "numbers", numbers);
  for (std::size_t i = 0; i < fields.size(); ++i) *fields[i] = numbers[i];
}

}  // namespace analogon
