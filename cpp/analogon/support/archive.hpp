// Saved state: a flat dictionary of named arrays, and one visitor that both writes and reads it.
//
// A class lists its state once, in `void serialize(Archive archive)`. To load, construct it from
// its settings, which are validated as any user's are, and serialize from a reading archive. What
// is read is untrusted: every size and index must be checked before it is used.
//
// A sequential model has three scopes. "record" and "time" must stay readable for ever. "cache"
// holds what it can learn again from those two, and is valid only under the same kAlgorithm. Raise
// that number with any change to the cache's entries or to what the model learns.
#pragma once

#include <algorithm>
#include <concepts>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analogon/support/numbers.hpp"

namespace analogon {

using SavedArray = std::variant<std::vector<double>, std::vector<std::int64_t>>;
using State = std::map<std::string, SavedArray>;

class Archive {
 public:
  static Archive writing(State& state) { return {&state, nullptr, ""}; }
  static Archive reading(const State& state) { return {nullptr, &state, ""}; }

  bool loading() const { return source_ != nullptr; }

  // The part of the dictionary whose names start with "name." or "name3.".
  Archive scope(std::string_view name) const;
  Archive scope(std::string_view name, Index number) const;

  // Whether it is loading, and the state has no entry in this scope.
  bool vacant() const;

  // Refuses the state unless `valid` holds of the entry `name`.
  void check(bool valid, std::string_view name) const;

  void value(std::string_view name, double& number) const;
  void value(std::string_view name, bool& flag) const;
  void value(std::string_view name, Index& number, Index least, Index most) const;

  // A contiguous array whose size the settings, or entries already read, have fixed.
  template <class Array>
  void fixed(std::string_view name, Array& values) const {
    if (!loading()) return write(name, values);
    const auto& saved = read<Array>(name);
    check(std::ssize(saved) == std::ssize(values), name);
    std::copy(saved.begin(), saved.end(), std::data(values));
  }

  // An array that takes the saved size.
  template <class Array>
  void growing(std::string_view name, Array& values) const {
    if (loading()) values.resize(std::ssize(read<Array>(name)));
    fixed(name, values);
  }

  // For a large array, without a copy: the first is for writing, and the second for loading.
  void hand_over(std::string_view name, std::vector<double> values) const {
    put(name, std::move(values));
  }
  Values view(std::string_view name) const { return read<std::vector<double>>(name); }

 private:
  template <class Array>
  using Element = std::remove_cvref_t<decltype(*std::data(std::declval<Array&>()))>;
  template <class Array>
  using Stored =
      std::vector<std::conditional_t<std::floating_point<Element<Array>>, double, std::int64_t>>;

  Archive(State* target, const State* source, std::string prefix)
      : target_(target), source_(source), prefix_(std::move(prefix)) {}

  const SavedArray& find(std::string_view name) const;
  void put(std::string_view name, SavedArray array) const;

  template <class Array>
  const Stored<Array>& read(std::string_view name) const {
    const SavedArray& saved = find(name);
    check(std::holds_alternative<Stored<Array>>(saved), name);
    return std::get<Stored<Array>>(saved);
  }

  template <class Array>
  void write(std::string_view name, Array& values) const {
    put(name, Stored<Array>(std::data(values), std::data(values) + std::ssize(values)));
  }

  State* target_;
  const State* source_;
  std::string prefix_;
};

}  // namespace analogon
