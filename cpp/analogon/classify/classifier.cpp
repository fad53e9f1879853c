#include "analogon/classify/classifier.hpp"

#include <cstring>

namespace analogon {
namespace {

using classify::Stream;

void check_grid(const classify::Grid& grid, Index inputs) {
  using enum classify::Family;
  constexpr Index kMostTaps = 1'000'000;
  const classify::Family family = grid.family;
  if (family > cells && family < partition) return;
  const auto ascend = [](const auto& numbers, double least, double most) {
    return !numbers.empty() && numbers.front() >= least && numbers.back() <= most &&
           std::ranges::adjacent_find(numbers, std::not_fn(std::less{})) == numbers.end();
  };
  const bool indexed = family <= partition;
  require(ascend(grid.windows, indexed ? 0 : 1, indexed ? 256 : 10'000),
          "a grid needs ascending windows, up to 256 for a partition and 10,000 for a scan");

  if (family <= cells) return;
  const double least = indexed ? 1 : family == correlation ? -1 : 1e-100;
  const double most = indexed ? 24 : family == kernel ? 1e100 : 1e9;
  require(ascend(grid.levels, least, most), "a grid needs ascending levels from ", least, " to ",
          most);
  require(grid.windows.back() * inputs <= kMostTaps, "a window of ", grid.windows.back(),
          " rows of ", inputs, " columns is too large; keep their product within ", kMostTaps);
}

Stream stream_for(const ClassifierSettings& settings, Index first_row) {
  require(settings.inputs >= 0 && settings.inputs <= Classifier::kMostInputs, "X has ",
          settings.inputs, " columns; give at most ", Classifier::kMostInputs);
  Index reach = 1;
  for (const classify::Grid& grid : settings.grids) {
    check_grid(grid, settings.inputs);
    if (grid.family > classify::Family::partition) reach = std::max(reach, grid.windows.back());
  }
  return {settings.inputs, reach, settings.max_history, first_row};
}

// A class takes a number for each expert and about a dozen for each input: 400 MB in all.
Index room_for_classes(Index experts, Index inputs) {
  return std::min(Classifier::kMostClasses, 50'000'000 / (experts + 12 * inputs));
}

}  // namespace

class Classifier::Run {
 public:
  Run(Classifier& model, Values labels, Table inputs, const Results& results)
      : model_(model),
        labels_(labels),
        inputs_(inputs),
        results_(results),
        known_(model.classes()) {}

  Index rows() const { return inputs_.rows; }

  void check(Index row) {
    model_.check_inputs(inputs_.row(row));
    model_.check_label(labels_[row], known_);
    if (labels_[row] == known_) ++known_;
    require(results_.chances.rows == 0 || known_ <= std::ssize(results_.columns),
            "the table of probabilities has too few columns");
  }

  void predict(Index row) {
    if (results_.predictions.empty()) return;
    model_.look(inputs_.row(row));
    results_.predictions[row] = model_.classes() > 0 ? model_.prediction_ : kMissing;
    if (results_.chances.rows == 0) return;
    const Values chances = model_.chances();
    const std::span<double> out = results_.chances.row(row);
    for (std::size_t c = 0; c < chances.size(); ++c) out[results_.columns[c]] = chances[c];
  }

  void update(Index row) { model_.learn(labels_[row], inputs_.row(row)); }

 private:
  Classifier& model_;
  Values labels_;
  Table inputs_;
  const Results& results_;
  Index known_;  // the classes after the rows checked
};

Classifier::Classifier(const ClassifierSettings& settings, Index first_row)
    : settings_(settings),
      stream_(stream_for(settings, first_row)),
      ensemble_(stream_, settings.grids, settings.rule),
      most_classes_(room_for_classes(ensemble_.size(), settings.inputs)) {
  if (settings.classes > 0) check_label(settings.classes - 1, settings.classes);
  while (classes() < settings.classes) add_class();
}

void Classifier::check_inputs(Values inputs) const {
  require(std::ssize(inputs) == stream_.inputs(), "x has ", inputs.size(), " columns; give ",
          stream_.inputs());
  for (const double value : inputs) {
    require(!(std::abs(value) > Stream::kLargestInput), "x holds ", value,
            "; give numbers of at most 1e100 in size, with NaN where one is missing");
  }
}

void Classifier::check_label(double label, Index known) const {
  if (std::isnan(label)) return;
  require(label < most_classes_, "there are more than ", most_classes_,
          " classes, the limit for these inputs and experts; merge the rare ones, or use a "
          "Forecaster if the labels are measurements");
  require(label >= 0 && label <= known && label == static_cast<Index>(label), "the label is ",
          label, "; give a class number from 0 to ", known);
}

void Classifier::add_class() {
  stream_.add_class();
  ensemble_.add_class(stream_);
  current_ = false;
}

void Classifier::look(Values inputs) {
  const double* shown = stream_.present_inputs().data();
  if (current_ && (inputs.empty() || std::memcmp(inputs.data(), shown, inputs.size_bytes()) == 0)) {
    return;
  }
  stream_.show(inputs);
  if (classes() > 0) prediction_ = ensemble_.predict(stream_);
  current_ = true;
}

// A new class is first given its share of the smoothing, so that every expert has a finite loss.
void Classifier::learn(double label, Values inputs) {
  Values guess;
  if (std::isnan(label) && std::ranges::all_of(inputs, [](double x) { return std::isnan(x); })) {
    stream_.show(inputs);
  } else if (std::isnan(label)) {
    look(inputs);
    guess = chances();
  } else {
    if (label == classes()) add_class();
    look(inputs);
    ensemble_.learn(stream_, static_cast<Index>(label));
  }
  current_ = false;
  stream_.append(label, guess);
  if (timeline_.has_plan()) {
    timeline_.commit(kept());
    if (timeline_.end() == rows() && timeline_.calendar().dates()) stream_.follow(timeline_);
  }
  ensemble_.advance(stream_);
  stream_.forget();
}

Index Classifier::predict(Values inputs) {
  check_inputs(inputs);
  look(inputs);
  return prediction_;
}

Values Classifier::chances() const {
  if (classes() == 0 || !current_) return {};
  return {ensemble_.chances(), static_cast<std::size_t>(classes())};
}

classify::Explanation Classifier::explain(Values inputs) {
  return predict(inputs) == kNoClass ? classify::Explanation{} : ensemble_.explain(stream_);
}

void Classifier::skip(Index absent) {
  const std::vector<double> nothing(stream_.inputs(), kMissing);
  for (Index row = 0; row < absent; ++row) learn(kMissing, nothing);
}

void Classifier::update(double label, Values inputs, Index absent) {
  if (absent > 0) {
    check_inputs(inputs);
    check_label(label, classes());
    skip(absent);
  }
  run({&label, 1}, {inputs.data(), 1, std::ssize(inputs)}, {});
}

void Classifier::run(Values labels, Table inputs, const Results& results, const Watcher& watcher) {
  require(std::ssize(labels) == inputs.rows, "y has ", labels.size(), " rows and X has ",
          inputs.rows, "; give the same number");
  Run run(*this, labels, inputs, results);
  drive(run, watcher);
}

void Classifier::relearn() {
  Classifier fresh(settings_, history().first());
  fresh.timeline_ = timeline_.rewound();
  // The rows that brought a class may have been dropped.
  while (fresh.rows() > 0 && fresh.classes() < classes()) fresh.add_class();
  std::vector<double> values(history().columns());
  for (Index row = fresh.rows(); row < rows(); ++row) {
    history().copy_row(row, values);
    fresh.update(values[Stream::kLabel], Values(values).subspan(Stream::input(0)));
  }
  fresh.timeline_ = std::move(timeline_);
  *this = std::move(fresh);
}

void Classifier::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  Index known = classes();
  record.value("classes", known, classes(), most_classes_);
  while (classes() < known) add_class();
  stream_.serialize(record.scope("history"));
  timeline_.serialize(archive.scope("time"), kept());
  const Archive cache = archive.scope("cache");
  if (!cache.vacant()) {
    stream_.serialize_calendar(cache.scope("almanac"));
    return ensemble_.serialize(cache, stream_);
  }
  relearn();
  record.check(classes() == known, "classes");
}

}  // namespace analogon
