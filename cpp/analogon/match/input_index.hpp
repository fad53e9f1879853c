// Every row kept that has an outcome, searchable by its most relevant inputs at a bounded cost.
//
// The tree comes in generations, as the suffix index does. Each fixes its inputs and their weights
// when work on it starts. Only those are saved: the tree is built again on loading.
#pragma once

#include "analogon/match/generations.hpp"
#include "analogon/match/history.hpp"
#include "analogon/match/window_tree.hpp"

namespace analogon {

// The rows before `end` of a history whose inputs follow the column of the outcome.
struct InputRows {
  const History& history;
  const Schedule& schedule;
  Index outcome;
  Index end;

  Index column(Index input) const { return outcome + 1 + input; }
};

class InputIndex {
 public:
  explicit InputIndex(Index inputs);

  // Call after each row. `relevance` weighs each input's squared difference, in spreads.
  void follow(const InputRows& rows, Values relevance);

  // The squared distances of some rows near these inputs, with NaN between them.
  Values search(Values inputs);
  Index row(Index position) const {
    return generations_.live.origin + generations_.live.tree.item(position);
  }

  void serialize(const Archive& archive, const InputRows& rows);

 private:
  struct Axis {
    Index input;
    double centre;
    double scale;
    double weight;
  };
  struct Generation {
    WindowTree tree;
    std::vector<double> relevance;  // by input
    std::vector<Axis> axes = {};
    Index key = -1;  // the swap at which it goes live
    Index origin = 0;
    Index end = 0;

    void begin(const InputRows& rows);
    void extend(const InputRows& rows, Index until);
    template <class ValueOf>
    WindowTree::Point point(const ValueOf& value_of) const;
  };

  Generations<Generation> generations_;
};

}  // namespace analogon
