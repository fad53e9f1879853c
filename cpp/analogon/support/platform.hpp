// All that depends on the operating system or on a compiler's builtins. No other file may.
#pragma once

#include <cstddef>
#include <cstdint>

namespace analogon::platform {

// These three leave no function behind, so the loops of any instruction set may use them.
[[gnu::always_inline]] inline void prefetch(const void* address) { __builtin_prefetch(address); }
[[gnu::always_inline]] inline int count_ones(std::uint64_t bits) {
  return __builtin_popcountll(bits);
}
[[gnu::always_inline]] inline int lowest_one(std::uint64_t bits) { return __builtin_ctzll(bits); }

// Whether the processor and the system support all that CMakeLists.txt turns on for each set.
bool has_avx2();
bool has_avx512();

// In bytes. The second is the process's own limit, past which an allocation fails, or infinity.
double physical_memory();
double allocation_limit();

// As realloc and free, but Linux moves a large block's pages without copying them.
void* grow_block(void* block, std::size_t bytes, std::size_t new_bytes);
void free_block(void* block, std::size_t bytes);

// Advises the system that all of this memory will be used.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace analogon::platform
