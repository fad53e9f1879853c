#include "analogon/gp/tuning.hpp"

#include <cmath>
#include <optional>

#include "analogon/support/errors.hpp"

namespace analogon::gp {
namespace {

constexpr double kRough = 1e-3;  // what a climb may leave ungained: on a miniature,
constexpr double kFine = 1e-4;   // and on all the data
// Past this many rows a step takes long, so a climb ends at the first that gains next to nothing.
constexpr Index kCostlyRows = 2000;
constexpr double kEnoughRoughly = 1;
constexpr double kEnoughFinely = 0.1;

struct Part {
  const Sample* sample;
  Index owner;  // the sample whose noise it has
};

// The samples, or miniatures of them.
struct Stage {
  Stage(const Samples& samples, const Survey& survey, Index size, Method full_method) {
    miniatures.reserve(2 * samples.size());
    for (Index s = 0; s < std::ssize(samples); ++s) {
      if (samples[s]->size() <= size + size / 3) {
        parts.push_back({samples[s], s});
        continue;
      }
      for (Sample& part : miniature(*samples[s], survey, size)) {
        parts.push_back({&miniatures.emplace_back(std::move(part)), s});
      }
    }
    for (const Part& part : parts) rows += part.sample->size();
    // An exact solver is quicker on few rows than inducing points are.
    const bool quicker = full_method.kind == SolverKind::inducing && !complete() && size <= 1500 &&
                         samples[0]->subjects().empty();
    if (!quicker) method = std::move(full_method);
  }

  bool complete() const { return miniatures.empty(); }

  std::vector<Sample> miniatures;
  std::vector<Part> parts;
  Index rows = 0;
  Method method;
};

// A floor under the noise, in proportion to the kernel, keeps K factorisable wherever a climb goes.
double noise_floor(const Kernel& kernel, Values point) {
  return kLeastJitter * kernel.diagonal(point);
}

// A test takes its kernel as known. On few rows the likelihood
// alone often leaves almost no noise, and equal curves then look different. So there it is
// multiplied by each noise variance that moves: a flat prior on the variance, not on its logarithm.
// One sample with few rows for each length has the same fault, and gets the same prior.
class RestrictedLikelihood final : public Objective {
 public:
  // The job moves a little of the way toward `goal` with each value.
  RestrictedLikelihood(const SearchSpace& space, const Stage& stage, Values point, Job& job,
                       double goal, bool for_test)
      : space_(space), stage_(stage), point_(point), job_(job), goal_(goal) {
    const bool careful = for_test || space.scarcity() > 0;
    for (Index s = 0; careful && s < space.samples(); ++s) {
      if (space.moves_noise(s)) cautious_.push_back(s);
    }
  }

  double value(const std::vector<double>& at) override {
    job_.stage(job_.stage_end() + (goal_ - job_.stage_end()) / 12);
    job_.poll();
    at_ = at;
    values_ = space_.decode(at);
    solvers_.clear();
    likelihoods_.clear();
    const double floor = noise_floor(values_.kernel, point_);
    double total = space_.length_prior(at);
    for (const Index s : cautious_) total += std::log(values_.noises[s]);
    for (const auto& [sample, owner] : stage_.parts) {
      solvers_.push_back(
          stage_.method.make(*sample, values_.kernel, values_.noises[owner] + floor));
      if (!solvers_.back()->learn(job_)) return -kInfinity;
      total += likelihoods_.emplace_back(*sample, *solvers_.back()).value;
    }
    return total;
  }

  std::vector<double> gradient() override {
    std::vector<double> kernel(values_.kernel.parameter_count()), noises(values_.noises.size());
    double floor_slope = 0;
    for (std::size_t i = 0; i < solvers_.size(); ++i) {
      const bool costly = stage_.parts[i].sample->size() > kCostlyRows;
      const std::vector<double> part = costly
                                           ? solvers_[i]->rough_gradient(likelihoods_[i].mix, job_)
                                           : solvers_[i]->gradient(likelihoods_[i].mix, job_);
      for (std::size_t p = 0; p < kernel.size(); ++p) kernel[p] += part[p];
      noises[stage_.parts[i].owner] += part.back();
      floor_slope += kLeastJitter * part.back();
    }
    for (const Index s : cautious_) noises[s] += 1 / values_.noises[s];
    const Matrix place = values_.kernel.features({point_.data(), 1, std::ssize(point_)}, point_);
    values_.kernel.add_gradient(place, place, {&floor_slope, 1, 1, 1}, kernel);
    std::vector<double> slopes = space_.encode_gradient(kernel, noises, at_);
    space_.length_prior(at_, slopes);
    return slopes;
  }

  // Scales all variances by their best common factor, which has a closed form. Returns the value.
  double value_at_best_scale(std::vector<double>& at) {
    const double found = value(at);
    if (!space_.scalable() || !std::isfinite(found)) return found;
    double misfit = 0, freedom = -2.0 * std::ssize(cautious_);
    for (const Likelihood& part : likelihoods_) {
      misfit += part.misfit;
      freedom += part.freedom;
    }
    const double factor = std::clamp(misfit / std::max(freedom, 1.0), 1e-6, 1e6);
    space_.rescale(at, factor);
    return found + (misfit - misfit / factor - freedom * std::log(factor)) / 2;
  }

 private:
  const SearchSpace& space_;
  const Stage& stage_;
  Values point_;
  Job& job_;
  double goal_;
  std::vector<Index> cautious_;  // the samples whose noise has that prior
  std::vector<double> at_;
  Hyperparameters values_;
  std::vector<std::unique_ptr<Solver>> solvers_;
  std::vector<Likelihood> likelihoods_;
};

void sort_best_first(std::vector<Climb>& climbs) {
  std::stable_sort(climbs.begin(), climbs.end(),
                   [](const Climb& a, const Climb& b) { return a.value > b.value; });
}

// Raises each length that may move to at least the spread of its input, and holds it there.
Hyperparameters smoothed(Hyperparameters values, const Survey& survey) {
  Hyperparameters blank = values;
  for (Factor& factor : blank.kernel.factors) std::ranges::fill(factor.lengths, kMissing);
  const Kernel typical = completed(blank, survey).kernel;
  for (std::size_t f = 0; f < typical.factors.size(); ++f) {
    Factor& factor = values.kernel.factors[f];
    if (factor.hold_lengths || factor.shape == Shape::linear) continue;
    for (std::size_t j = 0; j < factor.lengths.size(); ++j) {
      factor.lengths[j] = std::max(factor.lengths[j], typical.factors[f].lengths[j]);
    }
    factor.hold_lengths = true;
  }
  return values;
}

class Tuner {
 public:
  Tuner(const Samples& samples, const Survey& survey, const Method& method, bool for_test, Job& job)
      : samples_(samples),
        survey_(survey),
        method_(method),
        whole_(samples, survey, survey.rows(), method),
        for_test_(for_test),
        job_(job) {}

  // The best hyperparameters that a search from many starts finds.
  Tuned search(const Hyperparameters& given, NoiseRole role, double goal) {
    const SearchSpace space(given, role, samples_, survey_);
    const Index inputs = samples_[0]->x().columns;
    const bool linear_cost = method_.choose(given.kernel, 1, inputs) == SolverKind::state_space;
    std::vector<Climb> climbs;
    bool informed = false;  // whether the last stage saw clear signal
    Index last_rows = 0;
    for (Index size = linear_cost ? 3000 : 300;; size *= linear_cost ? 20 : 5) {
      const bool last = last_rows > 0 && 2 * size * std::ssize(samples_) >= survey_.rows();
      const Stage stage(samples_, survey_, last ? survey_.rows() : size, method_);
      goal_ = stage.complete() ? goal : job_.stage_end() + (goal - job_.stage_end()) / 5;
      if (last_rows > 0) climbs = promoted(space, stage, std::move(climbs), last_rows);
      if (!informed) add_starts(space, stage, last_rows == 0 ? 3 : 1, climbs);
      for_each(space, stage, std::ssize(climbs), [&](Index i, RestrictedLikelihood& objective) {
        ascend(space, stage, objective, climbs[i]);
      });
      sort_best_first(climbs);
      const auto gains = [&](double least) {
        std::vector<double> flat = space.without_signal();
        return climbs.front().value >
               objective_for(space, stage, job_).value_at_best_scale(flat) + least;
      };
      if (stage.complete()) {
        Tuned best = result(space, climbs.front());
        // A rough kernel that only mimics noise would give a test hundreds of degrees of freedom.
        // So it must earn log(n), the Bayesian information criterion's price of two parameters.
        if (!for_test_ || informed || gains(std::log(stage.rows))) return best;
        return refine(smoothed(best.values, survey_), role);
      }
      informed = informed || gains(10);
      last_rows = stage.rows;
    }
  }

  // The nearest maximum.
  Tuned refine(const Hyperparameters& start, NoiseRole role) {
    const SearchSpace space(start, role, samples_, survey_);
    Climb climb = space.climb_from(space.given_start(), survey_.rows());
    RestrictedLikelihood objective = objective_for(space, whole_, job_);
    ascend(space, whole_, objective, climb);
    return result(space, climb);
  }

  double last_value() const { return last_value_; }

 private:
  Values point() const { return samples_[0]->x().row(0); }

  RestrictedLikelihood objective_for(const SearchSpace& space, const Stage& stage, Job& job) const {
    return {space, stage, point(), job, goal_, for_test_};
  }

  SolverKind solver_for(const SearchSpace& space, const Stage& stage) const {
    const Hyperparameters any = space.decode(space.given_start());
    return stage.method.choose(any.kernel, 1, samples_[0]->x().columns);
  }

  void ascend(const SearchSpace& space, const Stage& stage, Objective& objective,
              Climb& climb) const {
    const bool costly =
        stage.rows > kCostlyRows && solver_for(space, stage) != SolverKind::state_space;
    const double enough = stage.complete() ? kEnoughFinely : kEnoughRoughly;
    maximise(objective, space.lower(), space.upper(), stage.complete() ? kFine : kRough, climb,
             costly ? enough : 0);
  }

  // Small problems take a thread each; a large one has them all, and hears the watcher as it goes.
  void for_each(const SearchSpace& space, const Stage& stage, Index tasks,
                const std::function<void(Index, RestrictedLikelihood&)>& work) {
    const SolverKind kind = solver_for(space, stage);
    const bool small =
        space.size() <= 32 && kind != SolverKind::inducing &&
        stage.rows <= (kind == SolverKind::dense ? 400 * std::ssize(samples_) : 8000);
    job_.for_each(tasks, small && stage.rows >= 40 ? kInfinity : 0, [&](Index task) {
      Job alone;
      RestrictedLikelihood objective = objective_for(space, stage, small ? alone : job_);
      work(task, objective);
    });
  }

  // Adds the user's own start, and the best of `count` families that are not neighbours.
  void add_starts(const SearchSpace& space, const Stage& stage, Index count,
                  std::vector<Climb>& climbs) {
    auto families = space.start_families();
    std::vector<double> values(families.size(), -kInfinity);
    for_each(space, stage, std::ssize(families), [&](Index i, RestrictedLikelihood& objective) {
      for (std::vector<double> start : std::vector(families[i])) {
        const double value = objective.value_at_best_scale(start);
        if (!(value > values[i])) continue;
        values[i] = value;
        families[i].front() = std::move(start);
      }
    });
    if (climbs.empty() && space.has_given_start()) {
      climbs.push_back(space.climb_from(space.given_start(), stage.rows));
    }
    for (Index taken = 0; taken < count; ++taken) {
      const Index best = std::ranges::max_element(values) - values.begin();
      if (taken > 0 && values[best] == -kInfinity) break;
      climbs.push_back(space.climb_from(families[best].front(), stage.rows));
      for (Index i = std::max<Index>(best - 1, 0); i <= best + 1 && i < std::ssize(values); ++i) {
        values[i] = -kInfinity;
      }
    }
  }

  // Of the distinct summits of the last stage: the best on this one, and a close second.
  std::vector<Climb> promoted(const SearchSpace& space, const Stage& stage,
                              std::vector<Climb> climbs, Index last_rows) {
    const auto alike = [](const Climb& a, const Climb& b) { return a.value - b.value < 0.1; };
    climbs.erase(std::unique(climbs.begin(), climbs.end(), alike), climbs.end());
    std::erase_if(climbs, [best = climbs.front().value](const Climb& climb) {
      return climb.value < best - 20;
    });
    RestrictedLikelihood objective = objective_for(space, stage, job_);
    for (Climb& climb : climbs) {
      space.promote(climb, static_cast<double>(stage.rows) / last_rows);
      if (climbs.size() > 1) climb.value = objective.value(climb.at);
    }
    sort_best_first(climbs);
    const bool close = climbs.size() > 1 && climbs[1].value > climbs[0].value - 10;
    climbs.resize(close ? 2 : 1);
    return climbs;
  }

  Tuned result(const SearchSpace& space, const Climb& climb) {
    last_value_ = climb.value;
    Hyperparameters values = space.decode(climb.at);
    for (Index s = 0; s < std::ssize(samples_); ++s) {
      if (space.moves_noise(s)) values.noises[s] += noise_floor(values.kernel, point());
    }
    return {std::move(values), climb.converged};
  }

  const Samples& samples_;
  const Survey& survey_;
  const Method& method_;
  Stage whole_;
  bool for_test_;
  Job& job_;
  double goal_ = 0;
  double last_value_ = -kInfinity;
};

Hyperparameters stretched(Hyperparameters values, double length_factor) {
  for (Factor& factor : values.kernel.factors) {
    if (factor.shape == Shape::linear) continue;
    for (double& length : factor.lengths) length *= length_factor;
    factor.hold_lengths = true;
  }
  return values;
}

// Refuses now what the models would refuse after the search. Each kernel makes `copies` of them.
void check(const Samples& samples, const std::vector<Hyperparameters>& given, const Method& method,
           Index copies) {
  const Index inputs = samples[0]->x().columns;
  Index most_rows = 0, dense = 0;
  for (const Sample* sample : samples) {
    require(sample->x().columns == inputs, "one group has ", inputs, " inputs and the other ",
            sample->x().columns, "; give both the same");
    most_rows = std::max(most_rows, sample->size());
  }
  for (const Hyperparameters& values : given) {
    values.kernel.check(inputs, false);
    require(values.noises.size() == samples.size(), "give one noise for each sample");
    if (method.choose(values.kernel, most_rows, inputs) == SolverKind::dense) dense += copies;
  }
  check_dense_size(most_rows, dense);
}

bool is_complete(const Hyperparameters& values) {
  const auto whole = [](const std::vector<double>& numbers) {
    return std::ranges::none_of(numbers, [](double number) { return std::isnan(number); });
  };
  return whole(values.kernel.parameters()) && whole(values.noises) &&
         std::ranges::all_of(values.kernel.factors, whole, &Factor::origin);
}

}  // namespace

std::vector<Tuned> tune(const Samples& samples, const std::vector<Hyperparameters>& given,
                        const Method& method, const Tuning& tuning, Job& job) {
  check(samples, given, method,
        std::ssize(samples) * std::max<Index>(std::ssize(tuning.length_factors), 1));
  Index freedom = 0, least_freedom = samples[0]->size();
  for (const Sample* sample : samples) {
    const Index own = sample->size() - std::ssize(sample->span());
    freedom += own;
    least_freedom = std::min(least_freedom, own);
  }
  // One or two contrasts cannot tell signal from noise: the data's own scales are safer.
  const bool optimize = tuning.optimize && freedom >= 3;
  std::optional<Survey> survey;
  if (optimize || !std::ranges::all_of(given, is_complete)) survey.emplace(samples);

  std::vector<Tuned> results;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::vector<double>& noises = given[i].noises;
    NoiseRole role =
        std::abs(noises.front() - noises.back()) > 0 ? NoiseRole::separate : NoiseRole::common;
    if (tuning.hold_noise) role = NoiseRole::held;
    std::optional<Tuner> tuner;
    Tuned fitted{survey ? completed(given[i], *survey) : given[i]};
    if (optimize) {
      tuner.emplace(samples, *survey, method, tuning.for_test || samples.size() > 1, job);
      fitted = tuning.nearby ? tuner->refine(given[i], role)
                             : tuner->search(given[i], role, 0.9 * (i + 1) / given.size());
    }
    // Under a common noise, the scatter of the noisier group would pass for a difference. The gain
    // of 2 is a likelihood-ratio test at about 5%.
    if (tuner && role == NoiseRole::common && samples.size() > 1 && least_freedom >= 4) {
      const double common = tuner->last_value();
      Tuned apart = tuner->refine(fitted.values, NoiseRole::separate);
      if (tuner->last_value() > common + 2) {
        fitted = std::move(apart);
        role = NoiseRole::separate;
      }
    }
    if (tuning.length_factors.empty()) results.push_back(fitted);
    for (const double factor : tuning.length_factors) {
      Hyperparameters start = stretched(fitted.values, factor);
      results.push_back(tuner ? tuner->refine(start, role) : Tuned{std::move(start)});
    }
  }
  return results;
}

}  // namespace analogon::gp
