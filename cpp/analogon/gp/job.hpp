// One call's threads, and the watcher that may stop it.
#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include "analogon/support/parallel.hpp"

namespace analogon::gp {

class Job {
 public:
  // The watcher hears the percentage done, about twenty times a second. It stops the job by
  // throwing.
  explicit Job(int threads = 1, std::function<void(Index)> watcher = {})
      : threads_(threads), watcher_(std::move(watcher)) {}

  int threads() const { return threads_; }

  // The coming work takes the job from where the last stage ended to this share of the whole.
  void stage(double until) {
    from_ = to_;
    to_ = std::max(to_, until);
  }
  double stage_end() const { return to_; }

  // Only the thread that made the job may call this. `share` is of the current stage.
  void poll(double share = 0) {
    if (!watcher_ || Clock::now() - watched_ < std::chrono::milliseconds(50)) return;
    percent_ = std::max(percent_, static_cast<Index>(100 * (from_ + share * (to_ - from_))));
    watcher_(percent_);
    watched_ = Clock::now();
  }

  // Starting a thread costs about as much as two million operations.
  int threads_for(double operations) const { return operations < 4e6 ? 1 : threads_; }

  void for_each(Index tasks, double operations, const std::function<void(Index)>& work) {
    parallel_for(tasks, threads_for(operations), [&](Index task, int worker) {
      if (worker == 0) poll(static_cast<double>(task) / static_cast<double>(tasks));
      work(task);
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  int threads_;
  std::function<void(Index)> watcher_;
  Clock::time_point watched_ = Clock::now();
  double from_ = 0;
  double to_ = 0;
  Index percent_ = 0;
};

}  // namespace analogon::gp
