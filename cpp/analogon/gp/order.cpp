#include "analogon/gp/order.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace analogon::gp {
namespace {

using Keyed = std::pair<double, Index>;

// Deals the items into buckets of equal width and sorts each. Spread values take two rounds;
// those still crowded after `rounds` are left to std::sort.
void sort_by_buckets(std::span<Keyed> items, std::span<Keyed> spare, int rounds) {
  if (items.size() <= 16 || rounds == 0) return std::sort(items.begin(), items.end());
  if (std::is_sorted(items.begin(), items.end())) return;
  double low = kInfinity, high = -kInfinity;
  for (const Keyed& item : items) {
    low = std::min(low, item.first);
    high = std::max(high, item.first);
  }
  const Index buckets = std::min<Index>(std::ssize(items), 2048);
  const double scale = (buckets - 1) / (high - low);
  if (!std::isfinite(scale)) return std::sort(items.begin(), items.end());
  const auto bucket = [&](const Keyed& item) {
    return static_cast<Index>((item.first - low) * scale);
  };

  std::vector<Index> next(buckets);
  for (const Keyed& item : items) ++next[bucket(item)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), Index{0});
  for (const Keyed& item : items) spare[next[bucket(item)]++] = item;
  Index first = 0;
  for (const Index end : next) {
    if (end - first > 1) {
      sort_by_buckets(spare.subspan(first, end - first), items.first(end - first), rounds - 1);
    }
    first = end;
  }
  std::copy_n(spare.begin(), items.size(), items.begin());
}

}  // namespace

std::vector<Index> rising_order(Table x, Index column) {
  std::vector<Keyed> keyed(x.rows);
  for (Index i = 0; i < x.rows; ++i) keyed[i] = {x.row(i)[column], i};
  if (!std::is_sorted(keyed.begin(), keyed.end())) {
    std::vector<Keyed> spare(x.rows);
    sort_by_buckets(keyed, spare, 4);
  }
  std::vector<Index> order(x.rows);
  for (Index i = 0; i < x.rows; ++i) order[i] = keyed[i].second;
  return order;
}

}  // namespace analogon::gp
