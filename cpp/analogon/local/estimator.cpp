#include "analogon/local/estimator.hpp"

#include <algorithm>
#include <cmath>

#include "analogon/local/tuning.hpp"
#include "analogon/support/errors.hpp"

namespace analogon::local {

Estimator::Estimator(Settings settings, Index columns)
    : settings_(std::move(settings)), columns_(columns) {
  require(columns >= 1 && columns <= kMostColumns, About{"X"}, "has ", columns,
          " columns; give 1 to ", kMostColumns);
  const double size = settings_.size;
  const bool whole = size == std::floor(size) && size <= kMostRows;
  require(
      size >= 1 / kLargest && size <= kLargest && (whole || settings_.method != Method::neighbors),
      "the number of neighbours or the bandwidth is out of range: ", size);
  const Values centre = settings_.centre, scale = settings_.scale;
  require(centre.size() == scale.size() && (scale.empty() || std::ssize(scale) == columns) &&
              std::ranges::all_of(centre, [](double c) { return std::abs(c) <= 2 * kLargest; }) &&
              std::ranges::all_of(scale, [](double s) { return s >= 0 && s < kInfinity; }),
          "the scaling needs a finite centre and scale for each of ", columns, " columns");
  const auto usable = [](AsinhTransform transform) {
    return std::abs(transform.origin) <= kLargest &&
           (transform.knee == 0 ||
            (transform.knee >= kLeastKnee && transform.knee <= 2 * kLargest));
  };
  require(settings_.transforms.size() == scale.size() &&
              std::ranges::all_of(settings_.transforms, usable),
          "the scaling needs a finite origin and knee for each of ", columns, " columns");
}

std::vector<const Estimator::Rows*> Estimator::parts() const {
  std::vector<const Rows*> rows;
  rows.reserve(parts_.size());
  for (const auto& part : parts_) rows.push_back(&part->rows);
  return rows;
}

void Estimator::check(Table features) const {
  require(features.columns == columns_, About{"X"}, "has ", features.columns, " columns; give ",
          columns_);
  const Index bad = first_unusable({features.data, features.data + features.rows * columns_});
  if (bad < 0) return;
  reject(About{"X", bad / columns_, bad % columns_}, "is ", features.data[bad],
         "; give finite numbers up to ", kLargest);
}

// Also checks the rows.
Index Estimator::labels_after(Table features, Values targets) const {
  require(features.rows > 0 && features.rows == std::ssize(targets), About{"X"}, "has ",
          features.rows, " rows and y has ", targets.size(),
          "; give the same number, and at least one");
  require(rows_ + features.rows <= kMostRows, "an estimator holds at most ", kMostRows,
          " rows; fit it on a sample");
  check(features);
  const Index bad = first_unusable(targets);
  require(bad < 0, About{"y", bad}, "is not a finite number up to ", kLargest);
  if (!settings_.labelled) return 0;
  Index labels = labels_;
  for (const double label : targets) {
    require(label >= 0 && label < kMostRows && label == std::floor(label), About{"y"},
            "has the label ", label, "; number the labels from 0");
    labels = std::max(labels, static_cast<Index>(label) + 1);
  }
  return labels;
}

Estimator::Rows Estimator::joined(std::size_t first_part, Table features, Values targets) const {
  const auto parts = std::span(parts_).subspan(first_part);
  Index count = features.rows;
  for (const auto& part : parts) count += std::ssize(part->rows.targets);
  Rows all;
  all.features.reserve(count * columns_);
  all.targets.reserve(count);
  const auto add = [&](Table x, Values y) {
    all.features.insert(all.features.end(), x.data, x.data + x.rows * columns_);
    all.targets.insert(all.targets.end(), y.begin(), y.end());
  };
  for (const auto& part : parts) add(table(part->rows), part->rows.targets);
  add(features, targets);
  return all;
}

Table Estimator::table(const Rows& rows) const {
  return {rows.features.data(), std::ssize(rows.targets), columns_};
}

void Estimator::append(Rows rows, Job& job) {
  Searchable searchable(settings_, table(rows), rows.targets, job);
  parts_.push_back(std::make_shared<Part>(Part{std::move(rows), std::move(searchable)}));
}

Estimator Estimator::extended(Table features, Values targets, Job& job) const {
  Estimator next = *this;
  next.labels_ = labels_after(features, targets);
  next.rows_ += features.rows;
  for (Index count = features.rows; !next.parts_.empty(); next.parts_.pop_back()) {
    const Index last = next.parts_.back()->searchable.tree.rows();
    if (last > 4 * count) break;
    count += last;
  }
  next.append(joined(next.parts_.size(), features, targets), job);
  return next;
}

Estimator Estimator::tuned(Table features, Values targets, Job& job) const {
  const Index labels = labels_after(features, targets);
  Rows all = joined(0, features, targets);
  Estimator next(tune(settings_.method, table(all), all.targets, labels, job), columns_);
  next.labels_ = labels;
  next.rows_ = rows_ + features.rows;
  next.append(std::move(all), job);
  return next;
}

void Estimator::predict(Table queries, const Sink& sink, Job& job) const {
  require(rows_ > 0, "the estimator has no rows yet");
  check(queries);
  std::vector<const Searchable*> parts;
  parts.reserve(parts_.size());
  for (const auto& part : parts_) parts.push_back(&part->searchable);
  average(parts, settings_.method, {&settings_.size, 1}, labels_,
          Points(settings_, queries, job).table(), {}, sink, job);
}

void Estimator::means(Table queries, double* out, Job& job) const {
  require(!settings_.labelled, "labels have no mean");
  predict(queries, [&](Index query, Index, const Tally& tally) { out[query] = tally.mean(); }, job);
}

void Estimator::shares(Table queries, std::span<const Index> classes, double* out, Job& job) const {
  const Index width = std::ssize(classes);
  require(settings_.labelled && width >= labels_ &&
              std::ranges::all_of(classes, [&](Index c) { return c >= 0 && c < width; }),
          "each of ", labels_, " labels needs a class below ", width);
  const auto write = [&](Index query, Index, const Tally& tally) {
    double* row = out + query * width;
    std::fill_n(row, width, 0.0);
    tally.each_share([&](Index label, double share) { row[classes[label]] = share; });
  };
  predict(queries, write, job);
}

void Estimator::winners(Table queries, std::span<const Index> classes, Index* out, Job& job) const {
  require(settings_.labelled && std::ssize(classes) >= labels_, "each of ", labels_,
          " labels needs a class");
  const auto write = [&](Index query, Index, const Tally& tally) {
    double most = 0;
    tally.each_share([&](Index label, double share) {
      if (share > most || (share == most && classes[label] < out[query])) {
        most = share;
        out[query] = classes[label];
      }
    });
  };
  predict(queries, write, job);
}

}  // namespace analogon::local
