// One generation's reading of the history: cell edges, and each row's context as symbols.
#pragma once

#include <vector>

#include "analogon/match/context.hpp"
#include "analogon/match/quantizer.hpp"
#include "analogon/match/suffix_trie.hpp"

namespace analogon {

class Symbols {
 public:
  // Ranks use 31 bits here, and labels must be whole numbers below 2^31.
  using Code = std::int32_t;
  static constexpr Code kNoCode = -1;

  // `labels` marks the columns that hold class numbers, which need no quantizer. Edges come from
  // the rows origin..start - 1. Only the columns of the context are encoded.
  void reset(const History& history, const Context& context, const std::vector<bool>& labels,
             Index origin, Index start);

  Index origin() const { return origin_; }
  Index end() const { return end_; }
  void append(const History& history);  // encodes the row end()

  Code encode(Index column, double value) const;
  Code code(Index column, Index row) const {
    return row < origin_ ? kNoCode : codes_[(row - origin_) * columns_ + column];
  }

  // The cells, at one level, of the taps that `window` adds to the window before it. Several cells
  // are hashed to 63 bits: two different contexts collide with a probability of about 1e-19.
  template <class CodeOf>
  Symbol symbol(const Context& context, Index window, Index level, const CodeOf& code_of) const {
    Symbol symbol = 0;
    const Index first = context.width(window - 1);
    for (Index i = first; i < context.width(window); ++i) {
      const Code code = code_of(i);
      if (code == kNoCode) return kNoSymbol;
      const bool label = labels_[context.taps()[i].column] != 0;
      if (i > first) symbol = scramble(symbol);
      symbol ^= static_cast<Symbol>(label ? code : code >> (31 - level));
    }
    return symbol & (kNoSymbol >> 1);
  }

 private:
  // A bijection that spreads every bit (the finaliser of SplitMix64), and keeps 0.
  static Symbol scramble(Symbol bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::vector<Quantizer> quantizers_;
  std::vector<char> labels_;
  std::vector<Index> used_;  // columns
  Buffer<Code> codes_;       // row-major, from origin_
  Index columns_ = 0;
  Index origin_ = 0;
  Index end_ = 0;
};

}  // namespace analogon
