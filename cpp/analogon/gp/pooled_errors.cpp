// The rows, and the model of their errors, for a PooledPair.
#include <cmath>
#include <map>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/pooled_pair.hpp"

namespace analogon::gp {
namespace {

// In the first group, in the second, and in both.
std::array<Index, 3> count_subjects(Values subjects, Values groups) {
  std::map<double, std::array<bool, 2>> seen;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    seen[subjects[i]][static_cast<Index>(groups[i])] = true;
  }
  std::array<Index, 3> counts{};
  for (const auto& [subject, in] : seen) {
    counts[0] += in[0] ? 1 : 0;
    counts[1] += in[1] ? 1 : 0;
    counts[2] += in[0] && in[1] ? 1 : 0;
  }
  return counts;
}

// The groups may differ beyond the region, so rows there are left out on each side where both have
// some. All are kept if that would leave a group none.
PairRows rows_in(const Region& region, const PairRows& all) {
  const Region common = Region::common_to(all.extent_of(0), all.extent_of(1));
  Region kept = region;
  for (Index j = 0; j < all.inputs; ++j) {
    if (region.sides[j].lower <= common.sides[j].lower) kept.sides[j].lower = -kInfinity;
    if (region.sides[j].upper >= common.sides[j].upper) kept.sides[j].upper = kInfinity;
  }
  std::vector<Index> rows;
  for (Index i = 0; i < all.size(); ++i) {
    if (kept.holds_any(row_range(all.table(), i, 1))) rows.push_back(i);
  }
  PairRows inside(all.view(), rows, 1);
  return inside.rows_of(0).empty() || inside.rows_of(1).empty() ? all : inside;
}

// Turns the groups' noises into one for each row, or into one for all as a start.
void pool_noises(PairRows& rows, FitOptions& options, Job& job) {
  const std::vector<double> given = options.kernels.front().noises;
  for (Index g = 0; !rows.noise.empty() && g < 2; ++g) {
    const Sample own = rows.sample_of(g);
    if (!own.noise().empty()) continue;
    FitOptions alone = options;
    alone.kernels = {{options.kernels.front().kernel, {given[g]}}};
    const double noise = Fit(own, {}, alone, job).choices()[0].noise;
    for (const Index row : rows.rows_of(g)) rows.noise[row] = noise;
  }
  const bool apart = rows.noise.empty() && std::abs(given[0] - given[1]) > 0;
  if (apart && options.tuning.hold_noise) {
    for (const double group : rows.groups) rows.noise.push_back(given[static_cast<Index>(group)]);
  }
  for (Hyperparameters& values : options.kernels) {
    values.noises = {rows.noise.empty() ? std::fmax(values.noises[0], values.noises[1]) : 0};
  }
}

}  // namespace

PooledPair::PooledPair(const PairRows& all, const StudyOptions& options, Job& job)
    : options_(options), rows_(rows_in(options.region, all)), job_(job) {
  FitOptions settings = options.fit;
  settings.tuning.for_test = true;
  pool_noises(rows_, settings, job);
  finding_.subjects = count_subjects(rows_.subjects, rows_.groups);
  const auto [first, second, both] = finding_.subjects;
  given_subjects_ = first > 0;
  if (first + second - both == rows_.size()) rows_.subjects.clear();  // each has one row

  finding_.warp = learn_warp(blind_sample(), settings, job);
  rows_.x = finding_.warp.apply(rows_.table());
  extents_ = {rows_.extent_of(0), rows_.extent_of(1)};
  levels_ = std::ssize(distinct_values(rows_.table(), 0));
  // Shapes that wave between the points of a design could never be seen.
  const Index most = std::clamp<Index>(rows_.size() / 2, 16, 128);
  basis_.emplace(Region::common_to(extents_[0], extents_[1]),
                 rows_.inputs > 1 ? most : std::min<Index>({most, levels_ + 1, 32}));
  share_ = mean_of(rows_.groups);
  const Sample blind = blind_sample();
  spread_ = std::sqrt(Survey({&blind}).variance());

  variance_.emplace(blind, rows_.trials, options.outcome, finding_.warp, settings, job);
  finding_.outcome = variance_->outcome();
  // The variance of a 0 or 1 is that of its mean, and no other.
  if (finding_.outcome == Outcome::proportions && are_whole(rows_.y)) settings.learn_noise = false;
  link_slopes_ = variance_->at(rows_.table(), job);
  learn_errors(settings, free_shapes());
  if (finding_.dependence != Dependence::persistence || rows_.inputs > 1) return;
  // A clear gap that is more intricate than those shapes leaves errors that seem to persist. It
  // is taken for one if more shapes explain three quarters of them.
  Fit plain = *fit_;
  Finding first_found = finding_;
  learn_errors(settings, std::min<Index>({rows_.size() / 4, 16, basis_->size()}));
  if (4 * fit_->choices()[0].noise < plain.choices()[0].noise) return;
  fit_ = std::move(plain);
  finding_ = std::move(first_found);
}

Sample PooledPair::blind_sample() const {
  return {{rows_.table(), rows_.y, {}, rows_.noise, rows_.subjects}, Prior::constant};
}

Sample PooledPair::like(const Sample& source, Sample sample) {
  sample.set_subjects({source.subjects().begin(), source.subjects().end()});
  sample.set_errors(source.errors(), source.scales());
  return sample;
}

std::vector<double> PooledPair::contrasts(Index count, Values sizes, bool ones) const {
  const Index width = count + (ones ? 1 : 0);
  std::vector<double> columns(rows_.size() * width, 1), shapes(basis_->size());
  for (Index i = 0; i < rows_.size(); ++i) {
    basis_->write(rows_.table().row(i), shapes.data(), count);
    const double factor = (share_ - rows_.groups[i]) * sizes[i];
    for (Index j = 0; j < count; ++j) columns[i * width + j] = factor * shapes[j];
  }
  return columns;
}

Index PooledPair::free_shapes() const {
  const Index n = rows_.size();
  const Index most = rows_.inputs == 1 ? 8 : basis_->lines();
  Index free = std::min(std::max<Index>(n / 25, n >= 8 ? 2 : 1), most);
  if (rows_.inputs == 1 && levels_ <= std::min<Index>(n / 4, 16)) free = levels_;
  return std::min(free, basis_->size());
}

void PooledPair::learn_errors(const FitOptions& settings, Index free) {
  const Index n = rows_.size();
  const bool many = n > kManyRows && rows_.subjects.empty();
  const std::vector<double> columns = contrasts(free, link_slopes_, !many);
  Sample sample = many ? blind_sample()
                       : Sample({rows_.table(), rows_.y, as_table(columns, free + 1), rows_.noise,
                                 rows_.subjects},
                                Prior::functions);
  if (finding_.outcome != Outcome::continuous) {
    std::vector<double> scales = link_slopes_;
    for (std::size_t i = 0; i < rows_.trials.size(); ++i) scales[i] /= rows_.trials[i];
    sample.set_errors({}, std::move(scales));
  }
  fit_.emplace(std::move(sample), finding_.warp, settings, job_);
  if (many) remove_gap(columns);
  if (!rows_.subjects.empty()) {
    finding_.dependence = Dependence::subjects;
    fit_->learn_correlation(rows_.subjects, Correlation::deviations, job_);
  } else {
    fit_->learn_noise(rows_.groups, job_);
    finding_.interpolates = fit_->leverage() > 0.5;
    finding_.uneven_noise = !fit_->sample().errors().noise.empty();
    // Subjects that were given, with a row each, are independent by the user's word.
    if (!given_subjects_) {
      finding_.dependence = learn_dependence(*fit_, rows_.groups, job_);
    }
  }
  finding_.persistence = fit_->sample().errors().persistence;
  if (finding_.dependence == Dependence::repeats) {
    finding_.subjects = count_subjects(fit_->sample().subjects(), rows_.groups);
  }
}

void PooledPair::remove_gap(const std::vector<double>& columns) {
  Model model = model_of(*fit_, columns);
  const Gap gap(model, 0, job_);
  const Index count = gap.score.columns;
  for (Index j = 0; j < count; ++j) gap.information(j, j) += 1e-9 * gap.information(0, 0);
  if (!algebra().cholesky(gap.information)) return;
  algebra().solve_transposed(gap.information, gap.score);
  double explained = 0;
  add_row_norms(gap.score, 1, &explained);
  if (explained < 0.005 * rows_.size()) return;  // it would not move the noise
  algebra().solve(gap.information, gap.score);
  std::vector<double> y = rows_.y;
  for (Index i = 0; i < rows_.size(); ++i) {
    y[i] -= std::inner_product(gap.score.data, gap.score.data + count, &columns[i * count], 0.0);
  }
  fit_->retune(like(fit_->sample(), {{rows_.table(), y, {}, rows_.noise}, Prior::constant}), job_);
}

Model PooledPair::model_of(const Fit& fit, const std::vector<double>& columns) const {
  Sample sample(
      {rows_.table(), rows_.y, as_table(columns, std::ssize(columns) / rows_.size()), rows_.noise},
      Prior::carried);
  return {like(fit.sample(), std::move(sample)), fit.choices(), fit.method(), {}, job_};
}

}  // namespace analogon::gp
