// Which of a row's inputs drove a prediction, and the past rows that are like it in those.
//
// An input's effect is the log odds of the predicted class, less what they would be with the input
// at its recent average. A token's is measured against its absence, and then centred so that a
// row's tokens add up to their effect over those of recent rows. Each effect comes from a
// prediction by the whole model.
#pragma once

#include <functional>
#include <vector>

#include "analogon/classify/stream.hpp"

namespace analogon::classify {

struct Drivers {
  std::vector<double> inputs;  // effects; 0 for those not tried, of very many
  std::vector<double> tokens;
  std::vector<Index> rows;  // the nearest first; none if no input matters
};

// `probability` gives the model's probability of the predicted class for other inputs.
Drivers find_drivers(const Stream& stream, Values inputs, Bag bag,
                     const std::function<double(Values, Bag)>& probability);

// The total variation between the labels of these rows and the probabilities.
double disagreement(const Stream& stream, const std::vector<Index>& rows, Values probabilities);

}  // namespace analogon::classify
