#include "analogon/local/averager.hpp"

#include <algorithm>
#include <cmath>

namespace analogon::local {
namespace {

using Loops = simd::LocalLoops;

// Measuring a site in a tree costs about this many times as much as screening it, for a query
// that shares the screen's pass over memory with many others, and for one alone.
constexpr double kBatchScreenGain = 14;
constexpr double kSingleScreenGain = 2;

constexpr Index kPartShift = 32;  // a candidate's id is its part's number, then its site

// One thread's workspace.
class alignas(64) Averager {
 public:
  Averager(std::span<const Searchable* const> parts, Method method, Values sizes, Index labels,
           Index rows)
      : parts_(parts),
        method_(method),
        sizes_(sizes),
        labels_(labels),
        negligible_(std::log(rows) + 36) {}

  // `held_out` is null, or has an entry for each point. The first point is query number `first`.
  void run(Table points, const HeldOut* held_out, Index first, const Sink& sink) {
    held_out_ = held_out;
    if (is_kernel(method_)) {
      run_kernel(points, first, sink);
      return;
    }
    const auto k = [&](double size) {
      return method_ == Method::neighbors ? static_cast<Index>(size) : 1;
    };
    search(points, k(sizes_.back()));
    tallies_.resize(1, Tally(labels_));
    for (Index q = 0; q < points.rows; ++q) {
      collect(shortlists_[q], q);
      for (Index s = 0; s < std::ssize(sizes_); ++s) {
        tallies_[0].clear();
        tallies_[0].add_nearest(nearest_, k(sizes_[s]));
        sink(first + q, s, tallies_[0]);
      }
    }
  }

 private:
  static constexpr Index kBlocksAtOnce = 64;

  void run_kernel(Table points, Index first, const Sink& sink) {
    const Index count = std::ssize(sizes_);
    while (std::ssize(tallies_) < points.rows * count) tallies_.emplace_back(labels_);
    weightings_.resize(points.rows * count);
    if (method_ == Method::gaussian) search(points, 1);
    for (Index q = 0; q < points.rows; ++q) {
      if (method_ == Method::gaussian) collect(shortlists_[q], q);
      for (Index s = 0; s < count; ++s) {
        tallies_[q * count + s].clear();
        weightings_[q * count + s] = weighting(sizes_[s]);
      }
    }
    for (const Searchable* part : parts_) weigh(*part, points);

    // Rows equal to one held out have the weight 1. Queries that still have none need a search.
    const auto own_tallies = [&](Index q) { return std::span(tallies_).subspan(q * count, count); };
    std::vector<Index> lonely;
    std::vector<double> lonely_points;
    for (Index q = 0; q < points.rows; ++q) {
      if (held_out_ != nullptr && by_series(*parts_[0], q)) {  // it took in the row held out
        const Neighbor own{0, 1, held_out_[q].target};
        tallies_[q].add({&own, 1}, -std::exp(-weightings_[q].shift * weightings_[q].rate));
      } else if (held_out_ != nullptr) {
        const Neighbor twins = neighbor({0, held_out_site(q)}, q);
        for (Tally& tally : own_tallies(q)) tally.add({&twins, 1}, twins.count > 0 ? 1 : 0);
      }
      if (!own_tallies(q).front().empty()) continue;
      lonely.push_back(q);
      lonely_points.insert(lonely_points.end(), points.row(q).begin(), points.row(q).end());
    }
    if (!lonely.empty()) search({lonely_points.data(), std::ssize(lonely), points.columns}, 1);
    for (Index i = 0; i < std::ssize(lonely); ++i) {
      collect(shortlists_[i], lonely[i]);
      for (Tally& tally : own_tallies(lonely[i])) {
        if (tally.empty()) tally.add_nearest(nearest_, 1);
      }
    }
    for (Index i = 0; i < points.rows * count; ++i) sink(first + i / count, i % count, tallies_[i]);
  }

  void search(Table points, Index k) {
    if (held_out_ != nullptr) ++k;  // the row finds itself
    if (std::ssize(shortlists_) < points.rows) shortlists_.resize(points.rows);
    for (Index q = 0; q < points.rows; ++q) shortlists_[q].reset(k);
    const double gain = std::min(kSingleScreenGain * points.rows, kBatchScreenGain);
    for (Index p = 0; p < std::ssize(parts_); ++p) {
      const Searchable& part = *parts_[p];
      if (part.screen && part.share_measured * gain > 1) {
        part.screen->search(part.tree, points, k, p << kPartShift, shortlists_, screen_space_);
        continue;
      }
      for (Index q = 0; q < points.rows; ++q) {
        part.tree.search(points.row(q).data(), p << kPartShift, shortlists_[q], stack_);
      }
    }
  }

  Index held_out_site(Index q) const {
    return held_out_ == nullptr ? -1 : parts_[0]->tree.site_of(held_out_[q].row);
  }

  // The site without the row that query q holds out. Its count may be 0.
  Neighbor neighbor(Candidate candidate, Index q) const {
    const Tree& tree = parts_[candidate.id >> kPartShift]->tree;
    const Index site = candidate.id & ((Index{1} << kPartShift) - 1);
    Neighbor found{candidate.distance, tree.counts()[site], tree.values()[site]};
    if (candidate.distance == 0 && candidate.id == held_out_site(q)) {
      found.count -= 1;
      if (labels_ == 0) found.value -= held_out_[q].target;
    }
    return found;
  }

  void collect(Shortlist& shortlist, Index q) {
    const auto candidates = shortlist.nearest_first();
    nearest_.resize(candidates.size());
    std::ranges::transform(candidates, nearest_.begin(), [&](auto c) { return neighbor(c, q); });
    if (held_out_ == nullptr) return;
    std::erase_if(nearest_, [](const Neighbor& site) { return site.count == 0; });
  }

  Loops::Weighting weighting(double bandwidth) const {
    const double h2 = square(bandwidth);
    if (method_ == Method::box) return {Loops::Shape::flat, 0, 0, h2 * (1 + kTie)};
    if (method_ == Method::epanechnikov) return {Loops::Shape::linear, 0, -1 / h2, h2 * (1 - kTie)};
    // Relative to the nearest row's, the weights cannot all underflow. Those cut off add up to less
    // than e^-36 of it. Where rounding a distance would decide the weights, ties decide instead.
    const double nearest = nearest_.front().distance;
    if (nearest * kTie > h2) return {Loops::Shape::flat, 0, 0, nearest * (1 + kTie)};
    return {Loops::Shape::exponential, nearest, -0.5 / h2, nearest + 2 * h2 * negligible_};
  }

  bool by_series(const Searchable& part, Index q) const {
    return part.series && LineSeries::serves(weightings_[q]);
  }

  void weigh(const Searchable& part, Table points) {
    const Tree& tree = part.tree;
    const Index step = std::clamp<Index>(8192 / points.columns, 4, kBlocksAtOnce);
    if (!part.prunes()) {  // each stretch of sites serves all queries while it is in the cache
      const Index blocks = tree.sites() / kBlock;
      for (Index done = 0; done < blocks; done += step) {
        for (Index q = 0; q < points.rows; ++q) {
          weigh_run(tree, {done, std::min(step, blocks - done)}, points, q);
        }
      }
      return;
    }
    for (Index q = 0; q < points.rows; ++q) {
      if (by_series(part, q)) {
        part.series->add(points.row(q)[0], weightings_[q], tallies_[q]);
        continue;
      }
      const double limit = weightings_[(q + 1) * sizes_.size() - 1].limit;
      tree.cover(points.row(q).data(), limit, runs_, stack_);
      for (const auto [first, blocks] : runs_) {
        for (Index done = 0; done < blocks; done += step) {
          weigh_run(tree, {first + done, std::min(step, blocks - done)}, points, q);
        }
      }
    }
  }

  void weigh_run(const Tree& tree, Tree::Branch run, Table points, Index q) {
    const Index first = run.first * kBlock, count = run.blocks * kBlock;
    alignas(64) std::array<double, kBlocksAtOnce * kBlock> distances, weights;
    loops_.distances(tree.block(run.first), run.blocks, points.row(q).data(), points.columns,
                     distances.data());
    const Index hidden = held_out_site(q) - first;
    if (hidden >= 0 && hidden < count) distances[hidden] = kMissing;
    const double* values = tree.values() + first;
    for (Index at = q * std::ssize(sizes_); at < (q + 1) * std::ssize(sizes_); ++at) {
      Tally& tally = tallies_[at];
      const auto totals = loops_.weigh(distances.data(), tree.counts() + first, values, run.blocks,
                                       weightings_[at], weights.data());
      if (labels_ == 0 || totals.weight == 0) {
        tally.add_sum(totals.weight, totals.value);
      } else if (labels_ <= 12) {  // a vector pass for each label beats one scalar pass
        for (Index label = 0; label < labels_; ++label) {
          tally.add_vote(loops_.label_weight(weights.data(), values, run.blocks, label), label);
        }
      } else {
        tally.add_votes(weights.data(), values, count, totals.weight);
      }
    }
  }

  const Loops& loops_ = simd::loops<Loops>();
  std::span<const Searchable* const> parts_;
  Method method_;
  Values sizes_;
  Index labels_;
  double negligible_;  // a Gaussian weight below e to minus this
  const HeldOut* held_out_ = nullptr;
  std::vector<Tally> tallies_;  // for a kernel, one for each query and size
  std::vector<Loops::Weighting> weightings_;
  std::vector<Shortlist> shortlists_;
  std::vector<Neighbor> nearest_;
  std::vector<Tree::Branch> runs_;
  Tree::Stack stack_;
  Screen::Workspace screen_space_;
};

double trial_share(const Tree& tree) {
  constexpr Index kTrials = 8;
  std::vector<double> query(tree.columns());
  Shortlist shortlist;
  Tree::Stack stack;
  double measured = 0;
  for (Index trial = 0; trial < kTrials; ++trial) {
    const Index site = tree.site_of(trial * tree.rows() / kTrials);
    for (Index j = 0; j < tree.columns(); ++j) query[j] = tree.coordinate(site, j);
    shortlist.reset(10);
    measured += tree.search(query.data(), 0, shortlist, stack);
  }
  return measured / (kTrials * tree.sites());
}

}  // namespace

Searchable::Searchable(const Settings& settings, Table rows, Values targets, Job& job)
    : tree(Points(settings, rows, job).table(), targets, settings.labelled, job) {
  if (has_series(settings.method, rows.columns)) {
    series = LineSeries::of(tree, settings.size, settings.labelled, job);
  }
  if (rows.columns < 6 || tree.sites() < 512) return;
  share_measured = trial_share(tree);
  if (share_measured * kBatchScreenGain > 1) screen.emplace(tree, job);
}

void average(std::span<const Searchable* const> parts, Method method, Values sizes, Index labels,
             Table points, std::span<const HeldOut> held_out, const Sink& sink, Job& job) {
  Index rows = 0;
  for (const Searchable* part : parts) rows += part->tree.rows();

  // A piece ends within a fraction of a second even if each query reads every row, and its
  // shortlists and tallies take a few megabytes.
  const double count = std::ssize(sizes);
  const double work = rows * (is_kernel(method) ? points.columns + 16 * count : points.columns);
  const double held = method == Method::neighbors ? sizes.back() : count * (1 + labels) / 8;
  const auto piece = static_cast<Index>(std::min({64.0, 1e9 / work, 32768 / held}));

  std::vector<std::optional<Averager>> averagers(std::min<Index>(job.threads(), points.rows));
  job.split(points.rows, piece, [&](Index begin, Index end, int worker) {
    std::optional<Averager>& averager = averagers[worker];
    if (!averager) averager.emplace(parts, method, sizes, labels, rows);
    averager->run({points.row(begin).data(), end - begin, points.columns},
                  held_out.empty() ? nullptr : &held_out[begin], begin, sink);
    if (held_out.empty()) job.advance(end - begin);
  });
}

}  // namespace analogon::local
