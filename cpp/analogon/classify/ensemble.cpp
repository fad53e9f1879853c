#include "analogon/classify/ensemble.hpp"

#include <numeric>

namespace analogon::classify {
namespace {

constexpr double kShare = 3e-4;  // of the weight, returned to the prior after each row
constexpr Index kCellBits = 16;  // the finest level has at most 2^16 cells over all the inputs
constexpr Index kFinestCells = 7;

// So that rounding takes no probability past 1.
void normalize(double* probabilities, Index classes) {
  const double total = std::reduce(probabilities, probabilities + classes);
  for (Index c = 0; c < classes; ++c) probabilities[c] /= total;
}

}  // namespace

void Ensemble::enlist(const Stream& stream, Grid grid) {
  const auto add = [&](auto group) {
    const std::vector<Expert> added = group.experts();
    members_.push_back({size(), std::move(group)});
    experts_.insert(experts_.end(), added.begin(), added.end());
  };
  switch (grid.family) {
    case Family::cells:
      if (stream.inputs() == 0 || stream.inputs() > grid.most_inputs) return;
      grid.levels.resize(std::min(kCellBits / stream.inputs(), kFinestCells));
      std::iota(grid.levels.begin(), grid.levels.end(), 1);
      if (grid.levels.empty()) return;
      [[fallthrough]];
    case Family::contexts:
    case Family::partition:
      return add(PartitionExperts(stream, grid, voting_));
    case Family::cycles:
      return add(CycleExpert(stream, grid.levels));
    case Family::logistic:
      return add(LogisticExperts(stream));
    case Family::neighbors:
      if (stream.inputs() > 0) add(NeighborExperts(stream));
      return;
    case Family::kernel:
      return add(ScannedExperts(stream, Matcher::kernel, grid, voting_));
    case Family::nearest:
      return add(ScannedExperts(stream, Matcher::nearest, grid, voting_));
    case Family::correlation:
      return add(ScannedExperts(stream, Matcher::correlation, grid, voting_));
  }
}

Ensemble::Ensemble(const Stream& stream, const std::vector<Grid>& grids,
                   const std::optional<MixSettings>& rule)
    : voting_(rule && rule->rule == RuleKind::randomized) {
  for (const Grid& grid : grids) enlist(stream, grid);
  if (stream.sparse()) {
    members_.push_back({size(), TokenExperts()});
    std::ranges::copy(TokenExperts::experts(), std::back_inserter(experts_));
  }
  require(size() > 0, About{"experts"}, "holds none that suits this data; give another grid");

  // Each team has an equal share of the prior.
  std::vector<double> prior;
  for (Index first = 0, end = 0; first < size(); first = end) {
    double total = 0;
    for (; end < size() && experts_[end].team == experts_[first].team; ++end) {
      total += experts_[end].prior;
    }
    for (Index j = first; j < end; ++j) prior.push_back(experts_[j].prior / total);
    if (!rule) teams_.push_back({first, {kShare, Values(prior).subspan(first)}});
  }
  if (rule) teams_.push_back({0, {*rule, prior}});
  awake_.resize(size());
  teams_awake_.assign(teams() + 2, 1);
  if (teams() == 1) return;
  pool_.emplace(teams());
  prior.assign(teams(), 1);
  prior.push_back(teams());
  last_.emplace(kShare, prior);
}

std::vector<double> Ensemble::seasons() const {
  for (const Member& member : members_) {
    if (const auto* cycles = std::get_if<CycleExpert>(&member.group)) return cycles->seasons();
  }
  return {};
}

void Ensemble::add_class(const Stream& stream) {
  for (Member& member : members_) std::visit([](auto& group) { group.add_class(); }, member.group);
  if (stream.classes() <= table_.stride()) return;
  table_ = summaries_ = frequencies_ = {};  // predict makes them, once many classes have come
}

void Ensemble::make_tables(const Stream& stream) {
  if (table_.rows() == 0) {
    table_ = Rows(size(), stream.classes());
    summaries_ = Rows(pool_ ? teams() + 2 : 1, stream.classes());
    frequencies_ = Rows(2, stream.classes());
  }
  std::ranges::fill(awake_, kMissing);
  stream.frequencies(frequencies_[0]);
}

// In the pool, a sleeping team is replaced by the first team that is awake.
const double* Ensemble::stand_in() {
  for (Index t = 0; t < teams(); ++t) {
    if (!summaries().sleeps(t)) return summaries_[t];
  }
  return frequencies_[0];
}

Index Ensemble::predict(const Stream& stream) {
  const Index classes = stream.classes();
  make_tables(stream);
  for (Member& member : members_) {
    std::visit([&](auto& group) { group.predict(stream, predictions(member.first)); },
               member.group);
  }
  const double* usual = frequencies_[0];
  double* mixed = summaries_[summaries_.rows() - 1];
  if (voting_) {
    teams_[0].mixture.vote(predictions(0), classes, likeliest(usual, classes), mixed);
    normalize(mixed, classes);
    return teams_[0].mixture.drawn(stream.now());
  }

  for (Index t = 0; t < teams(); ++t) {
    const bool awake =
        teams_[t].mixture.predict(predictions(teams_[t].first), classes, summaries_[t]);
    teams_awake_[t] = awake ? 1 : kMissing;
  }
  if (pool_) {
    pool_->predict(summaries(), stand_in(), classes, summaries_[teams()]);
    last_->predict(summaries(), classes, mixed);
  } else if (summaries().sleeps(0)) {
    std::copy_n(usual, classes, mixed);
  }
  normalize(mixed, classes);
  return likeliest(mixed, classes);
}

void Ensemble::learn(const Stream& stream, Index label) {
  for (Member& member : members_) {
    std::visit([&](auto& group) { group.learn(stream, predictions(member.first), label); },
               member.group);
  }
  for (Index t = 0; t < teams(); ++t) {
    if (summaries().sleeps(t)) continue;
    teams_[t].mixture.learn(predictions(teams_[t].first), label, summaries_[t][label]);
  }
  if (!pool_) return;
  pool_->learn(summaries_[teams()], stream.classes(), label, 1);
  last_->learn(summaries(), label, probabilities()[label]);
}

// The experts come first, and then the summaries, of which the last is the prediction.
std::pair<Probabilities, Index> Ensemble::issued_at(Index place) {
  return place < size() ? std::pair(predictions(0), place) : std::pair(summaries(), place - size());
}

Issued Ensemble::issued(const Stream& stream) {
  const Index classes = stream.classes();
  const Features& features = stream.features();
  Issued made{classes, {features.row(), features.row() + features.size()}, {}};
  made.predictions.resize(predictions_issued() * classes);
  for (Index i = 0; i < predictions_issued() && classes > 0; ++i) {
    const auto [part, j] = issued_at(i);
    if (!part.sleeps(j)) std::copy_n(part[j], classes, &made.predictions[i * classes]);
  }
  return made;
}

// Each stage mixes what was issued to it by its present weights. Steps that were all taken from
// the weights of their day would overshoot, by as many times as the label is rows late.
void Ensemble::learn_weights(const Stream& stream, Index label, const Issued& issued) {
  const Index classes = issued.classes;
  make_tables(stream);
  if (pool_) std::fill_n(teams_awake_.begin(), teams(), kMissing);
  for (Index i = 0; i < predictions_issued(); ++i) {
    const auto [part, j] = issued_at(i);
    const Values probabilities = Values(issued.predictions).subspan(i * classes, classes);
    if (std::ranges::max(probabilities) == 0) continue;
    double* row = part.take(j);
    std::fill(std::ranges::copy(probabilities, row).out, row + part.stride, 0);
  }
  double* mixed = frequencies_[1];
  for (Team& team : teams_) {
    if (voting_) {
      team.mixture.vote(predictions(0), classes, likeliest(frequencies_[0], classes), mixed);
    } else if (!team.mixture.predict(predictions(team.first), classes, mixed)) {
      continue;
    }
    team.mixture.learn(predictions(team.first), label, mixed[label]);
  }
  if (!pool_) return;
  pool_->predict(summaries(), stand_in(), classes, mixed);
  pool_->learn(mixed, classes, label, weight_);
  last_->predict(summaries(), classes, mixed);
  last_->learn(summaries(), label, mixed[label]);
}

// The experts predict the row again, since their own steps start from their present parameters.
void Ensemble::learn_late(const Stream& stream, Index label, const Issued* issued) {
  const bool scored = issued != nullptr && label < issued->classes;
  if (scored) persistence_.learn(Values(issued->predictions).last(issued->classes), label);
  weight_ = persistence_.weight(stream.now() - 1 - stream.present().row);
  make_tables(stream);
  for (Member& member : members_) {
    if (std::holds_alternative<ScannedExperts>(member.group)) continue;  // they learn nothing
    std::visit(
        [&](auto& group) {
          group.predict(stream, predictions(member.first));
          group.learn(stream, predictions(member.first), label);
        },
        member.group);
  }
  if (scored) learn_weights(stream, label, *issued);
  weight_ = 1;
}

void Ensemble::catch_up(const Stream& stream, Index row) {
  for (Member& member : members_) {
    std::visit([&](auto& group) { group.catch_up(stream, row); }, member.group);
  }
}

void Ensemble::advance(const Stream& stream) {
  for (Member& member : members_) {
    std::visit([&](auto& group) { group.advance(stream); }, member.group);
  }
}

Precedents Ensemble::precedents(const Stream& stream, Index expert) {
  Member& member = *(std::ranges::upper_bound(members_, expert, {}, &Member::first) - 1);
  return std::visit([&](auto& group) { return group.precedents(stream, expert - member.first); },
                    member.group);
}

Explanation Ensemble::explain(const Stream& stream) {
  Explanation why;
  const auto list = [&](const std::string& name, double weight, const double* row, double awake) {
    why.names.push_back(name);
    why.weights.push_back(weight);
    for (Index c = 0; c < stream.classes(); ++c) why.probabilities.push_back(row[c] * awake);
  };
  std::vector<std::pair<double, Index>> ranking;  // by minus the influence
  for (Index t = 0; t < teams(); ++t) {
    const double own = pool_ ? last_->weights()[t] : 1;
    const double pooled = pool_ ? last_->weights().back() * pool_->exponents()[t] : 0;
    Index expert = teams_[t].first;
    if (pool_) why.teams.push_back(experts_[expert].team);
    for (const double weight : teams_[t].mixture.weights()) {
      list(experts_[expert].name, own * weight, table_[expert], awake_[expert]);
      if (!std::isnan(awake_[expert])) {
        ranking.emplace_back(-std::max(own + pooled, 1e-9) * weight, expert);
      }
      ++expert;
    }
  }
  if (pool_) {
    list("pool", last_->weights().back(), summaries_[teams()], 1);
    why.exponents.assign(pool_->exponents().begin(), pool_->exponents().end());
  }
  std::ranges::sort(ranking);
  for (const auto& [influence, expert] : ranking) {
    why.precedents = precedents(stream, expert);
    if (why.precedents.matches.empty()) continue;
    why.matcher = expert;
    break;
  }
  return why;
}

void Ensemble::serialize(const Archive& archive, const Stream& stream) {
  for (Index i = 0; i < std::ssize(members_); ++i) {
    std::visit([&](auto& group) { group.serialize(archive.scope("group", i), stream); },
               members_[i].group);
  }
  for (Index t = 0; t < teams(); ++t) {
    teams_[t].mixture.serialize(archive.scope("team", t));
  }
  persistence_.serialize(archive.scope("persistence"));
  if (!pool_) return;
  pool_->serialize(archive.scope("pool"));
  last_->serialize(archive.scope("last"));
}

}  // namespace analogon::classify
