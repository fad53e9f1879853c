// Predicts the next label of a stream, with or without side information.
//
// A label is a class number, or NaN if it is missing. A new class takes the next number. A missing
// label may come later, in any order. The experts then learn it with the features that its row
// had, and the weights from what the experts predicted for that row.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analogon/classify/arrivals.hpp"
#include "analogon/classify/ensemble.hpp"
#include "analogon/support/driver.hpp"
#include "analogon/time/timeline.hpp"

namespace analogon {

struct ClassifierSettings {
  std::vector<classify::Grid> grids;
  std::optional<MixSettings> rule = {};  // none for the default; see Ensemble
  Index inputs = 0;
  Index classes = 0;  // known from the start
  Index max_history = 0;
  bool sparse = false;  // whether rows have bags
};

class Classifier {
 public:
  static constexpr Index kAlgorithm = 3;  // the version of its cache; see archive.hpp
  static constexpr Index kNoClass = -1;
  static constexpr Index kMostClasses = 10'000;
  static constexpr Index kMostInputs = 10'000;

  struct Batch {
    Values labels;
    Table inputs;
    std::span<const Bag> bags = {};  // one for each row, or none
    Index delay = 0;                 // each label is held back until this many more rows have come
  };

  // Where a run writes. Class c goes to column columns[c] of `probabilities`, which may have no
  // rows. A class that is not known yet is left as it was.
  struct Results {
    std::span<double> predictions;  // NaN before any class is known
    TableView<double> probabilities = {};
    std::span<const Index> columns = {};
  };

  explicit Classifier(const ClassifierSettings& settings) : Classifier(settings, 0) {}

  const ClassifierSettings& settings() const { return settings_; }
  Index rows() const { return stream_.now(); }
  KeptRows kept() const { return {history().first(), rows()}; }
  Timeline& timeline() { return timeline_; }
  Index classes() const { return stream_.classes(); }
  Index classes_given() const { return std::max(classes(), classes_held_); }  // held ones too
  Index most_classes() const { return most_classes_; }  // fewer with many inputs or experts
  std::vector<double> seasons() const { return ensemble_.seasons(); }

  // What was given for a kept row, even if its label is still held back.
  double label(Index row) const;
  double input(Index row, Index j) const { return history().at(classify::Stream::input(j), row); }
  Bag bag(Index row) const { return stream_.bag(row); }

  // probabilities() then holds the probability of each class.
  Index predict(Values inputs, Bag bag = {});
  Values probabilities() const;
  classify::Explanation explain(Values inputs, Bag bag = {});

  // `absent` empty rows come before it.
  void update(double label, Values inputs, Index absent = 0, Bag bag = {}, Index delay = 0);
  void skip(Index absent);

  // The label of a kept row that has none. It is learnt once `delay` rows have followed that one.
  void settle(Index row, double label, Index delay = 0);

  void run(const Batch& batch, const Results& results, const Watcher& watcher = {});
  void check_delay(Index delay) const;

  // Forgets what it has learnt, and learns the kept rows again. If no row has been dropped, the
  // result is that of an unbroken run.
  void relearn();

  // A model with other settings that has learnt the kept rows, regrouped to suit them.
  Classifier relearnt(const ClassifierSettings& settings, Regrouping regrouping) const;

  // Loading relearns if the state has no cache.
  void serialize(const Archive& archive);

 private:
  class Run;

  Classifier(const ClassifierSettings& settings, Index first_row);

  const History& history() const { return stream_.history(); }
  void check_inputs(Values inputs, Bag bag) const;
  void check_label(double label, Index known) const;
  void know_classes(Index count);
  void look(Values inputs, Bag bag);
  void learn(double label, Values inputs, Bag bag);
  void hold(Index row, double label, Index delay);
  void learn_late(Index row, Index label);
  void release();

  ClassifierSettings settings_;
  classify::Stream stream_;
  classify::Arrivals arrivals_;
  Timeline timeline_{/*gaps=*/true};
  classify::Ensemble ensemble_;
  classify::IssuedLog issued_;
  Index most_classes_;
  Index classes_held_ = 0;
  bool current_ = false;  // whether the ensemble has predicted the stream's present row
  Index prediction_ = kNoClass;
};

}  // namespace analogon
