#include "analogon/local/screen.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "analogon/support/order_statistics.hpp"

namespace analogon::local {
namespace {

constexpr double kUnderflow = 1e-30;  // more than floats can lose near zero
constexpr float kHugeFloat = 1e30F;

}  // namespace

Screen::Screen(const Tree& tree, Job& job)
    : error_(std::ldexp(tree.columns() + 8, -22)), centre_(tree.columns()) {
  const Index columns = tree.columns();
  for (Index site = 0; site < tree.sites(); ++site) {
    if (tree.counts()[site] > 0) sites_.push_back(site);
  }
  const Index count = std::ssize(sites_);

  double reach = 1e-150;
  for (Index j = 0; j < columns; ++j) {
    std::array<double, 31> sample;
    for (Index s = 0; s < 31; ++s) sample[s] = tree.coordinate(sites_[s * count / 31], j);
    centre_[j] = median(sample);
    const auto [low, high] = tree.extent(j);
    reach = std::max({reach, centre_[j] - low, high - centre_[j]});
  }
  scale_ = 1 / reach;

  const Index groups = (count + kGroup - 1) / kGroup;
  const Index stride = (1 + columns) * kGroup;
  groups_ = Aligned<float>(groups * stride);
  job.split(groups, kPiece / stride, [&](Index begin, Index end, int) {
    for (Index i = begin * kGroup; i < end * kGroup; ++i) {
      float* lane = groups_.data() + i / kGroup * stride + i % kGroup;
      double norm = 0;
      for (Index j = 0; j < columns; ++j) {
        const double x = i < count ? (tree.coordinate(sites_[i], j) - centre_[j]) * scale_ : 0;
        lane[(1 + j) * kGroup] = static_cast<float>(x);
        norm += x * x;
      }
      lane[0] = static_cast<float>(i < count ? norm * (1 - error_) : kInfinity);
    }
  });
}

void Screen::start(Table queries, Index k, Workspace& space) const {
  const Index count = queries.rows, columns = queries.columns;
  if (std::ssize(space.rough) < count) space.rough.resize(count);
  space.queries.resize(count * columns);
  space.bounds.assign(count, kHugeFloat);
  space.scores.resize(count * kGroup);
  space.norms.resize(count);
  space.masks.resize(count);
  for (Index q = 0; q < count; ++q) {
    const auto scaled = [&](Index j) { return (queries.row(q)[j] - centre_[j]) * scale_; };
    double norm = 0;
    for (Index j = 0; j < columns; ++j) norm += square(scaled(j));
    // A query too far out for floats keeps every site.
    const bool fits = norm < 1e20;
    for (Index j = 0; j < columns; ++j) {
      space.queries[q * columns + j] = fits ? static_cast<float>(-2 * scaled(j)) : 0;
    }
    space.norms[q] = fits ? norm * (1 - error_) : 0;
    const double stretch = (1 + kTie) / (1 - 4 * error_);
    space.rough[q].reset(k, stretch, fits ? 6 * error_ * norm * stretch + kUnderflow : kHugeFloat);
  }
}

void Screen::search(const Tree& tree, Table queries, Index k, Index first_id,
                    std::span<Shortlist> shortlists, Workspace& space) const {
  const auto& loops = simd::loops<simd::LocalLoops>();
  const Index columns = queries.columns;
  start(queries, k, space);

  // Adjacent groups are close in space. In their own order a query would keep finding nearer sites.
  const Index groups = (std::ssize(sites_) + kGroup - 1) / kGroup;
  Index step = groups * 5 / 8 + 1;
  while (std::gcd(step, groups) != 1) ++step;
  for (Index turn = 0; turn < groups; ++turn) {
    const Index group = turn * step % groups;
    loops.screen(groups_.data() + group * (1 + columns) * kGroup, columns, space.queries.data(),
                 space.bounds.data(), queries.rows, space.scores.data(), space.masks.data());
    std::uint64_t hit = 0;
    for (Index q = 0; q < queries.rows; ++q) hit |= std::uint64_t{space.masks[q] != 0} << q;
    for (; hit != 0; hit &= hit - 1) {
      const int q = std::countr_zero(hit);
      Shortlist& rough = space.rough[q];
      for (auto near = space.masks[q]; near != 0; near &= near - 1) {
        const int lane = std::countr_zero(near);
        rough.add(space.scores[q * kGroup + lane] + space.norms[q], sites_[group * kGroup + lane]);
      }
      rough.tighten();
      const double bound = std::min<double>(rough.bound() - space.norms[q], kHugeFloat);
      space.bounds[q] = static_cast<float>(bound + std::abs(bound) * 0x1p-23);  // rounds up
    }
  }

  std::array<double, kBlock> distances;
  for (Index q = 0; q < queries.rows; ++q) {
    Index measured = -1;
    for (const Candidate& candidate : space.rough[q].in_order_added()) {
      if (const Index block = candidate.id / kBlock; block != measured) {
        loops.distances(tree.block(block), 1, queries.row(q).data(), columns, distances.data());
        measured = block;
      }
      shortlists[q].add(distances[candidate.id % kBlock], first_id + candidate.id);
    }
    shortlists[q].tighten();
  }
}

}  // namespace analogon::local
