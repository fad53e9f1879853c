#include "analogon/classify/classifier.hpp"

#include <cstring>

namespace analogon {
namespace {

using classify::Stream;

void check_grid(const classify::Grid& grid, Index inputs) {
  using enum classify::Family;
  constexpr Index kMostTaps = 1'000'000;
  const classify::Family family = grid.family;
  if (family == cycles || family == logistic || family == neighbors) return;
  const auto ascend = [](const auto& numbers, double least, double most) {
    return !numbers.empty() && numbers.front() >= least && numbers.back() <= most &&
           std::ranges::adjacent_find(numbers, std::not_fn(std::less{})) == numbers.end();
  };
  const bool indexed = !grid.scans();
  require(ascend(grid.windows, indexed ? 0 : 1, indexed ? 256 : 10'000),
          "a grid needs ascending windows, up to 256 for a partition and 10,000 for a scan");

  if (family == contexts || family == cells) return;
  const double least = indexed ? 1 : family == correlation ? -1 : 1e-100;
  const double most = indexed ? 24 : family == kernel ? 1e100 : 1e9;
  require(ascend(grid.levels, least, most), "a grid needs ascending levels from ", least, " to ",
          most);
  require(grid.windows.back() * inputs <= kMostTaps, "a window of ", grid.windows.back(),
          " rows of ", inputs, " columns is too large; keep their product within ", kMostTaps);
}

Stream stream_for(const ClassifierSettings& settings, Index first_row) {
  require(settings.inputs >= 0 && settings.inputs <= Classifier::kMostInputs, About{"X"}, "has ",
          settings.inputs, " columns; give at most ", Classifier::kMostInputs);
  Index reach = 1;
  for (const classify::Grid& grid : settings.grids) {
    check_grid(grid, settings.inputs);
    if (grid.scans()) reach = std::max(reach, grid.windows.back());
  }
  return {settings.inputs, reach, settings.max_history, first_row, settings.sparse};
}

// A class takes a number for each expert and about a dozen for each input: 400 MB in all.
Index room_for_classes(Index experts, Index inputs) {
  return std::min(Classifier::kMostClasses, 50'000'000 / (experts + 12 * inputs));
}

}  // namespace

class Classifier::Run {
 public:
  Run(Classifier& model, const Batch& batch, const Results& results)
      : model_(model), batch_(batch), results_(results), known_(model.classes_given()) {}

  Index rows() const { return batch_.inputs.rows; }

  void check(Index row) {
    model_.check_inputs(batch_.inputs.row(row), bag(row));
    model_.check_label(batch_.labels[row], known_);
    if (batch_.labels[row] == known_) ++known_;
    require(results_.probabilities.rows == 0 || known_ <= std::ssize(results_.columns),
            "the table of probabilities has too few columns");
  }

  void predict(Index row) {
    if (results_.predictions.empty()) return;
    model_.look(batch_.inputs.row(row), bag(row));
    results_.predictions[row] = model_.classes() > 0 ? model_.prediction_ : kMissing;
    if (results_.probabilities.rows == 0) return;
    const Values probabilities = model_.probabilities();
    const std::span<double> out = results_.probabilities.row(row);
    for (std::size_t c = 0; c < probabilities.size(); ++c)
      out[results_.columns[c]] = probabilities[c];
  }

  void update(Index row) {
    const double label = batch_.labels[row];
    if (batch_.delay > 0) model_.hold(model_.rows(), label, batch_.delay);
    model_.learn(batch_.delay > 0 ? kMissing : label, batch_.inputs.row(row), bag(row));
  }

 private:
  Bag bag(Index row) const { return batch_.bags.empty() ? Bag{} : batch_.bags[row]; }

  Classifier& model_;
  const Batch& batch_;
  const Results& results_;
  Index known_;  // the classes after the rows checked
};

Classifier::Classifier(const ClassifierSettings& settings, Index first_row)
    : settings_(settings),
      stream_(stream_for(settings, first_row)),
      ensemble_(stream_, settings.grids, settings.rule),
      most_classes_(room_for_classes(ensemble_.size(), settings.inputs)) {
  if (settings.classes > 0) check_label(settings.classes - 1, settings.classes);
  know_classes(settings.classes);
}

void Classifier::check_inputs(Values inputs, Bag bag) const {
  require(settings_.sparse || bag.empty(), "this model takes no sparse inputs");
  require(std::ssize(inputs) == stream_.inputs(), About{"x"}, "has ", inputs.size(),
          " columns; give ", stream_.inputs());
  for (const double value : inputs) {
    require(!(std::abs(value) > Stream::kLargestInput), About{"x"}, "holds ", value,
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

void Classifier::check_delay(Index delay) const {
  require(delay >= 0 && delay <= stream_.longest_wait(), About{"delay"}, "is ", delay,
          "; give at most ", stream_.longest_wait(), " rows",
          settings_.max_history > 0 ? ", which is half of max_history" : "");
}

void Classifier::know_classes(Index count) {
  while (classes() < count) {
    stream_.add_class();
    ensemble_.add_class(stream_);
    current_ = false;
  }
}

void Classifier::look(Values inputs, Bag bag) {
  const double* shown = stream_.present_inputs().data();
  if (current_ && (inputs.empty() || std::memcmp(inputs.data(), shown, inputs.size_bytes()) == 0) &&
      std::ranges::equal(bag, stream_.present_bag())) {
    return;
  }
  stream_.show(inputs, bag);
  if (classes() > 0) prediction_ = ensemble_.predict(stream_);
  current_ = true;
}

// A new class is first given its share of the smoothing, so that every expert has a finite loss.
void Classifier::learn(double label, Values inputs, Bag bag) {
  Values guess;
  if (!std::isnan(label)) {
    know_classes(static_cast<Index>(label) + 1);
    look(inputs, bag);
    ensemble_.learn(stream_, static_cast<Index>(label));
  } else {
    look(inputs, bag);
    if (!inputs.empty() && !stream_.inputs_missing()) guess = probabilities();
    if (issued_.has_room()) issued_.add(rows(), ensemble_.issued(stream_));
  }
  current_ = false;
  stream_.append(label, guess);
  if (timeline_.has_plan()) {
    timeline_.commit(kept());
    if (timeline_.end() == rows() && timeline_.calendar().dates()) stream_.follow(timeline_);
  }
  ensemble_.advance(stream_);
  release();
}

void Classifier::hold(Index row, double label, Index delay) {
  if (std::isnan(label)) return;
  arrivals_.hold({row, static_cast<Index>(label), std::max(row + 1 + delay, rows())});
  classes_held_ = std::max(classes_held_, static_cast<Index>(label) + 1);
}

// Without a record of what was issued, the experts still learn, but the weights do not.
void Classifier::learn_late(Index row, Index label) {
  know_classes(label + 1);
  if (row < history().first()) return;
  const std::optional<classify::Issued> issued = issued_.take(row);
  current_ = false;
  stream_.revisit(row, issued ? Values(issued->features) : Values{});
  ensemble_.learn_late(stream_, label, issued ? &*issued : nullptr);
  if (stream_.enter(row, label)) arrivals_.entered(row);
  ensemble_.catch_up(stream_, row);
}

void Classifier::release() {
  while (const auto arrival = arrivals_.release(rows())) learn_late(arrival->row, arrival->label);
  stream_.forget();
  arrivals_.forget_before(history().first());
  issued_.forget_before(stream_.oldest_awaited());
}

double Classifier::label(Index row) const {
  return stream_.labelled(row) ? static_cast<double>(stream_.label(row)) : arrivals_.label(row);
}

void Classifier::settle(Index row, double label, Index delay) {
  check_delay(delay);
  check_label(label, classes_given());
  require(row >= history().first() && row < rows() && std::isnan(this->label(row)), "row ", row,
          " awaits no label");
  hold(row, label, delay);
  release();
}

Index Classifier::predict(Values inputs, Bag bag) {
  check_inputs(inputs, bag);
  look(inputs, bag);
  return prediction_;
}

Values Classifier::probabilities() const {
  if (classes() == 0 || !current_) return {};
  return {ensemble_.probabilities(), static_cast<std::size_t>(classes())};
}

// The rows alike in the inputs that matter are shown, unless the leading matcher's bear out the
// probabilities clearly better.
classify::Explanation Classifier::explain(Values inputs, Bag bag) {
  constexpr double kClearly = 0.1;
  const Index predicted = predict(inputs, bag);
  if (predicted == kNoClass) return {};
  classify::Drivers drivers = find_drivers(stream_, inputs, bag, [&](Values others, Bag tokens) {
    look(others, tokens);
    return probabilities()[predicted];
  });
  look(inputs, bag);
  classify::Explanation why = ensemble_.explain(stream_);
  if (disagreement(stream_, drivers.rows, probabilities()) >=
      disagreement(stream_, why.precedents.rows(), probabilities()) + kClearly) {
    drivers.rows.clear();
  }
  why.drivers = std::move(drivers);
  return why;
}

void Classifier::skip(Index absent) {
  const std::vector<double> nothing(stream_.inputs(), kMissing);
  for (Index row = 0; row < absent; ++row) learn(kMissing, nothing, {});
}

void Classifier::update(double label, Values inputs, Index absent, Bag bag, Index delay) {
  if (absent > 0) {
    check_delay(delay);
    check_inputs(inputs, bag);
    check_label(label, classes_given());
    skip(absent);
  }
  run({{&label, 1}, {inputs.data(), 1, std::ssize(inputs)}, {&bag, 1}, delay}, {});
}

void Classifier::run(const Batch& batch, const Results& results, const Watcher& watcher) {
  require(std::ssize(batch.labels) == batch.inputs.rows &&
              (batch.bags.empty() || batch.bags.size() == batch.labels.size()),
          About{"y"}, "has ", batch.labels.size(), " rows and X has ", batch.inputs.rows,
          "; give the same number");
  check_delay(batch.delay);
  Run run(*this, batch, results);
  drive(run, watcher);
}

Classifier Classifier::relearnt(const ClassifierSettings& settings, Regrouping regrouping) const {
  Classifier fresh(settings, history().first());
  fresh.timeline_ = timeline_.rewound();
  fresh.arrivals_ = arrivals_.rewound(history().first());
  fresh.classes_held_ = classes_held_;
  // The rows that brought a class may have been dropped.
  if (fresh.rows() > 0) fresh.know_classes(classes());
  std::vector<double> values(history().columns());
  for (Index row = fresh.rows(); row < rows(); ++row) {
    history().copy_row(row, values);
    regrouping.apply(Values(values).subspan(Stream::input(0)), bag(row));
    fresh.check_inputs(regrouping.columns(), regrouping.bag());
    const bool late = !std::isnan(fresh.arrivals_.label(row));
    fresh.learn(late ? kMissing : values[Stream::kLabel], regrouping.columns(), regrouping.bag());
  }
  fresh.timeline_ = timeline_;
  return fresh;
}

void Classifier::relearn() { *this = relearnt(settings_, {{}, {}}); }

void Classifier::serialize(const Archive& archive) {
  const Archive record = archive.scope("record");
  Index known = classes();
  record.value("classes", known, classes(), most_classes_);
  know_classes(known);
  stream_.serialize(record);
  arrivals_.serialize(record.scope("late"), history(), Stream::kLabel, known);
  classes_held_ = arrivals_.classes_held();
  record.check(classes_held_ <= most_classes_, "late.labels");
  timeline_.serialize(archive.scope("time"), kept());
  const Archive cache = archive.scope("cache");
  if (!cache.vacant()) {
    stream_.serialize_learnt(cache);
    issued_.serialize(cache.scope("issued"), stream_.features().size(),
                      ensemble_.predictions_issued(), known);
    return ensemble_.serialize(cache, stream_);
  }
  relearn();
  record.check(classes() == known, "classes");
}

}  // namespace analogon
