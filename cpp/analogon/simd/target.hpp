// Included only by simd/NAME_loops.cpp, each of which is compiled once per instruction set.
//
// Put every function of such a file in an unnamed namespace, and end it with
//
//   template <>
//   const NameLoops& compiled<NameLoops, kIsa>() {
//     static constexpr NameLoops kLoops{...};
//     return kLoops;
//   }
//
// Use no standard containers or algorithms there: the linker keeps one copy of each inline
// function, and it could be the AVX-512 one. Eigen needs a namespace of its own, as in
// network_loops.cpp. The functions of the C library, such as std::sqrt of a double, are safe.
#pragma once

#include <cmath>
#include <cstring>
#include <xsimd/xsimd.hpp>

#include "analogon/simd/dispatch.hpp"
#include "analogon/support/numbers.hpp"
#include "analogon/support/platform.hpp"

namespace analogon::simd {

constexpr Isa kIsa = Isa::ANALOGON_ISA;

using Doubles = xsimd::batch<double>;
using Floats = xsimd::batch<float>;
constexpr Index kDoubles = Doubles::size;
constexpr Index kFloats = Floats::size;

}  // namespace analogon::simd
