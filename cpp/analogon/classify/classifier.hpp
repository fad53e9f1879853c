// Predicts the next label of a stream, with or without side information.
//
// A label is a class number, or NaN if it is missing. A new class takes the next number.
#pragma once

#include <optional>
#include <span>
#include <vector>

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
};

class Classifier {
 public:
  static constexpr Index kAlgorithm = 2;  // the version of its cache; see archive.hpp
  static constexpr Index kNoClass = -1;
  static constexpr Index kMostClasses = 10'000;
  static constexpr Index kMostInputs = 10'000;

  // Where a run writes. Class c goes to column columns[c] of `chances`, which may have no rows.
  // A class that is not known yet is left as it was.
  struct Results {
    std::span<double> predictions;  // NaN before any class is known
    TableView<double> chances = {};
    std::span<const Index> columns = {};
  };

  explicit Classifier(const ClassifierSettings& settings) : Classifier(settings, 0) {}

  Index rows() const { return stream_.now(); }
  KeptRows kept() const { return {history().first(), rows()}; }
  Timeline& timeline() { return timeline_; }
  Index classes() const { return stream_.classes(); }
  Index most_classes() const { return most_classes_; }  // fewer with many inputs or experts
  std::vector<double> seasons() const { return ensemble_.seasons(); }
  const History& history() const { return stream_.history(); }

  // chances() then holds the probability of each class.
  Index predict(Values inputs);
  Values chances() const;
  classify::Explanation explain(Values inputs);

  // `absent` empty rows come before it.
  void update(double label, Values inputs, Index absent = 0);
  void skip(Index absent);

  void run(Values labels, Table inputs, const Results& results, const Watcher& watcher = {});

  // Forgets what it has learnt, and learns the kept rows again. If no row has been dropped, the
  // result is that of an unbroken run.
  void relearn();

  // Loading relearns if the state has no cache.
  void serialize(const Archive& archive);

 private:
  class Run;

  Classifier(const ClassifierSettings& settings, Index first_row);

  void check_inputs(Values inputs) const;
  void check_label(double label, Index known) const;
  void add_class();
  void look(Values inputs);
  void learn(double label, Values inputs);

  ClassifierSettings settings_;
  classify::Stream stream_;
  Timeline timeline_{/*gaps=*/true};
  classify::Ensemble ensemble_;
  Index most_classes_;
  bool current_ = false;  // whether the ensemble has predicted the stream's present row
  Index prediction_ = kNoClass;
};

}  // namespace analogon
