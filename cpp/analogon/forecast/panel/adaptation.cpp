#include "analogon/forecast/panel/adaptation.hpp"

#include <numeric>

#include "analogon/forecast/input_precedents.hpp"
#include "analogon/support/random.hpp"

namespace analogon::panel {
namespace {

constexpr Index kLeastRows = 8;  // a shorter series is not trained on
constexpr Index kPart = 16;      // examples

template <std::size_t kSize>
std::array<double, kSize> summed(const std::vector<std::array<double, kSize>>& rows) {
  std::array<double, kSize> sums{};
  for (const auto& row : rows) std::ranges::transform(sums, row, sums.begin(), std::plus{});
  return sums;
}

struct Example {
  Index series;
  Index origin;
  std::vector<Index> steps;
};

enum class Span : std::uint8_t { earlier, held_out, all };  // where the outcomes lie

class Sampler {
 public:
  explicit Sampler(const Panel& panel) : panel_(panel) {
    for (Index i = 0; i < panel.size(); ++i) {
      const Index rows = panel.member(i) != nullptr ? panel.member(i)->dates->size() : 0;
      const auto counted = static_cast<double>(rows < kLeastRows ? 0 : rows);
      rows_ += counted;
      cumulative_.push_back(std::sqrt(counted) + (i > 0 ? cumulative_.back() : 0));
    }
  }

  double rows() const { return rows_; }

  Example draw(Span span, Index number) const {
    constexpr Index kSteps = 8;
    Random random(
        Random::scramble(static_cast<std::uint64_t>(3 * number + static_cast<Index>(span))));
    const Index series =
        std::ranges::upper_bound(cumulative_, random.uniform() * cumulative_.back()) -
        cumulative_.begin();
    const Index rows = panel_.member(series)->rows(), horizon = panel_.settings().horizon;
    const Index held = std::min(std::max(horizon, rows / 8), rows / 4);
    const Index end = span == Span::earlier ? rows - held : rows;
    const Index first = span == Span::held_out ? rows - held : std::max<Index>(rows / 4, 3);
    // Recent origins are likelier, but those too late for a whole horizon are not.
    const Index latest = std::max(end - (horizon + 1) / 2, first);
    const double age = std::pow(random.uniform(), span == Span::held_out ? 1 : 1.5);
    const Index origin = latest - static_cast<Index>(age * static_cast<double>(latest - first + 1));
    const Index reach = std::min(horizon, end - origin), count = std::min(reach, kSteps);
    Example example{series, origin, std::vector<Index>(count)};
    for (Index i = 0; i < count; ++i) {
      const Index begin = i * reach / count;
      example.steps[i] = 1 + begin + random.below((i + 1) * reach / count - begin);
    }
    return example;
  }

 private:
  const Panel& panel_;
  std::vector<double> cumulative_;  // a series is drawn in proportion to the root of its rows
  double rows_ = 0;
};

// A fixed part of each batch, so that sums fall the same way on any number of threads.
struct Part {
  prior::Batch batch;
  Layout::Room room;
  std::vector<double> outcomes;
  Singles gradient;

  void fill(const Panel& panel, const Sampler& sampler, Span span, Index first, Index count) {
    batch.clear();
    outcomes.clear();
    std::vector<prior::Target> targets;
    for (Index number = first; number < first + count; ++number) {
      const auto [series, origin, steps] = sampler.draw(span, number);
      const Member& member = *panel.member(series);
      const Subject subject(panel.settings(), member, panel.study(series));
      const Layout layout(subject.sources(), origin, {});
      const std::optional<prior::Situation> situation = layout.situation(steps.back(), room);
      if (!situation) continue;
      targets.clear();
      for (const Index step : steps) {
        targets.push_back(layout.target(step));
        outcomes.push_back(member.given.at(0, origin + step - 1));
      }
      batch.add(*situation, targets);
    }
  }
};

class Adapter {
 public:
  Adapter(const Panel& panel, Job& job) : panel_(panel), sampler_(panel), job_(job) {
    const double examples = std::min(28 * std::sqrt(sampler_.rows()), sampler_.rows());
    // A larger panel takes larger batches as well as more of them.
    parts_.resize(std::clamp<Index>(std::llround(std::sqrt(examples) / 40), 2, 16));
    steps_ = static_cast<Index>(examples) / (kPart * std::ssize(parts_));
  }

  Index steps() const { return steps_; }
  void learn(Span span, Index end_step, Index progress);
  struct Verdict {
    double share;
    double gain;  // in the held-out loss, as a part of it
  };
  Verdict judge();
  double input_share() const;
  Mixture calibration(const Pooled& pooled) const;
  Singles mixed(double share) const;

 private:
  Index held_out_examples() const {
    return std::min<Index>(steps_ * kPart * std::ssize(parts_) * 3 / 50, 4096);
  }

  const Panel& panel_;
  Sampler sampler_;
  Job& job_;
  std::vector<Part> parts_;
  Index steps_ = 0;
  Index step_ = 0;
  Singles weights_ = prior::trained_parameters();
  Singles means_, squares_;  // Adam's running moments of the gradient
};

void Adapter::learn(Span span, Index end_step, Index progress) {
  constexpr double kRate = 3e-4;
  constexpr double kWarmUp = 6;  // steps
  const Index size = std::ssize(weights_), parts = std::ssize(parts_);
  means_.resize(size);
  squares_.resize(size);
  std::vector<float*> gradients;
  for (Part& part : parts_) {
    part.gradient.resize(size);
    gradients.push_back(part.gradient.data());
  }
  for (; step_ < end_step; ++step_) {
    job_.split(parts, 1, [&](Index i, Index /*end*/, int /*worker*/) {
      Part& part = parts_[i];
      part.fill(panel_, sampler_, span, (step_ * parts + i) * kPart, kPart);
      if (part.batch.size() == 0) return;
      part.batch.forward({weights_.data()});
      part.batch.backward({weights_.data()}, part.outcomes, 0, part.gradient.data());
    });
    const auto taken = static_cast<double>(step_ + 1);
    const double rate = kRate * std::min(taken / kWarmUp, 1 - static_cast<double>(step_) /
                                                                  static_cast<double>(steps_));
    const simd::AdamStep adam{.rate = static_cast<float>(rate),
                              .mean_gain = static_cast<float>(std::max(0.2, 1 / taken)),
                              .square_gain = static_cast<float>(std::max(0.02, 1 / taken))};
    job_.split(size, 2 * kPiece, [&](Index begin, Index end, int /*worker*/) {
      simd::loops<simd::NetworkLoops>().adam(adam, gradients.data(), parts, begin, end,
                                             means_.data(), squares_.data(), weights_.data());
    });
    job_.advance((step_ + 1) * progress / steps_ - step_ * progress / steps_);
  }
}

Singles Adapter::mixed(double share) const {
  Singles weights = prior::trained_parameters();
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = prior::to_half(std::lerp(weights[i], weights_[i], static_cast<float>(share)));
  return weights;
}

// The least of a parabola through the held-out losses at the shares 0, 1/2 and 1, drawn toward the
// usual share.
Adapter::Verdict Adapter::judge() {
  constexpr double kUsualShare = 0.8;
  const std::array<Singles, 3> tried{mixed(0), mixed(0.5), mixed(1)};
  const Index pieces = (held_out_examples() + kPart - 1) / kPart;
  std::vector<std::array<double, 3>> sums(pieces);
  std::vector<Part> workspaces(job_.threads());
  job_.split(pieces, 1, [&](Index piece, Index /*end*/, int worker) {
    Part& part = workspaces[worker];
    part.fill(panel_, sampler_, Span::held_out, piece * kPart, kPart);
    std::vector<double> units(part.outcomes.size());
    for (std::size_t share = 0; share < tried.size() && part.batch.size() > 0; ++share) {
      part.batch.forward({tried[share].data()});
      for (Index i = 0; i < part.batch.size(); ++i) {
        const prior::Distribution forecast = part.batch.forecast(i);
        const double loss = forecast.pinball(part.outcomes[i]);
        if (share == 0) units[i] = forecast.spread() + 0.2 * loss + 0.05 * part.batch.frame(i).unit;
        if (units[i] > 0) sums[piece][share] += std::min(loss / units[i], 10.0);
      }
    }
  });
  const std::array<double, 3> losses = summed(sums);
  const double curvature = 2 * (losses[0] - 2 * losses[1] + losses[2]);
  const double slope = losses[2] - losses[0] - curvature;
  const double pull = 0.02 * losses[0] + 1e-300;
  const double share = std::clamp(
      (2 * pull * kUsualShare - slope) / (2 * (std::max(curvature, 0.0) + pull)), 0.0, 1.0);
  return {share, -(slope + curvature * share) * share / (losses[0] + 1e-300)};
}

// The share with the least loss beside the trained prior, which has seen none of these outcomes.
double Adapter::input_share() const {
  constexpr std::array kShares{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7};
  constexpr Index kExamples = 256;
  std::vector<std::array<double, kShares.size()>> losses(kExamples);
  job_.split(panel_.columns() > 1 ? kExamples : 0, 1,
             [&](Index number, Index /*end*/, int /*worker*/) {
               const auto [series, origin, steps] = sampler_.draw(Span::all, -1 - number);
               const Member& member = *panel_.member(series);
               const Subject subject(panel_.settings(), member, panel_.study(series));
               Outlook outlook(subject.sources(), origin);
               const std::span<const Outlook::Step> made = outlook.rehearse(steps);
               InputPrecedents precedents(outlook.layout());
               for (std::size_t i = 0; i < steps.size(); ++i) {
                 const prior::Distribution& forecast = made[i].forecast;
                 const InputPrecedents::Moves moves = precedents.toward(steps[i], forecast);
                 const double outcome = member.given.at(0, origin + steps[i] - 1);
                 const double unit = forecast.spread() + 0.2 * forecast.pinball(outcome);
                 for (std::size_t k = 0; k < kShares.size() && unit > 0; ++k) {
                   prior::Distribution mixed = forecast;
                   moves.apply(kShares[k], mixed);
                   losses[number][k] += mixed.pinball(outcome) / unit;
                 }
               }
             });
  const auto sums = summed(losses);
  return kShares[std::ranges::min_element(sums) - sums.begin()];
}

Mixture Adapter::calibration(const Pooled& pooled) const {
  struct Scored {
    Index step;
    Outlook::Step made;
    double outcome;
  };
  std::vector<std::vector<Scored>> scored(held_out_examples());
  job_.split(std::ssize(scored), 1, [&](Index number, Index /*end*/, int /*worker*/) {
    const auto [series, origin, steps] = sampler_.draw(Span::held_out, number);
    const Member& member = *panel_.member(series);
    const Subject subject(panel_.settings(), member, panel_.study(series), &pooled);
    Outlook outlook(subject.sources(), origin);
    const std::span<const Outlook::Step> made = outlook.rehearse(steps);
    for (std::size_t i = 0; i < steps.size() && outlook.batch().size() > 0; ++i) {
      const double outcome = member.given.at(0, origin + steps[i] - 1);
      if (!std::isnan(outcome)) scored[number].push_back({steps[i], made[i], outcome});
    }
  });
  Mixture mixture;
  for (const std::vector<Scored>& example : scored) {
    for (const auto& [step, made, outcome] : example) {
      prior::Distribution forecast = made.prior;
      mixture.calibrate(step, made.circumstances, forecast);
      mixture.learn_spread(step, made.circumstances, forecast, outcome);
    }
  }
  // All these outcomes come from one stretch of time, so they say less than their number would.
  mixture.temper(0.5);
  return mixture;
}

}  // namespace

Pooled adapt(const Panel& panel, Job& job, Index progress) {
  constexpr Index kLeastSteps = 12;
  constexpr double kWorthwhile = 0.01;
  Adapter adapter(panel, job);
  Pooled pooled;
  if (adapter.steps() < kLeastSteps) return pooled;
  adapter.learn(Span::earlier, adapter.steps() * 2 / 5, progress);
  const auto [share, gain] = adapter.judge();
  pooled.input_share = adapter.input_share();
  pooled.weights = adapter.mixed(share);
  pooled.mixture = adapter.calibration(pooled);
  if (gain < kWorthwhile) return pooled;
  adapter.learn(Span::all, adapter.steps(), progress);
  pooled.weights = adapter.mixed(share);
  return pooled;
}

}  // namespace analogon::panel
