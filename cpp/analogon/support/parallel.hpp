// Threads for one batch call. None outlives the call, so a process may fork at any later time.
#pragma once

#include <functional>

#include "analogon/support/numbers.hpp"

namespace analogon {

// Calls work(task, worker) for each task below `tasks`, on up to `threads` threads, of which the
// caller's is worker 0. Tasks are taken in order as workers come free, so a result must not depend
// on `worker`: use it to pick a workspace. The first exception ends the loop and is rethrown.
void parallel_for(Index tasks, int threads, const std::function<void(Index, int)>& work);

// For the end of the process. From now on only callers' own threads start tasks. Returns whether
// the others have all ended.
bool dismiss_workers();

}  // namespace analogon
