#include "analogon/simd/dispatch.hpp"

#include <array>
#include <atomic>
#include <string_view>

#include "analogon/support/errors.hpp"
#include "analogon/support/platform.hpp"

namespace analogon::simd {
namespace {

constexpr std::array kWidestFirst = {Isa::avx512, Isa::avx2, Isa::baseline};

Isa widest() noexcept {
  for (const Isa isa : kWidestFirst) {
    if (supported(isa)) return isa;
  }
  return Isa::baseline;
}

}  // namespace

std::atomic<Isa> chosen = widest();

bool supported(Isa isa) {
  if (isa == Isa::avx512) return platform::has_avx512();
  return isa == Isa::baseline || platform::has_avx2();
}

const char* name(Isa isa) {
  if (isa == Isa::avx512) return "avx512";
  return isa == Isa::avx2 ? "avx2" : "baseline";
}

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
