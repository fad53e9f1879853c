#include "analogon/portfolio/partition_views.hpp"

#include <algorithm>
#include <bit>

namespace analogon {
namespace {

constexpr int kSignificantBits = 5;
constexpr Index kLeastKept = 8;  // fewer rows are solved about as quickly as they are looked up

Index rows_in_use(Index count) {
  const int bits = std::bit_width(static_cast<std::uint64_t>(count));
  const int dropped = std::max(bits - kSignificantBits, 0);
  return count >> dropped << dropped;
}

}  // namespace

void PartitionViews::NodeRows::add(Node node, const History& /*history*/, Index row) {
  if (node == lists.size()) lists.push_back({0, -1});
  links.push_back({row, lists[node].last});
  lists[node] = {lists[node].count + 1, links.size() - 1};
}

void PartitionViews::NodeRows::clear() {
  lists.clear();
  links.clear();
  solutions.clear();
}

PartitionViews::NodeRows::List PartitionViews::NodeRows::before(Node node, Index known) const {
  List list = lists[node];
  while (list.count > 0 && links[list.last].row >= known)
    list = {list.count - 1, links[list.last].previous};
  return list;
}

PartitionViews::PartitionViews(const MarketRecord& record, const MarketGrid& grid,
                               Schedule schedule, bool semi_log)
    : grid_(grid),
      index_({grid.windows.back(), static_cast<Index>(grid.levels.back()), grid.growing},
             record.first_lags(), {}, schedule, {}),
      solver_(record.assets(), semi_log) {}

template <class Visit>
void PartitionViews::match(const History& history, const Visit& visit) const {
  const auto at_level = [&](Index level, const NodeRows& nodes, std::span<const Node> path) {
    const auto place = std::ranges::find(grid_.levels, static_cast<double>(level));
    if (place == grid_.levels.end()) return;
    Index view = place - grid_.levels.begin();
    for (const Index window : grid_.windows) {
      if (window >= std::ssize(path) || path[window] == kNoNode) return;
      visit(view, nodes, path[window]);
      view += std::ssize(grid_.levels);
    }
  };
  index_.match(history, {history.end(), {}}, at_level);
}

void PartitionViews::list_rows(const NodeRows& nodes, NodeRows::List list, Index first) {
  auto [count, link] = list;
  rows_.resize(count);
  for (Index i = count - 1; i >= 0; --i, link = nodes.links[link].previous) {
    rows_[i] = static_cast<std::int32_t>(nodes.links[link].row - first);
  }
  rows_.resize(rows_in_use(count));
}

void PartitionViews::work_out(const MarketRecord& record, const MarketRecord& outcomes,
                              const Occasion& occasion, Views& views) {
  if (!std::ranges::equal(occasion.eligible, eligible_)) {
    eligible_.assign(occasion.eligible.begin(), occasion.eligible.end());
    ++universe_;
  }
  std::ranges::fill(views.matches, 0);
  const Index first = record.history().first();
  const Relatives table = outcomes.table(first, columns_);
  match(record.history(), [&](Index view, const NodeRows& nodes, Node node) {
    const NodeRows::List list = nodes.before(node, occasion.known);
    const Index count = rows_in_use(list.count);
    auto* const kept = count >= kLeastKept ? &nodes.solutions[node] : nullptr;
    const std::span<double> numbers = views.numbers(view);
    if (kept != nullptr && kept->count == count && kept->universe == universe_) {
      views.matches[view] = count;
      std::ranges::copy(kept->numbers, numbers.begin());
      return;
    }
    list_rows(nodes, list, first);
    solver_.begin(table, rows_, eligible_);
    views.solve(view, solver_, count);
    if (kept != nullptr) *kept = {count, universe_, {numbers.begin(), numbers.end()}};
  });
}

std::vector<Precedent> PartitionViews::precedents(const MarketRecord& record, Index known,
                                                  Index view) {
  std::vector<Precedent> found;
  const Index first = record.history().first();
  match(record.history(), [&](Index matched, const NodeRows& nodes, Node node) {
    if (matched != view) return;
    list_rows(nodes, nodes.before(node, known), first);
    for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) found.push_back({first + *row});
  });
  return found;
}

}  // namespace analogon
