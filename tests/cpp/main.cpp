// The core's tests run once for each instruction set that this processor has.
#include <cfloat>  // before <cmath>, which with Apple's headers and Clang 22 leaves it empty
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest.h>

#include <cstdio>
#include <exception>

#include "analogon/simd/dispatch.hpp"

int main(int argc, char** argv) try {
  using analogon::simd::Isa;
  for (const Isa isa : {Isa::baseline, Isa::avx2, Isa::avx512}) {
    if (!analogon::simd::supported(isa)) continue;
    analogon::simd::select(analogon::simd::name(isa));
    std::printf("instruction set: %s\n", analogon::simd::name(isa));
    if (const int failed = doctest::Context(argc, argv).run()) return failed;
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
