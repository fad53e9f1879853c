// A job whose progress is a percentage, divided among stages.
#pragma once

#include "analogon/support/job.hpp"

namespace analogon::gp {

class Job : private analogon::Job {
 public:
  using analogon::Job::Job;
  using analogon::Job::threads;

  // The coming work takes the job from where the last stage ended to this share of the whole.
  void stage(double until) {
    from_ = to_;
    to_ = std::max(to_, until);
  }
  // The coming stages, from 0 to 1, make up this share of the job.
  void part(double begin, double end) {
    begin_ = begin;
    width_ = end - begin;
    from_ = to_ = 0;
  }
  double stage_end() const { return to_; }

  // Only the thread that made the job may call this. `share` is of the current stage.
  void poll(double share = 0) {
    const auto percent =
        static_cast<Index>(100 * (begin_ + width_ * (from_ + share * (to_ - from_))));
    if (percent > done()) advance(percent - done());
    watch();
  }

  // Starting a thread costs about as much as two million operations.
  int threads_for(double operations) const { return operations < 4e6 ? 1 : threads(); }

  void for_each(Index tasks, double operations, const std::function<void(Index)>& work) {
    parallel_for(tasks, threads_for(operations), [&](Index task, int worker) {
      if (worker == 0) poll(static_cast<double>(task) / static_cast<double>(tasks));
      work(task);
    });
  }

 private:
  double begin_ = 0;
  double width_ = 1;
  double from_ = 0;
  double to_ = 0;
};

}  // namespace analogon::gp
