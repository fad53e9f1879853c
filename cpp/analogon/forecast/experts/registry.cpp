#include "analogon/forecast/experts/registry.hpp"

#include "analogon/support/errors.hpp"

// One line for each family.
#define ANALOGON_FAMILIES(family)                                                               \
  family(kPriorFamily) family(kSmoothingFamily) family(kLinearFamily) family(kCorrectionFamily) \
      family(kAnalogueFamily) family(kSamePhaseFamily) family(kPartitionFamily)                 \
          family(kKernelFamily) family(kNearestFamily) family(kCorrelationFamily)

namespace analogon {

#define ANALOGON_DECLARE(name) extern const Family name;
ANALOGON_FAMILIES(ANALOGON_DECLARE)

const Family& family_of(const GridSettings& grid) {
#define ANALOGON_ADDRESS(name) &(name),
  for (const Family* family : {ANALOGON_FAMILIES(ANALOGON_ADDRESS)}) {
    if (family->name == grid.family) return *family;
  }
  reject("a Forecaster has no experts of the family ", grid.family);
}

}  // namespace analogon
