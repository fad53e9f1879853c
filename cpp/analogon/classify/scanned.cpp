#include "analogon/classify/scanned.hpp"

namespace analogon::classify {

ScannedExperts::ScannedExperts(const Stream& stream, Matcher matcher, Grid grid, bool voting)
    : matcher_(matcher),
      grid_(std::move(grid)),
      smoothing_(voting ? 0 : 1),
      scan_(metric_of(matcher), stream.first_lags(false, true), grid_.windows, Stream::kLabel) {
  smallest_set_first(matcher, grid_.levels);
}

std::vector<Expert> ScannedExperts::experts() const {
  std::vector<Expert> all;
  for (const Index window : grid_.windows) {
    for (const double level : grid_.levels)
      all.push_back({matcher_name(matcher_), expert_name(matcher_, window, level)});
  }
  return all;
}

void ScannedExperts::measure(const Stream& stream, Index i) {
  const auto labels = static_cast<double>(grid_.windows[i]);
  const auto inputs = static_cast<double>(scan_.context().width(grid_.windows[i]));
  double per_mismatch = 4;
  double per_input = 1;
  double offset = 0;
  if (matcher_ == Matcher::correlation) {
    // One-hot codes over M classes have r = 1 - (the share that differ) M / (M - 1).
    const double classes = std::max<Index>(stream.classes(), 2);
    per_mismatch = classes / (classes - 1) / (labels + inputs);
    per_input = inputs / (labels + inputs);
    offset = per_input - 1;
  }
  distances_.resize(mismatches_.size());
  for (std::size_t row = 0; row < distances_.size(); ++row) {
    distances_[row] = per_mismatch * mismatches_[row] + offset;
  }
  if (inputs == 0) return;
  const Values apart = scan_.distances(i);
  for (std::size_t row = 0; row < apart.size(); ++row) distances_[row] += per_input * apart[row];
}

template <class Visit>
void ScannedExperts::match(const Stream& stream, const Visit& visit) {
  const History& history = stream.history();
  const Index first = history.first();
  if (stream.inputs() > 0) {
    scales_.follow(history, stream.schedule());
    scan_.run(history, stream.present(), scales_.centres, scales_.scales, first, stream.now());
  }
  mismatches_.resize(stream.now() - first);
  const double* labels = history.from(Stream::kLabel, first);
  for (std::size_t row = 0; row < mismatches_.size(); ++row) {
    mismatches_[row] = 0 * labels[row];  // NaN rules out a row with no label
  }
  for (Index i = 0, lag = 1; i < std::ssize(grid_.windows); ++i) {
    const Index window = grid_.windows[i];
    for (; lag <= window; ++lag) {
      loops().count_mismatches(history.from(Stream::kSeen, first - lag),
                               history.at(Stream::kSeen, stream.now() - lag),
                               std::ssize(mismatches_), mismatches_.data());
    }
    measure(stream, i);
    const auto taps = static_cast<double>(window + scan_.context().width(window));
    sets_.select(matcher_, grid_.levels, distances_, {std::ssize(distances_), taps});
    visit(i);
  }
}

// A smooth weight 1 - d / limit is linear in d, so its sums also carry over from level to level.
void ScannedExperts::predict(const Stream& stream, Probabilities out) {
  const Index classes = stream.classes();
  match(stream, [&](Index window) {
    rows_.assign(classes, 0);
    sums_.assign(classes, 0);
    for (Index level = 0; level < sets_.levels(); ++level) {
      for (const Index i : sets_.added(level)) {
        const Index label = stream.label(stream.history().first() + i);
        rows_[label] += 1;
        if (grid_.smooth) sums_[label] += distances_[i];
      }
      const double fade = grid_.smooth ? 1 / sets_.limit(level) : 0;
      const auto weight = [&](Index c) { return std::max(rows_[c] - fade * sums_[c], 0.0); };
      double total = 0;
      for (Index c = 0; c < classes; ++c) total += weight(c);
      if (total == 0) continue;
      double* probabilities = out.take(window * sets_.levels() + level);
      for (Index c = 0; c < classes; ++c) {
        probabilities[c] = (weight(c) + smoothing_ * stream.frequency(c)) / (total + smoothing_);
      }
    }
  });
}

Precedents ScannedExperts::precedents(const Stream& stream, Index expert) {
  const Index levels = std::ssize(grid_.levels);
  std::vector<Index> rows;
  match(stream, [&](Index window) {
    if (window == expert / levels) rows = sets_.nearest_first(expert % levels, distances_);
  });
  for (Index& row : rows) row += stream.history().first();
  return Precedents::equal(grid_.windows[expert / levels], rows);
}

}  // namespace analogon::classify
