#include "analogon/classify/partition.hpp"

namespace analogon::classify {
namespace {

std::span<const Node> matched(std::span<const Node> path) {
  return {path.begin(), std::ranges::find(path, kNoNode)};
}

}  // namespace

PartitionExperts::PartitionExperts(const Stream& stream, const Grid& grid, bool voting)
    : with_inputs_(grid.family != Family::contexts && stream.inputs() > 0),
      smoothing_(voting ? 0 : 2),
      windows_(grid.windows),
      levels_(with_inputs_ ? std::vector<Index>(grid.levels.begin(), grid.levels.end())
                           : std::vector<Index>{1}),
      index_({windows_.back(), levels_.back(), grid.growing}, stream.first_lags(true, with_inputs_),
             {true, true}, stream.schedule(), {}) {
  if (grid.family == Family::contexts) backoff_.emplace(windows_.back() + 1);
}

std::vector<Expert> PartitionExperts::experts() const {
  const std::string team = with_inputs_ ? "same cells" : "same labels";
  std::vector<Expert> all;
  for (const Index level : levels_) {
    for (const Index window : windows_) {
      std::string name = team + ", window " + std::to_string(window);
      if (with_inputs_) name += ", level " + std::to_string(level);
      all.push_back({team, name, PartitionGrid::prior(window + (windows_[0] == 0 ? 1 : 0), level)});
    }
  }
  if (backoff_) all.push_back({"same labels, all windows", "same labels, all windows"});
  return all;
}

void PartitionExperts::predict_level(Index level, const ClassCounts& counts,
                                     std::span<const Node> path, Index classes, Probabilities out) {
  const Index place = std::ranges::find(levels_, level) - levels_.begin();
  const bool wanted = place < std::ssize(levels_);
  const double* before = coarser_.data();
  Index next = 0;  // among windows_
  for (Index window = 0; window < std::ssize(path) && (wanted || window == 0); ++window) {
    const bool listed = wanted && windows_[next] == window;
    double* probabilities =
        listed ? out.take(place * std::ssize(windows_) + next++) : shorter_.data();
    const ClassCounts::Totals& totals = counts.totals(path[window]);
    const double strength = smoothing_ * totals.classes;
    const double per_row = 1 / (totals.rows + strength);
    for (Index c = 0; c < classes; ++c) probabilities[c] = strength * per_row * before[c];
    for (const auto& entry : counts.entries(path[window])) {
      probabilities[entry.label] += entry.rows * per_row;
    }
    if (window == 0 && with_inputs_) std::copy_n(probabilities, classes, coarser_.begin());
    before = probabilities;
  }
}

void PartitionExperts::predict(const Stream& stream, Probabilities out) {
  const Index classes = stream.classes();
  coarser_.resize(classes);
  shorter_.resize(classes);
  stream.frequencies(coarser_.data());
  index_.match(stream.history(), stream.present(), [&](Index level, const auto& counts, auto path) {
    predict_level(level, counts, matched(path), classes, out);
    if (backoff_) backoff_->predict(stream, counts, matched(path), out.take(size()));
  });
}

void PartitionExperts::learn(const Stream& /*stream*/, Probabilities predictions, Index label) {
  if (backoff_ && !predictions.sleeps(size()))
    backoff_->learn(index_.statistics(1), label, {predictions[size()], coarser_.size()});
}

void PartitionExperts::advance(const Stream& stream) {
  if (stream.settled() > 0) index_.follow(stream.history(), stream.settled());
}

Precedents PartitionExperts::precedents(const Stream& stream, Index expert) const {
  const auto [place, listed] = std::div(expert, std::ssize(windows_));
  const Index window = expert < size() ? windows_[listed] : backoff_->leading_depth();
  std::vector<Index> rows =
      index_.matched_rows(stream.history(), window, expert < size() ? levels_[place] : 1);
  std::ranges::reverse(rows);
  return Precedents::equal(window, rows);
}

void PartitionExperts::serialize(const Archive& archive, const Stream& stream) {
  if (backoff_) backoff_->serialize(archive);
  if (archive.loading()) advance(stream);
}

}  // namespace analogon::classify
