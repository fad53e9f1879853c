#include "analogon/simd/dispatch.hpp"

#include <array>
#include <atomic>
#include <string_view>

#include "analogon/support/errors.hpp"

namespace analogon::simd {
namespace {

constexpr std::array kWidestFirst = {Isa::avx512, Isa::avx2, Isa::baseline};

Isa widest() noexcept {
  for (const Isa isa : kWidestFirst) {
    if (supported(isa)) return isa;
  }
  return Isa::baseline;
}

std::atomic<Isa> chosen = widest();

}  // namespace

// The features are those that CMakeLists.txt turns on. The builtin also checks that the operating
// system saves the wide registers.
bool supported(Isa isa) {
  if (isa == Isa::baseline) return true;
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
  if (isa == Isa::avx2) return avx2;
  return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vl");
#else
  return false;
#endif
}

const char* name(Isa isa) {
  if (isa == Isa::avx512) return "avx512";
  return isa == Isa::avx2 ? "avx2" : "baseline";
}

Isa active() { return chosen.load(std::memory_order_relaxed); }

void select(const char* isa_name) {
  for (const Isa isa : kWidestFirst) {
    if (std::string_view(isa_name) != name(isa)) continue;
    require(supported(isa), "this processor lacks the instruction set '", isa_name,
            "'; its widest is '", name(widest()), "'");
    chosen = isa;
    return;
  }
  reject("unknown instruction set '", isa_name, "'; use 'baseline', 'avx2' or 'avx512'");
}

}  // namespace analogon::simd
