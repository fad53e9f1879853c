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
#include "analogon/classify/drivers.hpp"
#include "analogon/classify/issued.hpp"
#include "analogon/classify/logistic.hpp"
#include "analogon/classify/mixture.hpp"
#include "analogon/classify/neighbors.hpp"
#include "analogon/classify/partition.hpp"
#include "analogon/classify/persistence.hpp"
#include "analogon/classify/pool.hpp"
#include "analogon/classify/scanned.hpp"
#include "analogon/classify/tokens.hpp"

namespace analogon::classify {

struct Explanation {
  std::vector<std::string> names;  // of the experts, and last of the pool if there is one
  std::vector<double> weights;
  std::vector<double> probabilities;  // names by classes; NaN for an expert that sleeps
  std::vector<std::string> teams;
  std::vector<double> exponents;  // of the teams in the pool
  Index matcher = -1;             // the expert that counts most among those with precedents
  Precedents precedents;
  Drivers drivers;  // its rows, if it has any, are to be shown in place of those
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
  const double* probabilities() const { return summaries_[summaries_.rows() - 1]; }

  // These three follow predict.
  void learn(const Stream& stream, Index label);
  Explanation explain(const Stream& stream);
  Issued issued(const Stream& stream);
  Index predictions_issued() const { return size() + (pool_ ? teams() + 2 : 1); }

  // For the stream's present row, which is an earlier one. `issued` may be null.
  void learn_late(const Stream& stream, Index label, const Issued* issued);

  void advance(const Stream& stream);
  void catch_up(const Stream& stream, Index row);
  void serialize(const Archive& archive, const Stream& stream);

 private:
  using AnyGroup = std::variant<PartitionExperts, ScannedExperts, CycleExpert, LogisticExperts,
                                NeighborExperts, TokenExperts>;
  struct Member {
    Index first;  // among all experts
    AnyGroup group;
  };
  struct Team {
    Index first;
    Mixture mixture;
  };

  void enlist(const Stream& stream, Grid grid);
  void make_tables(const Stream& stream);
  void learn_weights(const Stream& stream, Index label, const Issued& issued);
  const double* stand_in();
  std::pair<Probabilities, Index> issued_at(Index place);
  Index teams() const { return std::ssize(teams_); }
  Probabilities predictions(Index first) {
    return {table_[first], &awake_[first], table_.stride(), weight_};
  }
  Probabilities summaries() {
    return {summaries_[0], teams_awake_.data(), summaries_.stride(), weight_};
  }
  Precedents precedents(const Stream& stream, Index expert);

  bool voting_;
  std::vector<Expert> experts_;
  std::vector<Member> members_;
  std::vector<Team> teams_;
  std::optional<Pool> pool_;  // both, if there are several teams
  std::optional<Mixture> last_;
  Persistence persistence_;

  double weight_ = 1;  // of the label that is being learnt
  Rows table_;         // experts by classes
  std::vector<double> awake_;
  Rows summaries_;  // the teams, the pool and the last mixture by classes, or else the one team
  std::vector<double> teams_awake_;
  Rows frequencies_;  // and a row of workspace
};

}  // namespace analogon::classify
