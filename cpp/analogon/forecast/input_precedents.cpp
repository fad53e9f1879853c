#include "analogon/forecast/input_precedents.hpp"

#include <numbers>
#include <numeric>

#include "analogon/forecast/paths.hpp"
#include "analogon/simd/scan_loops.hpp"
#include "analogon/support/running_mean.hpp"

namespace analogon {
namespace {

constexpr Index kNearest = 10;
constexpr double kPhaseWeight = 0.7;  // beside an input's standard deviation

std::array<float, 2> on_circle(Index row, double season) {
  const auto turn = static_cast<float>(2 * std::numbers::pi *
                                       std::fmod(static_cast<double>(row), season) / season);
  return {static_cast<float>(kPhaseWeight) * std::cos(turn),
          static_cast<float>(kPhaseWeight) * std::sin(turn)};
}

}  // namespace

InputPrecedents::InputPrecedents(const Layout& layout) : layout_(layout) {
  constexpr Index kSearched = 2048;  // rows
  constexpr double kCycles = 40;     // of age, which count as one standard deviation
  constexpr Index kChecked = 6;      // of the last rows
  const Sources& sources = layout.sources();
  const Index origin = layout.origin();
  first_ = std::max(origin - kSearched, sources.given.first());
  const Index rows = origin - first_;
  for (const EffectModel::Part& part : layout.effects().parts) {
    for (const Index j : {part.term.input, part.term.other}) {
      if (j >= 0 && !sources.settings.is_category(j) && std::ranges::count(inputs_, j) == 0)
        inputs_.push_back(j);
    }
  }
  if (inputs_.empty() || rows < 8 * kNearest) return;
  const std::vector<double>& seasons = sources.knowledge.seasons.at(origin).periods;
  season_ = seasons.empty() ? 1 : seasons[0];

  const auto column = [&](Index c) {
    return Eigen::Map<const Eigen::ArrayXd>(sources.given.from(c, first_), rows);
  };
  const auto age =
      static_cast<float>(static_cast<double>(rows) / (kCycles * std::max(season_, 4.0)));
  penalties_ = Eigen::ArrayXf::LinSpaced(rows, age, 0).square() + (0 * column(0)).cast<float>();
  places_.resize(rows, std::ssize(inputs_) + 2);
  for (Index k = 0; k < std::ssize(inputs_); ++k) {
    const auto values = column(1 + inputs_[k]);
    const auto count = static_cast<double>((!values.isNaN()).count());
    const double mean = values.isNaN().select(0, values).sum() / count;
    const double deviation =
        std::sqrt(values.isNaN().select(0, values - mean).square().sum() / count);
    scales_.insert(scales_.end(), {mean, 1 / (deviation + 1e-300)});
    places_.col(k) = ((values - mean) * scales_.back()).cast<float>();
  }
  for (Index i = 0; i < rows; ++i) {
    const auto [across, up] = on_circle(first_ + i, season_);
    places_.row(i).tail(2) << across, up;
  }

  // Rows next to one another are alike for other reasons, so half a cycle is left out.
  const Index half = std::llround(season_ / 2) + 1, stride = (half + kChecked - 1) / kChecked;
  double count = 0;
  for (Index row = origin - 1; row >= std::max(origin - half, first_); row -= stride) {
    const Values found = nearest(row, row - half);
    if (found.empty() || std::isnan(sources.given.at(0, row))) continue;
    const double error =
        sources.given.at(0, row) - std::midpoint(found[kNearest / 2 - 1], found[kNearest / 2]);
    last_error_ = count == 0 ? error : last_error_;
    add_to_mean(usual_error_, error, ++count);
  }
}

Values InputPrecedents::nearest(Index row, Index end) {
  const Index rows = std::min(end - first_, penalties_.size()), count = std::ssize(inputs_);
  if (rows < kNearest) return {};
  const auto phase = on_circle(row, season_);
  scratch_ = penalties_.head(rows);
  for (Index k = 0; k < count + 2; ++k) {
    const double own = k < count
                           ? (layout_.input(inputs_[k], row) - scales_[2 * k]) * scales_[2 * k + 1]
                           : phase[k - count];
    if (std::isnan(own)) return {};
    scratch_ +=
        (places_.col(k).head(rows) - static_cast<float>(std::clamp(own, -1e6, 1e6))).square();
  }
  distances_.assign(scratch_.begin(), scratch_.end());
  distances_.resize((rows + simd::kScanBlock - 1) / simd::kScanBlock * simd::kScanBlock, kMissing);
  few_.select(distances_, std::array{kNearest});
  if (few_.size() < kNearest) return {};
  outcomes_.clear();
  for (Index i = 0; i < kNearest; ++i)
    outcomes_.push_back(layout_.sources().given.at(0, first_ + few_.position(i)));
  std::ranges::sort(outcomes_);
  return outcomes_;
}

InputPrecedents::Moves InputPrecedents::toward(Index step, const prior::Distribution& forecast) {
  constexpr Index kDecile = 4;  // its knot
  constexpr double kKeep = 0.85;
  const Values found = nearest(layout_.origin() + step - 1, layout_.origin());
  Moves moves;
  if (found.empty()) return moves;
  const double error = std::lerp(usual_error_ / 2, last_error_, std::pow(kKeep, step));
  // An outlier among them moves nothing past the forecast's own far knots.
  const Bounds possible{forecast.knots.front(), forecast.knots.back()};
  prior::Knots theirs{};
  sample_quantiles(found, prior::kLevels, theirs);
  for (Index k = 0; k < prior::kKnots; ++k) {
    const Index inner = std::clamp(k, kDecile, prior::kKnots - 1 - kDecile);
    moves.knots[k] = possible.clip(theirs[inner] + error) - forecast.knots[inner];
    moves.mean += prior::kMasses[k] * moves.knots[k];
  }
  return moves;
}

void InputPrecedents::Moves::apply(double share, prior::Distribution& forecast) const {
  prior::Knots moves{};
  std::ranges::transform(knots, moves.begin(), [&](double move) { return share * move; });
  forecast.move(moves);
  forecast.mean = forecast.bounds.clip(forecast.mean + share * mean);
}

}  // namespace analogon
