#include "analogon/local/tree.hpp"

#include <algorithm>
#include <bit>

namespace analogon::local {

std::pair<double, double> Tree::extent(Index column, Index node) const {
  const double* lows = boxes(node) + column * kBlock;
  const double* highs = lows + columns_ * kBlock;
  double low = lows[0], high = highs[0];
  for (Index lane = 1; lane < kBlock && lows[lane] < kInfinity; ++lane) {
    low = std::min(low, lows[lane]);
    high = std::max(high, highs[lane]);
  }
  return {low, high};
}

Index Tree::search(const double* query, Index first_id, Shortlist& shortlist, Stack& stack) const {
  const auto& loops = simd::loops<simd::LocalLoops>();
  constexpr Index kBlocksAtOnce = kGroup / kBlock;
  std::array<double, kGroup> distances;
  Index measured = 0;
  stack.assign(1, {});
  while (!stack.empty()) {
    const auto [distance, branch] = stack.back();
    stack.pop_back();
    if (distance > shortlist.bound()) continue;

    if (branch.blocks == 0) {
      const Index base = std::ssize(stack);
      auto near = loops.boxes_within(boxes(branch.first), query, columns_, shortlist.bound(),
                                     distances.data());
      for (; near != 0; near &= near - 1) {  // the nearest ends on top
        const int lane = std::countr_zero(near);
        Index at = std::ssize(stack);
        stack.emplace_back();
        for (; at > base && stack[at - 1].distance < distances[lane]; --at) {
          stack[at] = stack[at - 1];
        }
        stack[at] = {distances[lane], nodes_[branch.first][lane]};
      }
      continue;
    }

    const Index end = branch.first + branch.blocks;
    for (Index first = branch.first; first < end; first += kBlocksAtOnce) {
      auto near = loops.within(block(first), std::min(kBlocksAtOnce, end - first), query, columns_,
                               shortlist.bound(), distances.data());
      for (; near != 0; near &= near - 1) {
        const int lane = std::countr_zero(near);
        shortlist.add(distances[lane], first_id + first * kBlock + lane);
      }
    }
    shortlist.tighten();
    measured += branch.blocks * kBlock;
  }
  return measured;
}

void Tree::cover(const double* query, double bound, std::vector<Branch>& runs, Stack& stack) const {
  const auto& loops = simd::loops<simd::LocalLoops>();
  std::array<double, kBlock> distances;
  runs.clear();
  stack.assign(1, {});
  while (!stack.empty()) {
    const Branch branch = stack.back().branch;
    stack.pop_back();
    if (branch.blocks == 0) {
      const auto near =
          loops.boxes_within(boxes(branch.first), query, columns_, bound, distances.data());
      for (Index lane = kBlock - 1; lane >= 0; --lane) {
        if ((near >> lane & 1) != 0) stack.push_back({0, nodes_[branch.first][lane]});
      }
    } else if (!runs.empty() && runs.back().first + runs.back().blocks == branch.first) {
      runs.back().blocks += branch.blocks;
    } else {
      runs.push_back(branch);
    }
  }
}

}  // namespace analogon::local
