#include "analogon/classify/neighbors.hpp"

#include <numeric>

#include "analogon/support/saved.hpp"

namespace analogon::classify {
namespace {

constexpr Index kKernels = 3;  // each four times as sharp as the one before
constexpr std::array<const char*, kKernels> kKernelNames{"wide", "middling", "sharp"};
constexpr Index kNeighbors = 32;
constexpr double kLeastRelevance = 1e-3;
constexpr double kFirstRelevance = 0.01;  // of a change or a label; that of a level is 1

std::vector<Index> present_values(Index dimensions) {
  std::vector<Index> lags(1 + dimensions, 0);
  lags[0] = Context::kUnused;
  return lags;
}

// A scan reads about the same amount of memory, however many the inputs.
Index span_for(const Stream& stream) {
  const Index span = std::clamp<Index>(32768 / stream.inputs(), 64, 512);
  return stream.max_history() > 0 ? std::min(span, stream.max_history() / 2) : span;
}

Index oldest_point(Index rows, Index span) { return std::max<Index>((rows / span - 1) * span, 0); }

InputRows settled_rows(const Stream& stream) {
  return {stream.history(), stream.schedule(), Stream::kLabel, stream.settled()};
}

}  // namespace

NeighborExperts::NeighborExperts(const Stream& stream)
    : span_(span_for(stream)),
      relevance_(2 * stream.inputs() + Features::kTracked, kFirstRelevance),
      points_(1 + dimensions(), 0),
      index_(stream.inputs()),
      means_(stream.inputs()),
      scan_(Metric::squared_distance, present_values(dimensions()), {0}, 0),
      point_(points_.columns()),
      scales_(points_.columns()) {
  std::fill_n(relevance_.begin(), stream.inputs(), 1);
  // A stream that starts late has no points for the rows before.
  const std::vector<double> absent(points_.columns(), kMissing);
  points_.start_at(oldest_point(stream.now(), span_));
  while (points_.end() < stream.now()) points_.append(absent);
}

std::vector<Expert> NeighborExperts::experts() {
  std::vector<Expert> all;
  for (const std::string team : {"near recent rows", "near rows"}) {
    for (const char* kernel : kKernelNames) all.push_back({team, team + ", " + kernel});
  }
  all.push_back({"class means", "class means"});
  return all;
}

void NeighborExperts::read_point(const Stream& stream) {
  const Features& features = stream.features();
  const Index inputs = stream.inputs();
  std::copy_n(features.row() + 1, inputs, point_.begin() + 1);
  for (Index j = 0; j < inputs + Features::kTracked; ++j) {
    point_[1 + inputs + j] = features.row()[features.latest(j)];
  }
}

template <class RowOf>
void NeighborExperts::select(Values distances, const RowOf& row_of, Found& found) {
  nearest_.select(distances, {&kNeighbors, 1});
  found.rows.resize(nearest_.size());
  found.distances.resize(nearest_.size());
  if (found.rows.empty()) return;
  for (Index i = 0; i < nearest_.size(); ++i) {
    found.rows[i] = row_of(nearest_.position(i));
    found.distances[i] = nearest_.distance(i);
  }
  found.mean =
      std::accumulate(found.distances.begin(), found.distances.end(), 0.0) / nearest_.size() +
      1e-12;
  const double least = std::ranges::min(found.distances);
  for (double& distance : found.distances) distance = (distance - least) / found.mean;
}

// Each kernel backs off to the wider one, and the widest to the classes' frequencies.
void NeighborExperts::vote(const Stream& stream, Found& found, Probabilities out, Index first) {
  constexpr double kStrength = 0.6;  // where the nearest row counts as 1
  const Index count = std::ssize(found.rows);
  if (count == 0) return;
  found.weights.resize(kKernels * count);
  for (Index kernel = 0; kernel < kKernels; ++kernel) {
    double* weights = &found.weights[kernel * count];
    double total = kStrength;
    for (Index i = 0; i < count; ++i) {
      total += weights[i] =
          kernel == 0 ? std::exp(-found.distances[i]) : square(square(weights[i - count]));
    }
    const double unit = 1 / total;
    double* probabilities = out.take(first + kernel);
    if (kernel == 0) stream.frequencies(probabilities);
    const double* wider = kernel == 0 ? probabilities : out[first + kernel - 1];
    for (Index c = 0; c < stream.classes(); ++c) probabilities[c] = kStrength * unit * wider[c];
    for (Index i = 0; i < count; ++i)
      probabilities[stream.label(found.rows[i])] += unit * weights[i];
  }
}

void NeighborExperts::predict(const Stream& stream, Probabilities out) {
  if (stream.inputs_missing()) return;
  read_point(stream);
  for (Index j = 0; j < dimensions(); ++j) scales_[1 + j] = std::sqrt(relevance_[j]);
  const Index begin = std::max<Index>(stream.labelled_end() - span_, 0);
  scan_.run(points_, {stream.now(), {point_.data(), 1, points_.columns()}}, scales_, scales_, begin,
            stream.labelled_end());
  select(scan_.distances(0), [&](Index i) { return begin + i; }, recent_);
  vote(stream, recent_, out, 0);
  select(index_.search(stream.present_inputs()), [&](Index i) { return index_.row(i); }, overall_);
  vote(stream, overall_, out, kKernels);
  means_.predict(&point_[1], out.take(2 * kKernels));
}

void NeighborExperts::learn(const Stream& stream, Probabilities /*predictions*/, Index label) {
  if (stream.inputs_missing()) return;
  means_.learn(label);
  learn_relevance(stream, label);
}

// With u_i = d_i / mean d, the slope of ln P(label) in u_i is -sharpness (r_i - w_i): w are the
// neighbours' shares of the vote and r their shares of the label's part of it.
void NeighborExperts::learn_relevance(const Stream& stream, Index label) {
  const Index count = std::ssize(recent_.rows);
  if (count < 2) return;
  const double* weights = &recent_.weights[count];
  double total = 0;
  double agreeing = 0;
  for (Index i = 0; i < count; ++i) {
    total += weights[i];
    if (stream.label(recent_.rows[i]) == label) agreeing += weights[i];
  }
  if (agreeing == 0 || agreeing == total) return;
  const double smoothing = 0.05 * total;
  pulls_.resize(count);
  double through_mean = 0;
  for (Index i = 0; i < count; ++i) {
    const double agrees = stream.label(recent_.rows[i]) == label ? 1 : 0;
    pulls_[i] = weights[i] * (agreeing / total - agrees) / (agreeing + smoothing);
    through_mean += pulls_[i] * recent_.distances[i] / count;
  }

  // The more dimensions share a distance, the smaller the slope in each.
  const double rate = (0.3 + 400.0 / (300 + ++updates_)) * std::sqrt(stream.inputs());
  for (Index j = 0; j < dimensions(); ++j) {
    double slope = 0;
    for (Index i = 0; i < count; ++i) {
      slope += (pulls_[i] - through_mean) *
               square(*points_.from(1 + j, recent_.rows[i]) - point_[1 + j]);
    }
    relevance_[j] *= nearly_exp(std::clamp(rate * slope * relevance_[j] / recent_.mean, -0.3, 0.3));
  }
  const double most = std::ranges::max(relevance_);
  for (double& relevance : relevance_) relevance = std::max(relevance / most, kLeastRelevance);
}

void NeighborExperts::follow(const Stream& stream) {
  points_.forget_before(oldest_point(stream.settled(), span_));
  index_.follow(settled_rows(stream), Values(relevance_).first(stream.inputs()));
}

// The stream's features are still those of the row that has joined it.
void NeighborExperts::advance(const Stream& stream) {
  if (stream.inputs_missing()) {
    std::ranges::fill(point_, kMissing);
  } else {
    read_point(stream);
    point_[0] = stream.labelled(stream.now() - 1) ? 0 : kMissing;
  }
  points_.append(point_);
  follow(stream);
}

void NeighborExperts::catch_up(const Stream& stream, Index row) {
  if (stream.labelled(row) && !std::isnan(points_.at(1, row))) points_.set(0, row, 0);
  follow(stream);
}

Precedents NeighborExperts::precedents(const Stream& /*stream*/, Index expert) const {
  if (expert == 2 * kKernels) return {};
  const Found& found = expert < kKernels ? recent_ : overall_;
  std::vector<Index> order(found.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](Index i) { return std::pair(found.distances[i], found.rows[i]); });
  for (Index& i : order) i = found.rows[i];
  return Precedents::equal(0, order);
}

void NeighborExperts::serialize(const Archive& archive, const Stream& stream) {
  finite_numbers(archive, "relevance", relevance_, kLeastRelevance, 1);
  archive.value("lessons", updates_, 0, kMostSteps);
  means_.serialize(archive.scope("means"));
  points_.serialize(archive.scope("points"));
  index_.serialize(archive.scope("index"), settled_rows(stream));
  if (!archive.loading()) return;
  const Index first = oldest_point(stream.settled(), span_);
  archive.check(points_.first() == first && points_.end() == stream.now(), "points.end");
  for (Index row = std::max(first, stream.settled() - span_); row < stream.now(); ++row) {
    const double mark = points_.at(0, row);
    if (std::isnan(mark) && std::isnan(points_.at(1, row))) continue;
    archive.check(std::isnan(mark) || (stream.labelled(row) && mark == 0), "points");
    for (Index j = 1; j <= dimensions(); ++j)
      archive.check(std::abs(points_.at(j, row)) < 100, "points");
  }
}

}  // namespace analogon::classify
