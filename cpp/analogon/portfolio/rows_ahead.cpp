#include "analogon/portfolio/rows_ahead.hpp"

#include <algorithm>

namespace analogon {

RowsAhead::RowsAhead(Index rows, Index task_rows, Index reach, int threads,
                     std::function<void(Index, int)> work)
    : rows_(rows),
      task_rows_(task_rows),
      reach_(reach),
      work_(std::move(work)),
      done_((rows + task_rows - 1) / task_rows) {
  const auto serve = [this](int worker) {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return stopped_ || has_task(); });
      if (stopped_) return;
      do_task(lock, worker);
    }
  };
  others_.reserve(threads);
  for (int worker = 1; worker < threads; ++worker) {
    try {
      others_.emplace_back(serve, worker);
    } catch (const std::exception&) {
      break;  // the system has no more threads to give; those running take all the tasks
    }
  }
}

RowsAhead::~RowsAhead() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_all();
  for (std::thread& other : others_) other.join();
}

void RowsAhead::do_task(std::unique_lock<std::mutex>& lock, int worker) {
  const Index task = next_++;
  std::exception_ptr failure;
  lock.unlock();
  try {
    const Index end = std::min(rows_, (task + 1) * task_rows_);
    for (Index row = task * task_rows_; row < end && !stopped_; ++row) work_(row, worker);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  done_[task] = true;
  if (!failure_) failure_ = failure;
  changed_.notify_all();
}

void RowsAhead::await(Index row) {
  std::unique_lock lock(mutex_);
  if (awaited_ != row / task_rows_) changed_.notify_all();
  awaited_ = row / task_rows_;
  for (;;) {
    changed_.wait(lock, [this] { return done_[awaited_] || has_task(); });
    if (failure_) std::rethrow_exception(failure_);
    if (done_[awaited_]) return;
    do_task(lock, 0);
  }
}

}  // namespace analogon
