#include "analogon/forecast/experts/registry.hpp"

#include "analogon/support/errors.hpp"

// One line for each family.
// clang-format off
#define ANALOGON_FAMILIES(family) \
  family(kPriorFamily)            \
  family(kSmoothingFamily)        \
  family(kLinearFamily)           \
  family(kCorrectionFamily)       \
  family(kAnalogueFamily)         \
  family(kSamePhaseFamily)        \
  family(kPartitionFamily)        \
  family(kKernelFamily)           \
  family(kNearestFamily)          \
  family(kCorrelationFamily)
// clang-format on

namespace analogon {

#define ANALOGON_DECLARE(name) extern const Family name;
ANALOGON_FAMILIES(ANALOGON_DECLARE)

std::span<const Family* const> all_families() {
#define ANALOGON_ADDRESS(name) &(name),
  static constexpr std::array kFamilies{ANALOGON_FAMILIES(ANALOGON_ADDRESS)};
  return kFamilies;
}

const Family& family_of(const GridSettings& grid) {
  for (const Family* family : all_families()) {
    if (family->name == grid.family) return *family;
  }
  reject("a Forecaster has no experts of the family ", grid.family);
}

}  // namespace analogon
