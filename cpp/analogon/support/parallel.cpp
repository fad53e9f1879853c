#include "analogon/support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace analogon {
namespace {

std::atomic<int> workers = 0;
std::atomic<bool> dismissed = false;

}  // namespace

bool dismiss_workers() {
  dismissed = true;
  return workers == 0;
}

void parallel_for(Index tasks, int threads, const std::function<void(Index, int)>& work) {
  std::atomic<Index> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto serve = [&](int worker) {
    if (worker > 0) ++workers;
    try {
      while (!failed && (worker == 0 || !dismissed)) {
        const Index task = next++;
        if (task >= tasks) break;
        work(task, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    if (worker > 0) --workers;
  };

  std::vector<std::thread> others;
  for (int worker = 1; worker < std::min<Index>(threads, tasks); ++worker) {
    try {
      others.emplace_back(serve, worker);
    } catch (const std::exception&) {
      break;  // there are no more threads or no memory for one; those running take all the tasks
    }
  }
  serve(0);
  for (std::thread& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace analogon
