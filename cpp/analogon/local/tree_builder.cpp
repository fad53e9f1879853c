// Building a Tree: split the rows a level at a time, copy the leaves, then fit the boxes upwards.
//
// The boxes are fitted to whatever the splits give, so a split affects only speed. That lets it be
// chosen from a small sample.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "analogon/local/tree.hpp"

namespace analogon::local {

class Tree::Builder {
 public:
  Builder(Tree& tree, Table points, Values targets, bool labelled, Job& job)
      : tree_(tree),
        points_(points),
        targets_(targets),
        labelled_(labelled),
        job_(job),
        order_(points.rows) {}

  void build() {
    std::iota(order_.begin(), order_.end(), 0);
    split_levels();
    fill_leaves();
    fit_inner_boxes();
  }

 private:
  static constexpr Index kLeaf = kGroup;
  static constexpr Index kSample = 31;
  // Deeper than this, the splits have been lopsided (one-hot columns do that), so rows are halved.
  static constexpr Index kDeepest = 16;

  // Part of order_, and the branch that leads to it.
  struct Range {
    Index begin = 0, end = 0;
    Index merged_sites = 0;  // not 0 if the rows are all one point
    Index node = 0, lane = 0;

    Index size() const { return end - begin; }
    bool splittable() const { return merged_sites == 0 && size() > kLeaf; }
  };

  const double* point(Index position) const {
    return points_.data + order_[position] * points_.columns;
  }
  double target(Index position) const { return targets_[order_[position]]; }

  // Moves the rows that pass to the front, without branching on them. Returns where they end.
  template <class Test>
  Index partition(Range range, Test passes) {
    std::uint32_t* order = order_.data();
    const Table points = points_;
    Index middle = range.begin;
    for (Index i = range.begin; i < range.end; ++i) {
      const std::uint32_t row = order[i];
      order[i] = order[middle];
      order[middle] = row;
      middle += static_cast<Index>(passes(points.data + row * points.columns));
    }
    return middle;
  }

  // Cuts the front off `range` and returns it. Only the rest can be empty.
  Range split(Range& range) {
    const Index columns = points_.columns;
    const Index samples = range.size() > 8 * kLeaf ? kSample : kSample / 2;
    std::array<const double*, kSample> sample;
    for (Index s = 0; s < samples; ++s) {
      // The uneven offsets keep periodic rows from all looking alike.
      const Index offset = s * s * 23 % 64;
      sample[s] = point(range.begin + (s * 64 + offset) * range.size() / (samples * 64));
    }

    Index widest = 0;
    double width = 0;
    for (Index j = 0; j < columns; ++j) {
      double spread = 0;
      for (Index s = 0; s < samples / 2; ++s) {
        spread += std::abs(sample[s][j] - sample[s + samples / 2][j]) +
                  std::abs(sample[s][j] - sample[s + 1][j]);
      }
      widest = spread > width ? j : widest;
      width = std::max(width, spread);
    }

    Range front = range;
    if (width == 0) {
      front.end = partition(
          range, [&](const double* row) { return std::equal(row, row + columns, sample[0]); });
      front.merged_sites = group_by_label(front);
    } else {
      const double cut = even_cut(std::span(sample).first(samples), widest);
      front.end = partition(range, [=](const double* row) { return row[widest] < cut; });
    }
    range.begin = front.end;
    return front;
  }

  // The sample's value that is nearest to having half of the sample, and at least one, below it.
  static double even_cut(std::span<const double* const> sample, Index column) {
    const Index count = std::ssize(sample);
    std::array<double, kSample> values;
    for (Index s = 0; s < count; ++s) values[s] = sample[s][column];
    Index best = 0, least_gap = count;
    for (Index s = 0; s < count; ++s) {
      double below = 0;
      for (Index t = 0; t < count; ++t) below += values[t] < values[s] ? 1.0 : 0.0;
      const Index gap = std::abs(2 * static_cast<Index>(below) - count);
      best = gap < least_gap ? s : best;
      least_gap = std::min(least_gap, gap);
    }
    return values[best];
  }

  // Returns the number of sites that these equal rows make.
  Index group_by_label(Range range) {
    if (!labelled_) return 1;
    std::sort(order_.begin() + range.begin, order_.begin() + range.end,
              [&](std::uint32_t a, std::uint32_t b) { return targets_[a] < targets_[b]; });
    Index sites = 1;
    for (Index i = range.begin + 1; i < range.end; ++i) sites += target(i) != target(i - 1) ? 1 : 0;
    return sites;
  }

  // Splits the largest part until there is one for each lane. They stay in the order of order_.
  std::array<Range, kBlock> branch_out(Range whole, Index depth) {
    std::array<Range, kBlock> parts{whole};
    for (Index count = 1; count < kBlock;) {
      const auto largest = std::ranges::max_element(
          parts, {}, [](const Range& part) { return part.splittable() ? part.size() : 0; });
      if (!largest->splittable()) break;
      Range rest = *largest;
      if (depth < kDeepest) {
        *largest = split(rest);
      } else {
        largest->end = rest.begin += rest.size() / 2;
      }
      if (rest.size() == 0) continue;
      std::shift_right(largest + 1, parts.end(), 1);
      largest[1] = rest;
      ++count;
    }
    return parts;
  }

  void split_levels() {
    std::vector<Range> level{{.end = points_.rows}};
    for (Index depth = 0; !level.empty(); ++depth) {
      const Index count = std::ssize(level);
      std::vector<std::array<Range, kBlock>> parts(count);
      job_.split(count, count * (kPiece / 8) / points_.rows, [&](Index begin, Index end, int) {
        for (Index i = begin; i < end; ++i) parts[i] = branch_out(level[i], depth);
      });
      level.clear();
      const Index first_node = std::ssize(tree_.nodes_);
      tree_.nodes_.resize(first_node + count);
      for (Index i = 0; i < count * kBlock; ++i) {
        Range part = parts[i / kBlock][i % kBlock];
        part.node = first_node + i / kBlock;
        part.lane = i % kBlock;
        if (part.splittable()) {
          tree_.nodes_[part.node][part.lane].first = first_node + count + std::ssize(level);
          level.push_back(part);
        } else if (part.size() > 0) {
          leaves_.push_back(part);
        }
      }
    }
  }

  void fill_leaves() {
    std::ranges::sort(leaves_, {}, &Range::begin);
    for (const Range& leaf : leaves_) {
      const Index sites = leaf.merged_sites > 0 ? leaf.merged_sites : leaf.size();
      const Index blocks = (sites + kBlock - 1) / kBlock;
      tree_.nodes_[leaf.node][leaf.lane] = {tree_.blocks_, blocks};
      tree_.blocks_ += blocks;
    }
    const Index columns = points_.columns;
    tree_.points_ = Aligned<double>(tree_.sites() * columns);
    tree_.counts_ = Aligned<double>(tree_.sites());
    tree_.values_ = Aligned<double>(tree_.sites());
    // An unused lane keeps this box, which is infinitely far from everything.
    const Index corners = std::ssize(tree_.nodes_) * 2 * kBlock * columns;
    tree_.boxes_ = Aligned<double>(corners);
    std::fill_n(tree_.boxes_.data(), corners, kInfinity);
    job_.split(std::ssize(leaves_), kPiece / (kLeaf * columns), [&](Index begin, Index end, int) {
      for (Index i = begin; i < end; ++i) fill(leaves_[i]);
    });
  }

  void fill(const Range& leaf) {
    const Index columns = points_.columns;
    const auto [first_block, blocks] = tree_.nodes_[leaf.node][leaf.lane];
    const Index first = first_block * kBlock;
    double* points = tree_.points_.data() + first * columns;
    double* counts = tree_.counts_.data() + first;
    double* values = tree_.values_.data() + first;
    std::fill_n(points + (blocks - 1) * kBlock * columns, kBlock * columns, kMissing);
    std::fill_n(counts, blocks * kBlock, 0.0);
    std::fill_n(values, blocks * kBlock, 0.0);

    Index site = -1;
    for (Index i = leaf.begin; i < leaf.end; ++i) {
      if (leaf.merged_sites == 0 || site < 0 || (labelled_ && target(i) != values[site])) {
        ++site;
        double* lane = points + site / kBlock * kBlock * columns + site % kBlock;
        const double* row = point(i);
        for (Index j = 0; j < columns; ++j) lane[j * kBlock] = row[j];
      }
      counts[site] += 1;
      values[site] = labelled_ ? target(i) : values[site] + target(i);
      tree_.site_of_row_[order_[i]] = first + site;
    }

    double* box = tree_.boxes(leaf.node) + leaf.lane;
    for (Index j = 0; j < columns; ++j) {
      double low = kInfinity, high = -kInfinity;
      for (Index block = 0; block < blocks; ++block) {
        for (const double value : std::span(points + (block * columns + j) * kBlock, kBlock)) {
          low = std::min(low, value);  // in this order, NaN is passed over
          high = std::max(high, value);
        }
      }
      box[j * kBlock] = low;
      box[(columns + j) * kBlock] = high;
    }
  }

  // A node comes after its parent.
  void fit_inner_boxes() {
    const Index columns = points_.columns;
    for (Index node = std::ssize(tree_.nodes_) - 1; node >= 0; --node) {
      for (Index lane = 0; lane < kBlock; ++lane) {
        const Branch branch = tree_.nodes_[node][lane];
        if (branch.blocks > 0 || branch.first == 0) continue;
        double* box = tree_.boxes(node) + lane;
        for (Index j = 0; j < columns; ++j) {
          std::tie(box[j * kBlock], box[(columns + j) * kBlock]) = tree_.extent(j, branch.first);
        }
      }
    }
  }

  Tree& tree_;
  Table points_;
  Values targets_;
  bool labelled_;
  Job& job_;
  std::vector<std::uint32_t> order_;  // of the rows, leaf after leaf
  std::vector<Range> leaves_;
};

Tree::Tree(Table points, Values targets, bool labelled, Job& job)
    : columns_(points.columns), site_of_row_(points.rows) {
  Builder(*this, points, targets, labelled, job).build();
}

}  // namespace analogon::local
