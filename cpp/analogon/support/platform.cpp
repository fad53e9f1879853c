#include "analogon/support/platform.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "analogon/support/numbers.hpp"

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace analogon::platform {

#ifdef __x86_64__

bool has_avx2() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vl");
}

#else

bool has_avx2() { return false; }
bool has_avx512() { return false; }

#endif

#ifdef _WIN32

double physical_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  return GlobalMemoryStatusEx(&status) ? static_cast<double>(status.ullTotalPhys) : kInfinity;
}

double allocation_limit() { return kInfinity; }

#else

double physical_memory() {
  static const double kBytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
  return kBytes;
}

double allocation_limit() {
  double least = kInfinity;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      least = std::min(least, static_cast<double>(limit.rlim_cur));
  }
  return least;
}

#endif

#ifdef __linux__

// realloc remaps only some large blocks: glibc copies those of up to 32 MB once NumPy has freed
// one.
constexpr std::size_t kLeastMapped = std::size_t{1} << 20;

void* grow_block(void* block, std::size_t bytes, std::size_t new_bytes) {
  if (new_bytes < kLeastMapped) return std::realloc(block, new_bytes);
  const bool mapped = bytes >= kLeastMapped;
  void* grown =
      mapped ? mremap(block, bytes, new_bytes, MREMAP_MAYMOVE)
             : mmap(nullptr, new_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (grown == MAP_FAILED) return nullptr;
  if (!mapped && block != nullptr) {
    std::memcpy(grown, block, bytes);
    std::free(block);
  }
  return grown;
}

void free_block(void* block, std::size_t bytes) {
  if (bytes < kLeastMapped) return std::free(block);
  munmap(block, bytes);
}

void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

#else

void* grow_block(void* block, std::size_t /*bytes*/, std::size_t new_bytes) {
  return std::realloc(block, new_bytes);
}
void free_block(void* block, std::size_t /*bytes*/) { std::free(block); }
void prefer_huge_pages(void* /*start*/, std::size_t /*bytes*/) {}

#endif

}  // namespace analogon::platform
