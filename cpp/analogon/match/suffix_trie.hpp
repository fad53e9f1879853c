// A trie of reversed contexts: the node at depth k stands for every item whose last k symbols
// agree.
//
// A node is expanded only once it has been seen twice, so an item adds about one node. The children
// of a node form a digital search tree on their symbols' bits: no table ever needs rehashing. The
// trie holds no statistics; its caller keeps them in an array indexed by node.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "analogon/support/buffer.hpp"

namespace analogon {

using Symbol = std::uint64_t;
using Node = std::int32_t;
inline constexpr Symbol kNoSymbol = ~Symbol{0};  // a context ends where a value is missing
inline constexpr Node kNoNode = -1;

class SuffixTrie {
 public:
  Index size() const { return nodes_.size(); }
  void clear() { nodes_.clear(); }

  // Adds an item (below 2^31) whose context is symbol_of(item, 0..depths - 1). Calls
  // record(node, item) once for each node that gains an item, oldest item first; a new node's
  // number is the next in turn.
  template <class SymbolOf, class Record>
  void insert(Index item, Index depths, const SymbolOf& symbol_of, const Record& record) {
    Node parent = kNoNode;
    for (Index depth = 0; depth < depths; ++depth) {
      const Symbol symbol = symbol_of(item, depth);
      if (symbol == kNoSymbol) return;
      const Node node = child(parent, symbol);
      if (node == kNoNode) return record(attach(parent, symbol, item), item);
      record(node, item);
      const Index earlier = std::exchange(nodes_[node].only_item, kShared);
      if (earlier != kShared && depth + 1 < depths) {
        const Symbol deeper = symbol_of(earlier, depth + 1);
        if (deeper != kNoSymbol) record(attach(node, deeper, earlier), earlier);
      }
      parent = node;
    }
  }

  // Sets path[d] to the node of the items that share query(0..d), or to kNoNode if none does.
  template <class Query, class SymbolOf>
  void find(const Query& query, const SymbolOf& symbol_of, std::span<Node> path) const {
    Node node = kNoNode;
    Index depth = 0;
    for (; depth < std::ssize(path); ++depth) {
      const Symbol symbol = query(depth);
      if (symbol == kNoSymbol) break;
      if (node == kNoNode || nodes_[node].only_item == kShared) {
        node = child(node, symbol);
        if (node == kNoNode) break;
      } else if (symbol_of(nodes_[node].only_item, depth) != symbol) {
        break;  // an unexpanded node serves deeper windows for as long as its one item agrees
      }
      path[depth] = node;
    }
    std::fill(path.begin() + depth, path.end(), kNoNode);
  }

 private:
  static constexpr std::int32_t kShared = -1;

  struct Entry {
    Symbol symbol;
    std::array<Node, 2> siblings;
    Node first_child;
    std::int32_t only_item;
  };

  Node first_child(Node parent) const {
    if (parent != kNoNode) return nodes_[parent].first_child;
    return nodes_.empty() ? kNoNode : 0;
  }

  Node child(Node parent, Symbol symbol) const {
    Node node = first_child(parent);
    for (Symbol bits = symbol; node != kNoNode && nodes_[node].symbol != symbol; bits >>= 1) {
      node = nodes_[node].siblings[bits & 1];
    }
    return node;
  }

  Node attach(Node parent, Symbol symbol, Index item) {
    if (nodes_.size() == INT32_MAX) throw std::bad_alloc();
    Node first = first_child(parent);
    const auto added = static_cast<Node>(nodes_.size());
    nodes_.push_back({symbol, {kNoNode, kNoNode}, kNoNode, static_cast<std::int32_t>(item)});
    Node* link = parent == kNoNode ? &first : &nodes_[parent].first_child;
    for (Symbol bits = symbol; *link != kNoNode; bits >>= 1) {
      link = &nodes_[*link].siblings[bits & 1];
    }
    *link = added;
    return added;
  }

  Buffer<Entry> nodes_;
};

}  // namespace analogon
