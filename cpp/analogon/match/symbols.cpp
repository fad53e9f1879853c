#include "analogon/match/symbols.hpp"

#include <cmath>

namespace analogon {

void Symbols::reset(const History& history, const Context& context, const std::vector<bool>& labels,
                    Index origin, Index start) {
  columns_ = history.columns();
  origin_ = end_ = origin;
  labels_.assign(labels.begin(), labels.end());
  labels_.resize(columns_);
  codes_.clear();
  quantizers_.assign(columns_, {});
  used_ = context.columns();
  for (const Index column : used_) {
    if (labels_[column] == 0) quantizers_[column] = Quantizer(history, column, origin, start);
  }
}

void Symbols::append(const History& history) {
  const Index row = codes_.size();
  codes_.resize(row + columns_, kNoCode);
  for (const Index column : used_) codes_[row + column] = encode(column, history.at(column, end_));
  ++end_;
}

Symbols::Code Symbols::encode(Index column, double value) const {
  if (!std::isfinite(value)) return kNoCode;
  if (labels_[column] == 0)
    return static_cast<Code>(Quantizer::cell(quantizers_[column].rank(value), 31));
  return 0 <= value && value <= INT32_MAX ? static_cast<Code>(value) : kNoCode;
}

}  // namespace analogon
