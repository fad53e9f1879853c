#include "analogon/forecast/origin_stage.hpp"

#include "analogon/forecast/experts/analogue.hpp"
#include "analogon/forecast/experts/correction.hpp"
#include "analogon/forecast/experts/linear.hpp"
#include "analogon/forecast/experts/same_phase.hpp"
#include "analogon/forecast/experts/smoothing.hpp"

namespace analogon {
namespace {

class LastValue final : public OriginExperts {
 public:
  Index size() const override { return 1; }
  std::string name(Index /*expert*/) const override { return "last value"; }
  double prior(Index /*expert*/) const override { return 0.3; }
  Index reach(const Past& /*past*/) const override { return 1; }
  void step(const Past& past, Board& board) override {
    for (Index h = 0; h < past.horizon; ++h) {
      board.baseline[h] = *board.slots[h] = past.filled(past.now() - 1);
    }
  }
  void serialize(const Archive& /*archive*/, const Past& /*past*/) override {}
};

using Groups = std::vector<std::unique_ptr<OriginExperts>>;

void add_groups(const GridSettings& grid, const Past& past, Groups& groups) {
  if (grid.family == Family::smoothing) groups.push_back(std::make_unique<Smoothing>(past));
  if (grid.family == Family::correction) {
    groups.push_back(std::make_unique<Correction>(past, grid.forgetting));
  }
  if (grid.family == Family::same_phase) groups.push_back(std::make_unique<SamePhase>(past, grid));
  for (const Index window : grid.windows) {
    if (grid.family == Family::linear) {
      groups.push_back(std::make_unique<Linear>(past, window, grid.forgetting));
    }
    if (grid.family == Family::analogue) groups.push_back(std::make_unique<Analogue>(grid, window));
  }
}

}  // namespace

OriginStage::OriginStage(const ForecastSettings& settings, const Past& past)
    : published_(settings.published()) {
  std::vector<GridSettings> grids = settings.grids;
  std::ranges::stable_sort(grids, {}, &GridSettings::family);
  groups_.push_back(std::make_unique<LastValue>());
  for (const GridSettings& grid : grids) add_groups(grid, past, groups_);
  for (const auto& group : groups_) size_ += group->size();

  // The correction earns its time only where experts of unlike kinds disagree.
  const bool corrected = settings.has(Family::analogue, Family::same_phase);
  std::vector<double> prior;
  for (const auto& group : groups_) {
    for (Index j = 0; j < group->size(); ++j) prior.push_back(group->prior(j));
  }
  for (Index ahead = 1; ahead <= past.horizon; ++ahead) {
    lanes_.push_back({Ring(ahead, size_ + 3), Blend(settings.rule, prior, ahead, corrected)});
  }
  if (!settings.rule) offset_.emplace();
  board_.lessons.resize(past.horizon);
  board_.slots.resize(past.horizon);
  board_.deviations = board_.baseline = board_.scatter = std::vector<double>(past.horizon);
  board_.wants_scatter = !settings.quantiles.empty();
}

Index OriginStage::reach(const Past& past) const {
  Index longest = 0;
  for (const auto& group : groups_) longest = std::max(longest, group->reach(past));
  return longest;
}

void OriginStage::learn(const Past& past) {
  const Index row = past.now() - 1;
  const double outcome = past.history.at(Past::kObserved, row);
  const double expected = lanes_[0].issued.at(row, size_ + 1);
  const double error = outcome - expected;
  if (offset_) {
    offset_->learn(error);
    shift_.learn(past);
  }
  const double tamed = lanes_[0].blend.errors().tamed(error);
  board_.tamed = std::isnan(error) || tamed == error ? outcome : expected + tamed;
  for (Index h = 0; h < past.horizon; ++h) {
    auto& [issued, blend] = lanes_[h];
    const Values made = issued[row];
    board_.lessons[h] =
        made.empty() ? Lesson{}
                     : blend.learn(made.first(size_), {made[size_], made[size_ + 1]}, outcome);
    board_.deviations[h] = blend.errors().deviation();
  }
}

void OriginStage::step(const Past& past) {
  learn(past);
  for (Index h = 0; h < past.horizon; ++h) {
    board_.slots[h] = lanes_[h].issued.push(past.now() + h).data();
    board_.scatter[h] = 0;
  }
  for (const auto& group : groups_) {
    group->step(past, board_);
    const Index size = group->size();
    for (Index h = 0; h < past.horizon; ++h) {
      board_.slots[h] += size;
      board_.baseline[h] = past.plausible(h + 1).hold(board_.baseline[h]);
    }
  }
  for (Index h = 0; h < past.horizon; ++h) {
    const std::span forecasts(board_.slots[h] - size_, size_);
    const Past::Range plausible = past.plausible(h + 1);
    for (double& forecast : forecasts.subspan(1)) {
      forecast = published_ && std::isnan(forecast) ? past.mean : plausible.hold(forecast);
    }
    const Blend::Result result = lanes_[h].blend.predict(forecasts);
    board_.slots[h][0] = result.mixed;
    board_.slots[h][1] = plausible.hold(result.forecast);
    double& issued = board_.slots[h][2] = board_.slots[h][1];
    if (offset_) issued += offset_->share() * offset_->last_error();
    if (const double share = shift_.share(h + 1); share > 0) {
      issued = std::lerp(issued, shift_.forecast(past, h + 1), share);
    }
  }
}

void OriginStage::explain(const Past& past, double share, ForecastExplanation& explanation) {
  if (!lanes_[0].issued.holds(past.now())) return;
  const Values forecasts = lanes_[0].issued[past.now()].first(size_);
  lanes_[0].blend.predict(forecasts);
  std::vector<double> weights = lanes_[0].blend.weights(forecasts);
  const double carried = (offset_ ? offset_->share() : 0) * (1 - shift_.share(1));
  for (double& weight : weights) weight *= share * (1 - carried - shift_.share(1));
  Index first = 0;
  for (const auto& group : groups_) {
    explanation.add(*group, forecasts.data() + first, weights.data() + first,
                    [&](Index expert) { return group->precedents(past, expert); });
    first += group->size();
  }
  const auto add = [&](const char* name, double forecast, double weight) {
    explanation.names.emplace_back(name);
    explanation.forecasts.push_back(forecast);
    explanation.weights.push_back(share * weight);
  };
  if (carried > 0) {
    const double mixture = lanes_[0].issued.at(past.now(), size_ + 1);
    add("mixture plus its last error", mixture + offset_->last_error(), carried);
  }
  if (shift_.share(1) > 0) add("new level", shift_.forecast(past, 1), shift_.share(1));
}

void OriginStage::serialize(const Archive& archive, const Past& past) {
  if (offset_) {
    offset_->serialize(archive.scope("offset"));
    shift_.serialize(archive.scope("shift"));
  }
  for (Index g = 0; g < std::ssize(groups_); ++g)
    groups_[g]->serialize(archive.scope("group", g), past);
  for (Index h = 0; h < past.horizon; ++h) {
    const Archive part = archive.scope("lane", h);
    lanes_[h].issued.serialize(part);
    lanes_[h].blend.serialize(part);
  }
}

}  // namespace analogon
