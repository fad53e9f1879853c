#include "analogon/support/archive.hpp"

#include <array>

#include "analogon/support/errors.hpp"

namespace analogon {

Archive Archive::scope(std::string_view name) const {
  return {target_, source_, prefix_ + std::string(name) + "."};
}

Archive Archive::scope(std::string_view name, Index number) const {
  return scope(std::string(name) + std::to_string(number));
}

bool Archive::vacant() const {
  if (!loading()) return false;
  const auto entry = source_->lower_bound(prefix_);
  return entry == source_->end() || !entry->first.starts_with(prefix_);
}

void Archive::check(bool valid, std::string_view name) const {
  require(valid || !loading(), "the saved model was altered: its entry '", prefix_, name,
          "' does not fit the rest");
}

void Archive::value(std::string_view name, double& number) const {
  std::span<double> one(&number, 1);
  fixed(name, one);
}

void Archive::value(std::string_view name, bool& flag) const {
  Index number = flag ? 1 : 0;
  value(name, number, 0, 1);
  flag = number == 1;
}

void Archive::value(std::string_view name, Index& number, Index least, Index most) const {
  std::array<Index, 1> one{number};
  fixed(name, one);
  check(least <= one[0] && one[0] <= most, name);
  number = one[0];
}

const SavedArray& Archive::find(std::string_view name) const {
  const auto entry = source_->find(prefix_ + std::string(name));
  require(entry != source_->end(), "the saved model was altered: it has no entry '", prefix_, name,
          "'");
  return entry->second;
}

void Archive::put(std::string_view name, SavedArray array) const {
  (*target_)[prefix_ + std::string(name)] = std::move(array);
}

}  // namespace analogon
