#include "analogon/mix/prior.hpp"

#include <cmath>
#include <numeric>

#include "analogon/support/errors.hpp"

namespace analogon {

Prior::Prior(Values given) {
  require(!given.empty(), "there are no experts to mix; give at least one");
  const double total = std::accumulate(given.begin(), given.end(), 0.0);
  for (const double weight : given) {
    require(weight > 0 && weight / total >= 1e-100, About{"prior"}, "holds ", weight,
            "; give finite positive weights, none below 1e-100 of their sum");
    weights.push_back(weight / total);
    logs.push_back(std::log(weights.back()));
  }
}

}  // namespace analogon
