#include "analogon/support/platform.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "analogon/support/numbers.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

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

namespace {

// `features` are bits of CPUID's leaf 7, and `registers` are those that the system must save.
// __builtin_cpu_supports would do, but it finds no features in Zig's builds for Windows.
bool has_wide_vectors(unsigned features, unsigned registers) {
  constexpr unsigned kBasic = bit_AVX | bit_FMA | bit_POPCNT | bit_OSXSAVE;
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  if (__get_cpuid(1, &eax, &ebx, &ecx, &edx) == 0 || (ecx & kBasic) != kBasic) return false;
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0 || (ebx & features) != features)
    return false;
  __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
  return (eax & registers) == registers;
}

}  // namespace

bool has_avx2() { return has_wide_vectors(bit_AVX2 | bit_BMI2, 0x06); }

bool has_avx512() {
  constexpr unsigned kSets =
      bit_AVX512F | bit_AVX512CD | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
  return has_avx2() && has_wide_vectors(kSets, 0xe6);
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
