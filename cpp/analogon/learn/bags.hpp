// Sparse inputs: each row is a bag of the features that are present, such as words or categories.
//
// A feature is known by a 64-bit hash of its name, so there is no vocabulary to keep.
#pragma once

#include <span>
#include <vector>

#include "analogon/support/archive.hpp"
#include "analogon/support/buffer.hpp"

namespace analogon {

struct Token {
  static constexpr double kLargest = 1e100;

  Index key;
  double value;  // finite, and not 0

  bool operator==(const Token&) const = default;
};
using Bag = std::span<const Token>;  // by ascending key

// Sorts the tokens, adds up those of one key, and drops any that is 0 or NaN.
void make_bag(std::vector<Token>& tokens);

// A whole number below 2^52 that tells bags apart; NaN for the empty one.
double fingerprint(Bag bag);

// The bags of consecutive rows, addressed by absolute row number.
class Bags {
 public:
  explicit Bags(Index first_row = 0) : first_(first_row) {}

  Index end() const { return first_ + ends_.size(); }
  Bag operator[](Index row) const;  // empty for a row that is not held

  void append(Bag bag);
  void forget_before(Index row);
  void serialize(const Archive& archive, Index first_row, Index end_row);

 private:
  Index start(Index place) const { return place > 0 ? ends_[place - 1] : 0; }

  Index first_;
  Buffer<Index> ends_;
  Buffer<Token> tokens_;
};

// Moves features between a row's columns and its bag. A column that the row lacks is 0.
class Regrouping {
 public:
  // The keys of the columns before and after. With none on either side, rows pass unchanged.
  Regrouping(std::vector<Index> before, std::vector<Index> after)
      : before_(std::move(before)), after_(std::move(after)) {}

  void apply(Values columns, Bag bag);
  Values columns() const { return columns_; }
  Bag bag() const { return tokens_; }

 private:
  std::vector<Index> before_;
  std::vector<Index> after_;
  std::vector<double> columns_;
  std::vector<Token> tokens_;
};

}  // namespace analogon
