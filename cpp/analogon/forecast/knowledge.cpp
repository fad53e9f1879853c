#include "analogon/forecast/knowledge.hpp"

namespace analogon {

void Seasons::serialize(const Archive& archive) {
  archive.growing("periods", periods);
  const bool in_range =
      std::ranges::all_of(periods, [](double period) { return period >= 2 && period <= 1e15; });
  archive.check(in_range && std::ranges::is_sorted(periods), "periods");
}

bool has_season(Values periods, double period) {
  return std::ranges::any_of(periods,
                             [&](double other) { return std::abs(period - other) * 50 <= other; });
}

void add_season(std::vector<double>& periods, double period) {
  if (periods.size() >= 3 || has_season(periods, period)) return;
  periods.insert(std::ranges::upper_bound(periods, period), period);
}

void Knowledge::forget_before(Index origin) {
  constexpr Index kBlock = 256;  // rows are dropped in blocks, since the others must be moved
  almanac.forget_before(origin);
  seasons.forget_before(origin);
  effects.forget_before(origin);
  mixture.forget_before(origin);
  layers.forget_before(origin);
  near.forget_before(origin / kBlock * kBlock);
}

void Knowledge::follow(const Knowledge& original) {
  almanac.follow(original.almanac);
  seasons.follow(original.seasons);
  effects.follow(original.effects);
  mixture.follow(original.mixture);
  layers.follow(original.layers);
  near.follow(original.near);
}

void Knowledge::serialize(const Archive& archive, Index inputs, Index end_row) {
  almanac.serialize(archive.scope("almanac"), end_row);
  seasons.serialize(archive.scope("seasons"), end_row);
  effects.serialize(archive.scope("effects"), end_row, inputs);
  mixture.serialize(archive.scope("mixture"), end_row);
  layers.serialize(archive.scope("layers"), end_row);
  near.serialize(archive.scope("near"));
  archive.check(near.end() == end_row, "near.end");
}

}  // namespace analogon
