// A classifier's experts and their mixing.
//
// By default each team of experts is mixed by Bayes' rule with a little weight shared out again,
// the teams are pooled, and a last such mixture weighs the teams and the pool. So the log loss
// stays close to that of the best expert, whatever the pool does. Under a rule that the user names
// all experts form one mixture, with no pool.
#pragma once

#include <optional>
#include <variant>

#include "analogon/classify/cycles.hpp"
#include "analogon/classify/logistic.hpp"
#include "analogon/classify/mixture.hpp"
#include "analogon/classify/neighbors.hpp"
#include "analogon/classify/partition.hpp"
#include "analogon/classify/pool.hpp"
#include "analogon/classify/scanned.hpp"

namespace analogon::classify {

struct Explanation {
  std::vector<std::string> names;  // of the experts, and last of the pool if there is one
  std::vector<double> weights;
  std::vector<double> chances;  // names by classes; NaN for an expert that sleeps
  std::vector<std::string> teams;
  std::vector<double> exponents;  // of the teams in the pool
  Index matcher = -1;             // the expert that counts most among those with precedents
  Precedents precedents;
};

class Ensemble {
 public:
  Ensemble(const Stream& stream, const std::vector<Grid>& grids,
           const std::optional<MixSettings>& rule);

  Index size() const { return std::ssize(experts_); }

  std::vector<double> seasons() const;  // in use, the shortest first

  void add_class(const Stream& stream);

  // Returns the predicted class. There must be at least one.
  Index predict(const Stream& stream);
  const double* chances() const { return summaries_[summaries_.rows() - 1]; }

  // These two follow predict.
  void learn(const Stream& stream, Index label);
  Explanation explain(const Stream& stream);

  void advance(const Stream& stream);
  void serialize(const Archive& archive, const Stream& stream);

 private:
  using AnyGroup =
      std::variant<PartitionExperts, ScannedExperts, CycleExpert, LogisticExperts, NeighborExperts>;
  struct Member {
    Index first;  // among all experts
    AnyGroup group;
  };
  struct Team {
    Index first;
    Mixture mixture;
  };

  void enlist(const Stream& stream, Grid grid);
  Index teams() const { return std::ssize(teams_); }
  Opinions opinions(Index first) { return {table_[first], &awake_[first], table_.stride()}; }
  Opinions summaries() { return {summaries_[0], teams_awake_.data(), summaries_.stride()}; }
  Precedents precedents(const Stream& stream, Index expert);

  bool voting_;
  std::vector<Expert> experts_;
  std::vector<Member> members_;
  std::vector<Team> teams_;
  std::optional<Pool> pool_;  // both, if there are several teams
  std::optional<Mixture> last_;

  Rows table_;  // experts by classes
  std::vector<double> awake_;
  Rows summaries_;  // the teams, the pool and the last mixture by classes, or else the one team
  std::vector<double> teams_awake_;
  Rows frequencies_;
};

}  // namespace analogon::classify
