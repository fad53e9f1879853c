// The threads of one call, and the caller's means to follow and stop it.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <utility>

#include "analogon/support/parallel.hpp"

namespace analogon {

class Job {
 public:
  // `watcher` is called on the caller's thread about twenty times a second, with the progress so
  // far. It stops the job by throwing.
  explicit Job(int threads = 1, std::function<void(Index)> watcher = {})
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

  // Only the thread that made the job may call this.
  void watch() {
    if (!watcher_ || Clock::now() - watched_ < std::chrono::milliseconds(50)) return;
    watcher_(done_);
    watched_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  int threads_;
  std::function<void(Index)> watcher_;
  std::atomic<Index> done_ = 0;
  Clock::time_point watched_ = Clock::now();
};

// A piece of a pass over memory that is worth a thread of its own, in numbers read.
inline constexpr Index kPiece = 1 << 16;

}  // namespace analogon
