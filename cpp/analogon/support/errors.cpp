#include "analogon/support/errors.hpp"

#include <utility>

namespace analogon {
namespace {

// For callers in C++, which get a setting's name without its value.
std::string plain_message(const About& about, const std::vector<InputError::Part>& fault) {
  std::string text(about.argument);
  if (about.row >= 0) text += joined_text(", row ", about.row);
  if (about.column >= 0) text += joined_text(", column ", about.column);
  text += text.size() > about.argument.size() ? ", " : " ";
  for (const auto& part : fault) {
    if (const auto* words = std::get_if<std::string>(&part)) text += *words;
    if (const auto* setting = std::get_if<Setting>(&part)) text += setting->name;
    if (const auto* remedy = std::get_if<Remedy>(&part)) text += remedy->text;
  }
  return text;
}

}  // namespace

InputError::InputError(const About& subject, std::vector<Part> parts)
    : std::invalid_argument(plain_message(subject, parts)),
      about(subject),
      fault(std::move(parts)) {}

}  // namespace analogon
