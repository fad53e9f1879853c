// Online regressions that keep only the features that have earned a place.
//
// Forward selection on the normal equations adds the feature that lowers the squared error most for
// its penalty, for as long as the gain beats that penalty, in error variances. Features come in
// groups. The first of a group has a high penalty, so a column of pure noise is rarely chosen. The
// others have a low one whatever the number of groups, so noise does not make a useful column
// harder to use.
//
// On few rows, effects of like size hide each other from that search. So a given set of features is
// also tried all at once, and serves for every model while it fits better for its penalty.
//
// Errors several steps ahead overlap. That makes the chance gains of an autocorrelated feature look
// larger, by up to half the steps, so its penalty rises with its autocorrelation and the target's.
#pragma once

#include <vector>

#include "analogon/learn/moments.hpp"

namespace analogon {

class SparseRegression {
 public:
  static constexpr Index kMostChosen = 96;

  struct Penalties {
    double first;  // of a feature whose group has none yet
    double further;
  };

  // groups[j] is feature j's. Feature 0 must be the constant 1. There is a model for each pair of
  // penalties, which must fall. `together` is the set to try at once.
  SparseRegression(std::vector<Index> groups, std::vector<Penalties> penalties,
                   std::vector<Index> together, Index ahead, double forgetting);

  // Whether it has fitted the models anew. An `urgent` row does not wait for its batch.
  bool learn(Values features, double target, double weight, bool urgent = false);

  Index models() const { return std::ssize(models_); }
  // In the order chosen, the constant first. None until there are rows enough.
  std::span<const Index> chosen(Index model) const { return models_[model].chosen; }
  Values coefficients(Index model) const { return models_[model].coefficients; }
  double predict(Index model, Values features) const;

  void serialize(const Archive& archive);

 private:
  struct Model {
    std::vector<Index> chosen;
    std::vector<double> coefficients;
  };
  class Elimination;

  struct Fit {
    double variance;
    double paid;  // the sum of its features' penalties
  };

  std::vector<double> inflations() const;  // on each feature's penalty
  Fit select(Values inflations);           // returns the last model's
  void fit_together(Fit rival, Values inflations);

  std::vector<Index> groups_;
  std::vector<Penalties> penalties_;
  std::vector<Index> together_;
  Index ahead_;
  double forgetting_;
  Moments moments_;
  // The last row, and the weighted sums of the squared changes from row to row. The target is last.
  std::vector<double> last_;
  std::vector<double> changes_;
  std::vector<Model> models_;
};

}  // namespace analogon
