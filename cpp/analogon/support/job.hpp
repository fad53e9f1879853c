// The threads of one call, and the caller's means to follow and stop it.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <utility>

#include "analogon/support/parallel.hpp"

namespace analogon {

// Called on the caller's thread about twenty times a second, with the progress so far. It stops the
// job by throwing.
using Watcher = std::function<void(Index)>;

class Job {
 public:
  explicit Job(int threads = 1, Watcher watcher = {})
      : threads_(threads), watcher_(std::move(watcher)) {}

  int threads() const { return threads_; }
  Index done() const { return done_; }
  void advance(Index progress) { done_ += progress; }

  // Calls work(begin, end, worker) on consecutive pieces of [0, count), none longer than `piece`.
  template <class Work>
  void split(Index count, Index piece, const Work& work) {
    piece = std::max<Index>(piece, 1);
    parallel_for((count + piece - 1) / piece, threads_, [&](Index task, int worker) {
      if (worker == 0) watch();
      work(task * piece, std::min(count, (task + 1) * piece), worker);
    });
  }

  // Only the thread that made the job may call these two. The first advances by 1 and watches.
  // Reading the clock costs as much as a tenth of the quickest steps, so those share a reading.
  void step() {
    constexpr auto kQuick = std::chrono::microseconds(100);
    constexpr Index kLongestStride = 16;
    if (++done_ < next_reading_) return;
    const Clock::time_point now = Clock::now();
    next_reading_ = done_ + (now - std::exchange(read_, now) < kQuick ? kLongestStride : 1);
    watch();
  }
  void watch() {
    if (!watcher_ || Clock::now() - watched_ < std::chrono::milliseconds(50)) return;
    watcher_(done_);
    watched_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  int threads_;
  Watcher watcher_;
  std::atomic<Index> done_ = 0;
  Clock::time_point watched_ = watcher_ ? Clock::now() : Clock::time_point{};
  Clock::time_point read_ = watched_;
  Index next_reading_ = 0;
};

// A piece of a pass over memory that is worth a thread of its own, in numbers read.
inline constexpr Index kPiece = 1 << 16;

}  // namespace analogon
