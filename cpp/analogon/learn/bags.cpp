#include "analogon/learn/bags.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analogon/support/random.hpp"

namespace analogon {

void make_bag(std::vector<Token>& tokens) {
  std::ranges::sort(tokens, {}, &Token::key);
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].key == tokens[i - 1].key)
      tokens[i].value += std::exchange(tokens[i - 1].value, 0);
  }
  std::erase_if(tokens, [](const Token& token) { return !(std::abs(token.value) > 0); });
}

double fingerprint(Bag bag) {
  std::uint64_t bits = 0;
  for (const auto& [key, value] : bag) {
    bits = Random::scramble(bits + static_cast<std::uint64_t>(key));
    bits = Random::scramble(bits + std::bit_cast<std::uint64_t>(value));
  }
  return bag.empty() ? kMissing : static_cast<double>(bits >> 12U);
}

Bag Bags::operator[](Index row) const {
  if (row < first_ || row >= end()) return {};
  return {tokens_.data() + start(row - first_), tokens_.data() + ends_[row - first_]};
}

void Bags::append(Bag bag) {
  for (const Token& token : bag) tokens_.push_back(token);
  ends_.push_back(tokens_.size());
}

void Bags::forget_before(Index row) {
  if (row <= first_) return;
  const Index dropped = start(row - first_);
  tokens_.drop_front(dropped);
  ends_.drop_front(row - first_);
  for (Index& last : ends_) last -= dropped;
  first_ = row;
}

void Bags::serialize(const Archive& archive, Index first_row, Index end_row) {
  std::vector<Index> keys;
  std::vector<double> values;
  for (const Token& token : tokens_) {
    keys.push_back(token.key);
    values.push_back(token.value);
  }
  archive.growing("ends", ends_);
  archive.growing("keys", keys);
  archive.growing("values", values);
  if (!archive.loading()) return;
  first_ = first_row;
  archive.check(end() == end_row && std::ranges::is_sorted(ends_) &&
                    (ends_.empty() || ends_[0] >= 0) && start(ends_.size()) == std::ssize(keys),
                "ends");
  archive.check(values.size() == keys.size(), "values");
  tokens_.clear();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    archive.check(values[i] != 0 && std::abs(values[i]) <= Token::kLargest, "values");
    tokens_.push_back({keys[i], values[i]});
  }
}

void Regrouping::apply(Values columns, Bag bag) {
  tokens_.assign(bag.begin(), bag.end());
  columns_.assign(columns.begin(), columns.end());
  if (before_ == after_) return;
  for (std::size_t j = 0; j < before_.size(); ++j) tokens_.push_back({before_[j], columns[j]});
  std::ranges::sort(tokens_, {}, &Token::key);
  columns_.clear();
  for (const Index key : after_) {
    const auto token = std::ranges::lower_bound(tokens_, key, {}, &Token::key);
    const bool present = token != tokens_.end() && token->key == key;
    columns_.push_back(present ? std::exchange(token->value, 0) : 0);
  }
  make_bag(tokens_);
}

}  // namespace analogon
