// The names by which Python knows the values of an enum, so that their order is nobody's concern.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "analogon/support/errors.hpp"
#include "bindings/common.hpp"

namespace analogon::bindings {

template <class Enum, std::size_t count>
using Names = std::array<std::pair<std::string_view, Enum>, count>;

template <class Enum, std::size_t count>
Enum named(const Names<Enum, count>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name, &std::pair<std::string_view, Enum>::first);
  require(found != names.end(), "there is no choice called '", name, "'");
  return found->second;
}

template <class Enum, std::size_t count>
std::string_view name_of(const Names<Enum, count>& names, Enum value) {
  const auto found = std::ranges::find(names, value, &std::pair<std::string_view, Enum>::second);
  require(found != names.end(), "a choice has no name");
  return found->first;
}

template <class Enum, std::size_t count>
py::tuple names_in(const Names<Enum, count>& names) {
  py::list all;
  for (const auto& [name, value] : names) all.append(name);
  return all;
}

}  // namespace analogon::bindings
