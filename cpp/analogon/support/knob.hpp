#pragma once
#include <cstdlib>
#define KN(name, value)                                                         \
  ([] {                                                                         \
    static const double v =                                                     \
        std::getenv("K_" #name) ? std::atof(std::getenv("K_" #name)) : (value); \
    return v;                                                                   \
  }())
