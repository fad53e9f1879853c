#include "analogon/classify/features.hpp"

#include "analogon/classify/stream.hpp"
#include "analogon/match/quantizer.hpp"
#include "analogon/support/running_mean.hpp"
#include "analogon/support/saved.hpp"

namespace analogon::classify {
namespace {

constexpr std::array kAverageMemories{1.0, 4.0, 16.0, 64.0};  // rows
constexpr double kWidestLevel = 16;                           // spreads from the centre
constexpr Index kLongOutside = 32;                            // rows
constexpr double kLeastSize = 1e-6;                           // spreads
constexpr double kUsual = 4;                                  // spreads, or mean distances
constexpr Index kSizeMemory = 1024;                           // rows
constexpr double kSliver = 1.0 / 16;                          // of the mean step
constexpr Index kLongInSliver = 128;                          // moves
constexpr Index kMostShrinks = 16;

double usual_part(double value) { return std::min(std::max(value, -kUsual), kUsual); }

}  // namespace

Features::Features(Index inputs) : inputs_(inputs), row_(1, size()) {}

double Features::Input::clipped(double value) const {
  return std::min(std::max(value, centre - kWidestLevel * spread), centre + kWidestLevel * spread);
}

// Whether the input has long moved by far less than its usual step, and so needs a new scale. Each
// such restart takes four times the evidence, so an input that idles now and then keeps its scale.
bool Features::Input::shrunk(double value, Index row) {
  if (std::isnan(value)) return false;
  if (std::abs(value - anchor) >= kSliver * sizes[0] * spread) {
    anchor = value;
    anchored = row;
    moves = 0;
    return false;
  }
  if (value == averages[0] || ++moves < kLongInSliver << (2 * shrinks)) return false;
  shrinks = std::min(shrinks + 1, kMostShrinks);
  return true;
}

void Features::Input::rescale(const History& history, Index column) {
  const double value = history.at(column, history.end() - 1);
  if (start < 0 && std::isnan(value)) return;
  if (!std::isnan(value)) outside = clipped(value) == value ? 0 : outside + 1;
  if (start < 0 || outside >= (spread > 0 ? kLongOutside : 1)) {
    start = history.end() - (start < 0 ? 1 : std::max<Index>(outside, 2));
    outside = moves = 0;
  } else if (shrunk(value, history.end() - 1)) {
    start = anchored;
    moves = 0;
  } else if (!std::has_single_bit(static_cast<std::uint64_t>(history.end() - start))) {
    return;
  }
  const Quantizer past(history, column, std::max(start, history.first()), history.end());
  if (past.spread() > 1 / Stream::kLargestInput) {
    centre = past.centre();
    spread = past.spread();
  } else if (!std::isnan(value)) {
    centre = value;
  }
  for (double& average : averages) average = clipped(average);
}

void Features::Input::add(double value, Index age) {
  const double per_spread = spread > 0 ? 1 / spread : 0;
  for (Index r = 0; r < kRates; ++r) {
    const double gap = std::abs(value - averages[r]) * per_spread;
    add_to_mean(sizes[r], gap, age, kSizeMemory);
    sizes[r] = std::max(sizes[r], kLeastSize);
    add_to_mean(averages[r], value, age, kAverageMemories[r]);
    if (gap < 1e-12) averages[r] = value;  // or the gap would turn subnormal, and slow
  }
}

void Features::read(const Stream& stream) {
  double* out = row_[0];
  out[0] = 1;
  double* gaps = out + levels_width();
  for (Index j = 0; j < std::ssize(inputs_); ++j, gaps += kRates) {
    const Input& input = inputs_[j];
    const double given = stream.present_inputs()[j];
    const double value = std::isnan(given) ? input.averages[2] : input.clipped(given);
    const double per_spread = input.spread > 0 ? 1 / input.spread : 0;
    const double level = (value - input.centre) * per_spread;
    out[1 + j] = 0.75 * usual_part(level) + 0.25 * level;
    for (Index r = 0; r < kRates; ++r) {
      const double gap = (value - input.averages[r]) * per_spread;
      gaps[r] = 0.5 * usual_part(gap / std::max(input.sizes[r], kLeastSize));
    }
  }
  for (Index c = 1; c < std::min(stream.classes(), kTracked + 1); ++c) {
    for (Index r = 0; r < kRates; ++r) {
      *gaps++ = 2 * (labels_[(c - 1) * kRates + r] - stream.frequency(c));
    }
  }
}

void Features::advance(const Stream& stream) {
  const Index row = stream.now() - 1;
  for (Index j = 0; j < std::ssize(inputs_); ++j) {
    Input& input = inputs_[j];
    input.rescale(stream.history(), Stream::input(j));
    const double value = stream.history().at(Stream::input(j), row);
    if (!std::isnan(value)) input.add(input.clipped(value), stream.now() - input.start);
  }
  if (!stream.labelled(row) && stream.labels_come_late()) return;
  for (Index c = 1; c <= kTracked; ++c) add_share(c, stream.last_share(c), stream.now());
}

void Features::add_label(const Stream& stream, Index label) {
  for (Index c = 1; c <= kTracked; ++c) add_share(c, c == label ? 1 : 0, stream.now());
}

void Features::add_share(Index tracked, double share, Index rows) {
  for (Index r = 0; r < kRates; ++r) {
    double& average = labels_[(tracked - 1) * kRates + r];
    add_to_mean(average, share, rows, kAverageMemories[r]);
    if (average < 1e-100) average = 0;  // before it is subnormal, and slow
  }
}

void Features::serialize(const Archive& archive, const Stream& stream) {
  constexpr double kLargest = 100 * Stream::kLargestInput;
  finite_numbers(archive, "labels", labels_, 0, 2);
  for (Index j = 0; j < std::ssize(inputs_); ++j) {
    const Archive part = archive.scope("input", j);
    Input& input = inputs_[j];
    finite_numbers(part, "centre", {&input.centre, 1}, -kLargest, kLargest);
    finite_numbers(part, "spread", {&input.spread, 1}, 0, kLargest);
    part.check(input.spread == 0 || input.spread > 1 / Stream::kLargestInput, "spread");
    part.value("start", input.start, -1, stream.now() - 1);
    part.value("outside", input.outside, 0, kLongOutside);
    finite_numbers(part, "anchor", {&input.anchor, 1}, -kLargest, kLargest);
    part.value("anchored", input.anchored, 0, std::max<Index>(stream.now() - 1, 0));
    part.value("moves", input.moves, 0, stream.now());
    part.value("shrinks", input.shrinks, 0, kMostShrinks);
    finite_numbers(part, "averages", input.averages, -kLargest, kLargest);
    finite_numbers(part, "sizes", input.sizes, 0, kLargest);
    for (const double average : input.averages) {
      part.check(std::abs(average - input.clipped(average)) <= input.spread, "averages");
    }
  }
}

}  // namespace analogon::classify
