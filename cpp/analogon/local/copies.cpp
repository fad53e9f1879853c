#include "analogon/local/copies.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

namespace analogon::local {
namespace {

constexpr Index kMostRepeats = 16;  // on average; so the originals grow in step with the rows
constexpr Index kCrowd = 6;         // more equal rows than this look like a common case
constexpr double kRare = 0.1;       // equal rows for each row

// The sets of equal rows. `targets` may be empty.
struct Equals {
  Equals(Table rows, Values targets, Job& job) : first(rows.rows), count(rows.rows) {
    const auto target = [&](Index i) { return targets.empty() ? 0 : targets[i]; };
    std::vector<std::int32_t> slots(std::bit_ceil<std::size_t>(2 * rows.rows), -1);
    for (Index i = 0; i < rows.rows; ++i) {
      if (i % 1024 == 0) job.watch();
      std::uint64_t hash = 0;
      const auto mix = [&](double x) {
        hash ^= std::bit_cast<std::uint64_t>(x + 0.0);  // the sum turns -0 into 0
        hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
      };
      mix(target(i));
      for (const double x : rows.row(i)) mix(x);
      for (hash >>= 32;; ++hash) {
        std::int32_t& slot = slots[hash & (slots.size() - 1)];
        if (slot < 0) slot = static_cast<std::int32_t>(i);
        if (target(slot) != target(i) || !std::ranges::equal(rows.row(slot), rows.row(i))) continue;
        first[i] = slot;
        ++count[slot];
        break;
      }
    }
  }

  // The share of the other rows that equal this one, and its mean.
  double share(Index row) const { return (count[first[row]] - 1.0) / (std::ssize(first) - 1); }
  double mean_share() const {
    double total = 0;
    for (Index i = 0; i < std::ssize(first); ++i) total += share(i);
    return total / std::ssize(first);
  }

  std::vector<std::int32_t> first;  // of each row's set
  std::vector<std::int32_t> count;  // of the set, at its first row; 0 at the others
};

// `times` divides every count.
bool equal_by_chance(Table rows, Values targets, const Equals& sets, Index times, Job& job) {
  std::vector<double> x, y;
  std::vector<bool> copied;
  Index in_crowds = 0;
  for (Index i = 0; i < rows.rows; ++i) {
    if (sets.count[i] == 0) continue;
    if (sets.count[i] > kCrowd * times) in_crowds += sets.count[i];
    x.insert(x.end(), rows.row(i).begin(), rows.row(i).end());
    y.push_back(targets[i]);
    copied.push_back(sets.count[i] > times);
  }
  if (2 * in_crowds > rows.rows) return true;

  // How many other distinct rows share a row's X, and the probability that their targets agree too.
  const Index m = std::ssize(y);
  const double meetings = m * Equals({x.data(), m, rows.columns}, {}, job).mean_share();
  const double agreement = Equals({y.data(), m, 1}, {}, job).mean_share();
  if (meetings > kRare && m * agreement < 1) return false;  // the noise is continuous

  // With noiseless targets, rows that share X by chance look like copies. So count the ties that
  // independent columns would give.
  std::vector<double> expected(m, static_cast<double>(rows.rows) / times), column(m);
  for (Index j = 0; j < rows.columns && std::ranges::max(expected) > kRare; ++j) {
    for (Index i = 0; i < m; ++i) column[i] = x[i * rows.columns + j];
    const Equals values({column.data(), m, 1}, {}, job);
    for (Index i = 0; i < m; ++i) expected[i] *= values.share(i);
  }
  Index rare = 0, rare_copied = 0;
  for (Index i = 0; i < m; ++i) {
    rare += expected[i] <= kRare ? 1 : 0;
    rare_copied += expected[i] <= kRare && copied[i] ? 1 : 0;
  }
  if (rare_copied >= 10 && 3 * rare_copied > rare) return false;
  return 2 * rare < m || meetings * agreement > kRare;
}

}  // namespace

Originals originals(Table rows, Values targets, Job& job) {
  const Equals sets(rows, targets, job);
  const Index m = rows.rows - std::ranges::count(sets.count, 0);
  if (m == rows.rows || m * kMostRepeats < rows.rows || m < 10) return {};
  Index times = 0;  // that the whole table is repeated
  for (const Index count : sets.count) times = std::gcd(times, count);
  const bool chance = equal_by_chance(rows, targets, sets, times, job);
  if (chance && (times == 1 || m * times == rows.rows)) return {};

  Originals found;
  double total = 0;
  for (Index i = 0; i < rows.rows; ++i) {
    const Index count = sets.count[i];
    if (count > 0) found.rows.insert(found.rows.end(), chance ? count / times : 1, i);
    total += std::min(count, kMostRepeats);  // so that one large set does not decide the mean
  }
  found.repeats = chance ? times : total / m;
  return found;
}

}  // namespace analogon::local
