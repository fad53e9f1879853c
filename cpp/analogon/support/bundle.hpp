// Saves many objects of one kind in as few entries as one of them has.
#pragma once

#include <functional>

#include "analogon/support/archive.hpp"

namespace analogon {

// serialize(i, archive) must name the same entries for every i, and for a new object. Each entry
// holds the objects' arrays end to end, and "<entry>.sizes" their sizes.
void serialize_bundle(const Archive& archive, Index count,
                      const std::function<void(Index, const Archive&)>& serialize);

}  // namespace analogon
