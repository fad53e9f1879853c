// Errors about input or saved content. They are std::invalid_argument, a ValueError in Python.
#pragma once

#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace analogon {

// Opens a message about one argument. The row and the column are -1 where the fault has none.
// Here and in the next two types, the text must be a literal.
struct About {
  std::string_view argument;
  std::ptrdiff_t row = -1;
  std::ptrdiff_t column = -1;
};

// An argument that the advice mentions, with the value to give it. Each interface spells it.
struct Setting {
  std::string_view name;
  std::variant<std::monostate, bool, double, std::string_view> value{};
};

// Advice that holds only in Python. Another interface looks up its own by the name.
struct Remedy {
  std::string_view name;
  std::string_view text;
};

inline constexpr Remedy kRefit{"refit", "refit"};

// analogon.InputError in Python.
struct InputError : std::invalid_argument {
  using Part = std::variant<std::string, Setting, Remedy>;

  InputError(const About& subject, std::vector<Part> parts);

  About about;
  std::vector<Part> fault;
};

template <class... Parts>
std::string joined_text(const Parts&... parts) {
  std::ostringstream message;
  message.precision(12);
  (message << ... << parts);
  return message.str();
}

// Throws with the parts joined into one message: say what arrived and what would work.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(const Parts&... parts) {
  throw std::invalid_argument(joined_text(parts...));
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(const About& about, const Parts&... parts) {
  const auto kept = []<class Part>(const Part& part) -> InputError::Part {
    if constexpr (std::is_same_v<Part, Setting> || std::is_same_v<Part, Remedy>) {
      return part;
    } else {
      return joined_text(part);
    }
  };
  throw InputError(about, {kept(parts)...});
}

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    reject(parts...);
  }
}

}  // namespace analogon
