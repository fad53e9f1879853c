// The choice of instruction set, made in this one place.
//
// An area declares its hot loops as a struct of function pointers in simd/NAME_loops.hpp, and
// writes them once in simd/NAME_loops.cpp (see target.hpp). Callers use loops<Struct>().
#pragma once

#include <atomic>
#include <cstdint>

namespace analogon::simd {

// The baseline is SSE2 on x86-64 and NEON on 64-bit Arm.
enum class Isa : std::uint8_t { baseline, avx2, avx512 };

bool supported(Isa isa);
const char* name(Isa isa);

// The widest supported, until select() is called. A step asks dozens of times, so this is inline.
extern std::atomic<Isa> chosen;
inline Isa active() { return chosen.load(std::memory_order_relaxed); }

// Throws if `isa_name` is unknown or this processor lacks it.
void select(const char* isa_name);

template <class Loops, Isa isa>
const Loops& compiled();

template <class Loops>
const Loops& loops() {
#ifdef __x86_64__
  const Isa isa = active();
  if (isa == Isa::avx512) return compiled<Loops, Isa::avx512>();
  if (isa == Isa::avx2) return compiled<Loops, Isa::avx2>();
#endif
  return compiled<Loops, Isa::baseline>();
}

}  // namespace analogon::simd
