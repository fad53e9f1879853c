// Work on the coming rows that other threads do while the caller goes through the rows in order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

class RowsAhead {
 public:
  // Calls work(row, worker) once for each row, in tasks of `task_rows`, and never for a row that is
  // `reach` tasks or more past that of the last await(). The caller's thread is worker 0.
  RowsAhead(Index rows, Index task_rows, Index reach, int threads,
            std::function<void(Index, int)> work);
  RowsAhead(const RowsAhead&) = delete;
  RowsAhead& operator=(const RowsAhead&) = delete;
  ~RowsAhead();  // waits for no more than a row on each thread

  // Returns once the row is done, and takes a task meanwhile. Rows must not go back. It rethrows
  // the first exception of any thread.
  void await(Index row);

 private:
  bool has_task() const { return next_ < std::ssize(done_) && next_ < awaited_ + reach_; }
  void do_task(std::unique_lock<std::mutex>& lock, int worker);

  Index rows_;
  Index task_rows_;
  Index reach_;
  std::function<void(Index, int)> work_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<bool> done_;  // by task
  Index next_ = 0;
  Index awaited_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> stopped_ = false;
  std::vector<std::thread> others_;
};

}  // namespace analogon
