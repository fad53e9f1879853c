#include "analogon/gp/pairs.hpp"

#include <cmath>
#include <tuple>

#include "analogon/gp/tails.hpp"

namespace analogon::gp {

PairRows::PairRows(const Study& study, std::span<const Index> rows, Index second_group)
    : inputs(study.x.columns),
      x(gather_rows(study.x, rows)),
      y(gather_rows(study.y, rows)),
      groups(gather_rows(study.groups, rows)),
      subjects(gather_rows(study.subjects, rows)),
      trials(gather_rows(study.trials, rows)),
      noise(gather_rows(study.noise, rows)) {
  for (double& group : groups) group = group == static_cast<double>(second_group) ? 1 : 0;
}

std::vector<Index> PairRows::rows_of(Index group) const {
  std::vector<Index> rows;
  for (Index i = 0; i < size(); ++i) {
    if (groups[i] == static_cast<double>(group)) rows.push_back(i);
  }
  return rows;
}

Region PairRows::extent_of(Index group) const {
  return Region::around(as_table(gather_rows(table(), rows_of(group)), inputs));
}

Sample PairRows::sample_of(Index group) const {
  const PairRows own(view(), rows_of(group), 1);
  const bool known = !own.noise.empty() && !std::isnan(own.noise[0]);
  return {{own.table(), own.y, {}, known ? own.noise : Values{}}, Prior::constant};
}

std::vector<double> points_to_show(const StudyOptions& options, const Warp& warp, Index least) {
  const std::vector<Range>& sides = options.region.sides;
  const Index inputs = std::ssize(sides);
  if (inputs > 1 && options.grid.size() > 0) return options.grid.points;
  const Index size = std::max<Index>(least, inputs == 1 ? 201 : 1000);
  std::vector<double> points = warp.undo(options.region.warped(warp).grid(size).table());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = std::clamp(points[i], sides[i % inputs].lower, sides[i % inputs].upper);
  }
  if (inputs == 1)
    std::tie(points.front(), points.back()) = std::pair{sides[0].lower, sides[0].upper};
  return points;
}

void keep_likely(std::span<Model> models, const std::vector<Tuned>& tuned, double margin,
                 Finding& finding, Job& job) {
  std::vector<double> likelihoods(tuned.size());
  for (Model& model : models) {
    for (Index i = 0; i < model.choices(); ++i) likelihoods[i] += model.likelihood(i, job);
  }
  const std::vector<bool> wanted = likely_kernels(likelihoods, margin);
  const Index best = std::ranges::max_element(likelihoods) - likelihoods.begin();
  for (Index i = 0; i < std::ssize(tuned); ++i) {
    if (i == best) finding.likeliest = std::ssize(finding.kept);
    if (wanted[i]) finding.kept.push_back(i);
    finding.converged = finding.converged && tuned[i].converged;
  }
  finding.dropped = std::ssize(tuned) - std::ssize(finding.kept);
  finding.kernel = tuned[best].values.kernel;
  for (Model& model : models) {
    model.keep(wanted);
    for (Index i = 0; i < model.choices(); ++i) {
      finding.jitter = std::max(finding.jitter, model.jitter(i));
      finding.missed_variance = std::max(finding.missed_variance, model.missed_variance(i, job));
    }
  }
}

Finding compare_apart(const PairRows& rows, const StudyOptions& options, double band_alpha,
                      Job& job) {
  std::array samples{rows.sample_of(0), rows.sample_of(1)};
  const Samples both{samples.data(), &samples[1]};
  Method method = options.fit.method;
  if (options.fit.inducing > 0) method.inducing = spread_points(both, options.fit.inducing);
  const std::vector<Tuned> tuned = tune(both, options.fit.kernels, method, options.fit.tuning, job);
  const Settings settings{std::isnan(options.c) ? Settings{}.c : options.c, options.raw_units};
  std::vector<Model> models;
  for (Index g = 0; g < 2; ++g) {
    std::vector<Choice> choices;
    choices.reserve(tuned.size());
    for (const Tuned& one : tuned) choices.push_back({one.values.kernel, one.values.noises[g]});
    models.emplace_back(std::move(samples[g]), std::move(choices), method, settings, job);
  }

  Finding finding;
  keep_likely(models, tuned, options.likelihood_margin, finding, job);
  finding.inducing = std::ssize(method.inducing) / rows.inputs;
  const Grid grid = options.grid_size > 0 ? options.region.grid(options.grid_size) : options.grid;
  finding.comparison =
      compare(models[0], models[1], {options.region, grid, options.alpha, options.eps}, job);
  finding.points =
      points_to_show(options, {}, finding.comparison.tests[finding.likeliest].grid_size);
  const Table points = as_table(finding.points, rows.inputs);
  const std::array curves = compared_curves(models[0], models[1], points, job);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    finding.curves[i] = {curves[i].mean(), curves[i].interval(1 - options.alpha)};
  }
  // The base processes are rougher than any member, which adds a smooth term to them.
  const Matrix covariance = models[0].base_covariance(finding.likeliest, points, job);
  covariance.add(1, models[1].base_covariance(finding.likeliest, points, job));
  const double z = band_multiplier(band_alpha, kInfinity, spanning_angles(covariance));
  finding.band = curves[2].within(z);
  for (Index g = 0; g < 2; ++g) {
    finding.noise[g] = models[g].choice(finding.likeliest).noise + models[g].sample().mean_noise();
  }
  return finding;
}

}  // namespace analogon::gp
