#include "analogon/support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace analogon {

void parallel_for(Index tasks, int threads, const std::function<void(Index, int)>& work) {
  std::atomic<Index> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto serve = [&](int worker) {
    try {
      for (Index task = next++; task < tasks && !failed; task = next++) work(task, worker);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::vector<std::thread> others;
  for (int worker = 1; worker < std::min<Index>(threads, tasks); ++worker) {
    try {
      others.emplace_back(serve, worker);
    } catch (const std::system_error&) {
      break;  // the system has no more threads to give; those running take all the tasks
    }
  }
  serve(0);
  for (std::thread& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace analogon
