// The one time loop: predict, observe, update.
//
// A live step is a run of one row, so a batch, a stream and a resumed model cannot disagree. A
// model is handed row t's outcome only after its prediction for row t has been recorded.
#pragma once

#include "analogon/support/job.hpp"

namespace analogon {

// One model joined to one batch of rows and to the arrays that take its results.
template <class T>
concept Run = requires(T run, Index row) {
  { run.rows() } -> std::convertible_to<Index>;
  run.check(row);    // throws if the row would be refused; changes nothing
  run.predict(row);  // records the prediction, from the row's side information alone
  run.update(row);   // learns the row's outcome
};

// The watcher gets the number of rows done. If it stops the run, the model has learnt exactly
// those.
template <Run R>
void drive(R& run, const Watcher& watcher = {}) {
  // A refused batch leaves the model as it was.
  const Index rows = run.rows();
  for (Index row = 0; row < rows; ++row) run.check(row);

  Job job(1, watcher);
  for (Index row = 0; row < rows; ++row) {
    run.predict(row);
    run.update(row);
    if (watcher) job.step();
  }
}

}  // namespace analogon
