// The one time loop: predict, observe, update.
//
// A live step is a run of one row, so a batch, a stream and a resumed model cannot disagree. A
// model is handed row t's outcome only after its prediction for row t has been recorded.
#pragma once

#include <chrono>
#include <functional>

#include "analogon/support/numbers.hpp"

namespace analogon {

// Called between rows, about twenty times a second, with the number of rows done. It stops the run
// by throwing; the model has then learnt exactly those rows.
using Watcher = std::function<void(Index)>;

// One model joined to one batch of rows and to the arrays that take its results.
template <class T>
concept Run = requires(T run, Index row) {
  { run.rows() } -> std::convertible_to<Index>;
  run.check(row);    // throws if the row would be refused; changes nothing
  run.predict(row);  // records the prediction, from the row's side information alone
  run.update(row);   // learns the row's outcome
};

template <Run R>
void drive(R& run, const Watcher& watcher = {}) {
  using Clock = std::chrono::steady_clock;
  constexpr auto kPause = std::chrono::milliseconds(50);
  constexpr auto kQuick = std::chrono::microseconds(100);
  constexpr Index kLongestStride = 16;

  // A refused batch leaves the model as it was.
  const Index rows = run.rows();
  for (Index row = 0; row < rows; ++row) run.check(row);

  // Reading the clock costs as much as a tenth of the quickest steps, so those share a reading.
  Clock::time_point read = watcher ? Clock::now() : Clock::time_point{};
  Clock::time_point watched = read;
  Index next_reading = 0;
  for (Index row = 0; row < rows; ++row) {
    run.predict(row);
    run.update(row);
    if (!watcher || row < next_reading) continue;
    const Clock::time_point now = Clock::now();
    next_reading = row + (now - read < kQuick ? kLongestStride : 1);
    read = now;
    if (now - watched >= kPause) {
      watcher(row + 1);
      watched = now;
    }
  }
}

}  // namespace analogon
