// Reads a market's quotes, row by row, as price relatives, and follows which assets can be traded.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "analogon/support/archive.hpp"

namespace analogon {

enum class Quote : std::uint8_t { prices, relatives, returns };

// An asset can be traded in a period if the period before it ended with a quote.
enum class Standing : std::uint8_t { unlisted, trading, halted, gone };
using Standings = std::span<const Standing>;

// Opening prices start the first period; on a holiday no living asset is quoted.
enum class Day : std::uint8_t { opening, holiday, period };

// Names a cell of the input for an error message.
using Locator = std::function<std::string(Index row, Index asset)>;

struct QuoteBatch {
  Quote kind = Quote::relatives;
  Table quotes;  // NaN where there is none
  Table
      finals;  // no rows, or the same shape: an asset's last return where it is delisted, else NaN
  Locator locate;
};

// Whether the columns wander as prices do, each row close to the last but far from the column's
// mean. Relatives do not, at any scale.
bool wander_like_prices(Table values);

class Quotes {
 public:
  // With a `cash_return` that is not NaN there is one more asset, the last, which always earns it.
  Quotes(Index stocks, double cash_return, double max_move);

  Index stocks() const { return std::ssize(prices_); }
  Index assets() const { return std::ssize(standings_); }
  Standings standings() const { return standings_; }
  bool open() const { return open_; }

  // Throws if the batch has the wrong shape, or seems to hold another kind of quote than it claims.
  void check_kind(const QuoteBatch& batch) const;

  // Call before a row's period is traded. Relatives have no opening row, so the assets listed at
  // the start are those that the first row quotes.
  Day begin(const QuoteBatch& batch, Index row);

  // Then reads the row. An asset that is not quoted gets the relative 1. Throws on a bad quote, and
  // is then of no further use: try a batch on a copy first.
  void read(const QuoteBatch& batch, Index row, std::span<double> relatives);

  void serialize(const Archive& archive);

 private:
  bool is_delisted(const QuoteBatch& batch, Index row, Index stock) const;
  double relative_of(const QuoteBatch& batch, Index row, Index stock) const;

  double cash_return_;
  double max_move_;
  std::vector<double> prices_;  // the last quoted, or NaN
  std::vector<Standing> standings_;
  bool open_ = false;    // some asset has been quoted
  bool priced_ = false;  // some price has been
};

}  // namespace analogon
