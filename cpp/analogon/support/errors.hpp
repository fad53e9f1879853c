// Errors about input or saved content. They are std::invalid_argument, a ValueError in Python.
#pragma once

#include <sstream>
#include <stdexcept>

namespace analogon {

// Throws with the parts joined into one message: name the argument, what arrived and what works.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(const Parts&... parts) {
  std::ostringstream message;
  message.precision(12);
  (message << ... << parts);
  throw std::invalid_argument(message.str());
}

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    reject(parts...);
  }
}

}  // namespace analogon
