#include "analogon/support/buffer.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace analogon {

// realloc remaps only some large blocks: glibc copies those of up to 32 MB once NumPy has freed
// one.
constexpr std::size_t kLeastMapped = std::size_t{1} << 20;

void* grow_block(void* block, [[maybe_unused]] std::size_t bytes, std::size_t new_bytes) {
#ifdef __linux__
  if (new_bytes >= kLeastMapped) {
    const bool mapped = bytes >= kLeastMapped;
    void* grown = mapped ? mremap(block, bytes, new_bytes, MREMAP_MAYMOVE)
                         : mmap(nullptr, new_bytes, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (grown == MAP_FAILED) throw std::bad_alloc();
    if (!mapped && block != nullptr) {
      std::memcpy(grown, block, bytes);
      std::free(block);
    }
    return grown;
  }
#endif
  void* grown = std::realloc(block, new_bytes);
  if (grown == nullptr) throw std::bad_alloc();
  return grown;
}

void free_block(void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  if (bytes >= kLeastMapped) return static_cast<void>(munmap(block, bytes));
#endif
  std::free(block);
}

}  // namespace analogon
