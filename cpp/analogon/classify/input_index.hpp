// Every labelled row kept, searchable by its most relevant inputs at a bounded cost.
//
// The tree comes in generations, as the suffix index does. Each fixes its inputs and their weights
// when work on it starts. Only those are saved: the tree is built again on loading.
#pragma once

#include "analogon/classify/stream.hpp"
#include "analogon/match/window_tree.hpp"

namespace analogon::classify {

class InputIndex {
 public:
  explicit InputIndex(Index inputs);

  // Call after each row. `relevance` weighs each input's squared difference, in spreads.
  void follow(const Stream& stream, Values relevance);

  // The squared distances of some rows near the present one, with NaN between them.
  Values search(const Stream& stream);
  Index row(Index position) const { return live_.origin + live_.tree.item(position); }

  void serialize(const Archive& archive, const Stream& stream);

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
    Index swap = -1;
    Index origin = 0;
    Index end = 0;

    void begin(const Stream& stream, Index at);
    void extend(const Stream& stream, Index until);
    template <class ValueOf>
    WindowTree::Point point(const ValueOf& value_of) const;
  };

  Generation live_;
  Generation next_;
};

}  // namespace analogon::classify
