// Reads a market's quotes, row by row, as price relatives, and follows which assets can be traded.
#pragma once

#include <cstdint>
#include <vector>

#include "analogon/support/archive.hpp"

namespace analogon {

enum class Quote : std::uint8_t { prices, relatives, returns };

// An asset can be traded in a period if the period before it ended with a quote.
enum class Standing : std::uint8_t { unlisted, trading, halted, gone };
using Standings = std::span<const Standing>;

void serialize_standings(const Archive& archive, std::string_view name,
                         std::span<Standing> standings);

// A period, or several as one: how the assets stood as it began and ended, and how they moved.
struct Period {
  Standings before;
  Values relatives;
  Standings after{};
  Values sides{};  // the standard scores of the side information at its end
};

// Opening prices start the first period; on a holiday no living asset is quoted.
enum class Day : std::uint8_t { opening, holiday, period };

struct QuoteBatch {
  Quote kind = Quote::relatives;
  Table quotes;  // NaN where there is none
  // No rows, or the same shape: an asset's last return where it is delisted, else NaN.
  Table finals;
  // A row for each row of quotes: the return of cash if that varies, and then the side information.
  Table extras{};
  std::span<const Index>
      local_times{};                   // each row's local time in microseconds, if they have dates
  double periods_per_year = kMissing;  // NaN to take it from the dates
};

// Whether the columns wander as prices do, each row close to the last but far from the column's
// mean. Relatives do not, at any scale.
bool wander_like_prices(Table values);

class Quotes {
 public:
  // With a `cash_return` that is not NaN there is one more asset, the last, which always earns it.
  // If `cash_varies`, it earns the first of each row's extras instead.
  Quotes(Index stocks, double cash_return, bool cash_varies, double max_move);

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
  void check_still_gone(const QuoteBatch& batch, Index row, Index stock) const;
  double cash_relative(const QuoteBatch& batch, Index row) const;
  double relative_of(const QuoteBatch& batch, Index row, Index stock) const;

  double cash_return_;
  bool cash_varies_;
  double max_move_;
  std::vector<double> prices_;  // the last quoted, or NaN
  std::vector<Standing> standings_;
  bool open_ = false;    // some asset has been quoted
  bool priced_ = false;  // some price has been
};

}  // namespace analogon
