#include "analogon/gp/gap_test.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "analogon/gp/algebra.hpp"
#include "analogon/gp/chi_squared.hpp"
#include "analogon/gp/error_covariance.hpp"
#include "analogon/gp/tails.hpp"

namespace analogon::gp {
namespace {

// W with W' gram W = I, from the first columns that earlier ones do not nearly span.
struct Whitening {
  Whitening(Block gram, Index most) : matrix(gram.rows, std::min(most, gram.rows), 0.0) {
    double largest = 0;
    for (Index j = 0; j < gram.rows; ++j) largest = std::max(largest, gram(j, j));
    for (Index j = 0; j < gram.rows && std::ssize(kept) < most; ++j) {
      const Block fresh = matrix.column_range(std::ssize(kept), 1);
      fresh.fill(0);
      fresh(j, 0) = 1;
      double left = gram(j, j);
      for (Index k = 0; k < std::ssize(kept); ++k) {
        const double along =
            std::inner_product(matrix.column(k), matrix.column(k) + j, gram.column(j), 0.0);
        fresh.add(-along, matrix.column_range(k, 1));
        left -= square(along);
      }
      if (!(left > 1e-6 * gram(j, j) && left > 1e-11 * largest)) continue;
      for (Index i = 0; i <= j; ++i) fresh(i, 0) /= std::sqrt(left);
      kept.push_back(j);
    }
    matrix.columns = std::ssize(kept);
  }

  Matrix matrix;
  std::vector<Index> kept;
};

// A run of the orthonormal shapes.
struct Resolution {
  Index first;
  Index count;
  double weight;
};

// Counts and proportions mostly differ by a constant ratio. Subjects that start alike part by
// slope.
std::vector<Resolution> resolutions(Index shapes, Index lines, bool on_link, bool by_subject) {
  std::vector<Resolution> all{{0, 1, on_link ? 1.3 : 0.45}};
  if (lines > 1) all.insert(all.end(), {{1, lines - 1, by_subject ? 0.35 : 0.1}, {0, lines, 0.25}});
  for (double weight = 0.1; all.back().count < shapes; weight *= 0.6) {
    all.push_back({0, std::min(2 * all.back().count, shapes), weight});
  }
  double total = 0;
  for (const Resolution& one : all) total += one.weight;
  for (Resolution& one : all) one.weight /= total;
  return all;
}

// A p-value near 1 would cancel any evidence in the others, so none counts as more than 0.9.
// That, and their dependence, makes the level of F tests 5.6% at 5%, and counting the result as the
// least of 1.25 tests brings it to 4.5%. Hotelling's tests of subjects need only 1.1.
double cauchy_combination(const std::vector<Resolution>& all, Values p, bool by_subject) {
  if (all.size() == 1) return p[0];
  double sum = 0;
  for (std::size_t r = 0; r < all.size(); ++r) {
    sum += all[r].weight / std::tan(std::numbers::pi * std::clamp(p[r], 1e-300, 0.9));
  }
  return -std::expm1((by_subject ? 1.1 : 1.25) *
                     std::log1p(-std::atan2(1, sum) / std::numbers::pi));
}

// The independent units' shares in the score: the residuals of the shapes times those of y.
class UnitScores {
 public:
  UnitScores(const Gap& gap, Block whitening, Values groups, Job& job) {
    const Sample& sample = gap.model.sample();
    const Gap::At at = gap.at(sample.x(), sample.basis(), false, job);
    const ErrorCovariance errors(sample,
                                 gap.model.choice(gap.choice).noise + gap.model.jitter(gap.choice));
    const Index n = sample.size();
    Matrix shapes = algebra().product(Form::ab, at.rests, whitening);
    const Matrix rests(n, 2);  // of y, and of the gap's level
    std::vector<double> column(n);
    for (Index j = 0; j < shapes.columns; ++j) {
      std::copy_n(shapes.column(j), n, column.begin());
      for (Index i = 0; i < n; ++i) shapes(i, j) = column[errors.rows()[i]];
    }
    for (Index i = 0; i < n; ++i) {
      rests(i, 0) = sample.y()[errors.rows()[i]] - at.means[errors.rows()[i]];
      rests(i, 1) = shapes(i, 0);
    }
    if (sample.errors().deviations.columns() == 0) {
      errors.whiten(shapes);
      errors.whiten(rests);
      scale_rows(shapes, {rests.data, static_cast<std::size_t>(n)});
      scores_ = std::move(shapes);
      return;
    }
    errors.solve(rests);
    const Index units = std::ssize(errors.subjects());
    scores_ = Matrix(units, shapes.columns);
    level_scores_ = Matrix(units, shapes.columns);
    for (Index unit = 0; unit < units; ++unit) {
      const auto [first, count] = errors.subjects()[unit];
      const Matrix sums = algebra().product(Form::atb, rests.row_range(first, count),
                                            shapes.row_range(first, count));
      scores_.row_range(unit, 1).assign(sums.row_range(0, 1));
      level_scores_.row_range(unit, 1).assign(sums.row_range(1, 1));
      const auto own = std::span(errors.rows()).subspan(first, count);
      sides_.push_back(static_cast<int>(groups[own[0]]));
      for (const Index row : own) crossed_ = crossed_ || groups[row] != groups[own[0]];
    }
    if (crossed_) sides_.clear();
  }

  Index units() const { return scores_.rows; }

  // The sampling variance of one shape's score.
  double variance(Index shape) const {
    const Values own(scores_.column(shape), units());
    const double mean = mean_of(own);
    double sum = 0;
    for (const double score : own) sum += square(score - mean);
    return sum * units() / std::max(units() - 1.0, 1.0);
  }

  // Hotelling's p-value at each resolution, had the level been `shift` standard errors lower.
  std::vector<double> p_values(const std::vector<Resolution>& all, double shift) const {
    Matrix moved;
    if (shift != 0) {
      moved = Matrix::copy_of(scores_);
      moved.add(-shift, level_scores_);
    }
    const Block scores = shift != 0 ? moved : scores_;
    const Matrix total = algebra().product(Form::ab, Matrix(1, units(), 1.0), scores);
    Matrix pooled;
    if (!sides_.empty()) {
      pooled = Matrix::copy_of(scores);
      scale_rows(pooled, pooling());
    }
    const Block weighted = sides_.empty() ? scores : pooled;
    const Matrix products = algebra().product(Form::atb, weighted, weighted);
    std::vector<double> p;
    for (const auto [first, count, weight] : all) {
      const Whitening white(products.row_range(first, count).column_range(first, count), count);
      const Index dof = white.matrix.columns;
      double explained = 0, inflation = 1;
      if (dof > 0) {
        add_row_norms(algebra().product(Form::ab, total.column_range(first, count), white.matrix),
                      1.0 / units(), &explained);
        if (!sides_.empty()) {
          inflation = imbalance(
              algebra().product(Form::ab, scores.column_range(first, count), white.matrix));
        }
      }
      const double freedom = static_cast<double>(units() - dof - (crossed_ ? 0 : 1));
      const double odds = explained / std::max(1 - explained, 1e-3 / units());
      p.push_back(f_tail(odds * freedom / dof / inflation, dof, freedom));
    }
    return p;
  }

 private:
  // The subjects of a small group have large scores only because each counts for more. These
  // factors undo that, so that all subjects inform one covariance, as in the two-sample test.
  std::vector<double> pooling() const {
    std::array<double, 2> influence{}, size{};
    for (Index unit = 0; unit < units(); ++unit) {
      influence[sides_[unit]] += std::max(level_scores_(unit, 0), 1e-300);
      size[sides_[unit]] += 1;
    }
    std::vector<double> factors;
    factors.reserve(sides_.size());
    for (const int side : sides_) {
      factors.push_back(std::sqrt(sum_of(influence) / units() * size[side] / influence[side]));
    }
    return factors;
  }

  // Welch's variance over the pooled one, if that is well above 1: the smaller group varies more.
  double imbalance(Block scores) const {
    const std::vector<double> factors = pooling();
    const Matrix means(2, scores.columns, 0.0);
    const auto second = static_cast<double>(std::ranges::count(sides_, 1));
    const std::array size{units() - second, second};
    for (Index unit = 0; unit < units(); ++unit) {
      means.row_range(sides_[unit], 1).add(1 / size[sides_[unit]], scores.row_range(unit, 1));
    }
    double apart = 0, together = 0;
    for (Index unit = 0; unit < units(); ++unit) {
      const int side = sides_[unit];
      for (Index j = 0; j < scores.columns; ++j) {
        const double squared = square(scores(unit, j) - means(side, j));
        apart += squared * size[side] / std::max(size[side] - 1, 1.0);
        together += squared * square(factors[unit]) * units() / std::max(units() - 2.0, 1.0);
      }
    }
    return apart > 1.3 * together ? apart / together : 1;
  }

  Matrix scores_, level_scores_;  // the second is what a level of one standard error would add
  std::vector<int> sides_;        // each subject's group, unless some are in both
  bool crossed_ = false;
};

Index most_shapes(const Sample& sample) { return std::max<Index>(sample.size() / 4, 2); }

Index lines_among(const Whitening& white, Index lines) {
  return std::ranges::count_if(white.kept, [&](Index column) { return column < lines; });
}

double statistic_of(double p, Index dof) { return p < 1 ? chi_squared_critical(p, dof) : 0; }

}  // namespace

void include_p_value(Test& test, double p) {
  test.p_value.include(p);
  test.statistic = {statistic_of(test.p_value.upper, test.dof),
                    statistic_of(test.p_value.lower, test.dof)};
}

// With k shapes free and the common factor of all variances integrated out, a model's evidence is
// |K|^-1/2 |A|^-1/2 rest^-(n - 1 - k)/2, where A is the information of the level and those shapes,
// and `rest` is the misfit that they leave.
Range p_values_in_doubt(std::span<const Gap> gaps, Values priors, const GapTestOptions& options,
                        Job& job) {
  const Sample& sample = gaps[0].model.sample();
  std::vector<Whitening> whites;
  whites.reserve(gaps.size());
  Index shapes = most_shapes(sample);
  for (const Gap& gap : gaps) shapes = whites.emplace_back(gap.information, shapes).matrix.columns;
  if (shapes == 0) return {1, 1};
  const std::vector<Resolution> all =
      resolutions(shapes, lines_among(whites.back(), options.lines), options.on_link, false);
  const Matrix logs(std::ssize(gaps), std::ssize(all)), tails(logs.rows, logs.columns);
  for (Index m = 0; m < logs.rows; ++m) {
    const Gap& gap = gaps[m];
    const Matrix z = algebra().product(Form::ab, gap.score, whites[m].matrix);
    const double base =
        std::log(priors[m]) + gap.model.likelihood(gap.choice, job) + gap.misfit / 2;
    for (Index r = 0; r < logs.columns; ++r) {
      const auto [first, count, weight] = all[r];
      double rest = gap.misfit, tested = 0;
      logs(m, r) = base;
      for (Index j = 0; j < first + count; ++j) {
        rest -= square(z(0, j));
        if (j >= first) tested += square(z(0, j));
        logs(m, r) += std::log(whites[m].matrix(whites[m].kept[j], j));
      }
      rest = std::max(rest, 1e-12 * gap.misfit);
      const auto freedom = static_cast<double>(sample.size() - 1 - first - count);
      logs(m, r) -= freedom / 2 * std::log(rest);
      tails(m, r) = f_tail(tested / count / (rest / freedom), count, freedom);
    }
  }
  std::vector<double> averaged(all.size()), likeliest(all.size());
  for (Index r = 0; r < logs.columns; ++r) {
    const Index best =
        std::max_element(logs.column(r), logs.column(r) + logs.rows) - logs.column(r);
    likeliest[r] = tails(best, r);
    double total = 0;
    for (Index m = 0; m < logs.rows; ++m) {
      const double weight = std::exp(logs(m, r) - logs(best, r));
      total += weight;
      averaged[r] += weight * tails(m, r);
    }
    averaged[r] /= total;
  }
  Range p;
  p.include(cauchy_combination(all, averaged, false));
  p.include(cauchy_combination(all, likeliest, false));
  return p;
}

double design_effect(const Gap& gap, Values groups, Index lines, Job& job) {
  const Whitening white(gap.information, lines);
  if (white.kept.empty()) return 1;
  const UnitScores scores(gap, white.matrix, groups, job);
  double most = 1;
  for (Index j = 0; j < white.matrix.columns; ++j) most = std::max(most, scores.variance(j));
  return most;
}

Test test_gap(const Gap& gap, const GapTestOptions& options, Job& job) {
  const Sample& sample = gap.model.sample();
  const bool by_subject = sample.errors().deviations.columns() > 0;
  Index most = most_shapes(sample);
  if (by_subject) {
    std::vector<double> labels(sample.subjects().begin(), sample.subjects().end());
    std::ranges::sort(labels);
    most = std::max<Index>((std::unique(labels.begin(), labels.end()) - labels.begin()) / 2, 1);
  }
  const Whitening white(gap.information, most);
  Test test{};
  test.dof = 1;
  test.p_value = {1, 1};
  test.precise_p_value = 1;
  if (!white.kept.empty()) {
    const std::vector<Resolution> all = resolutions(
        white.matrix.columns, lines_among(white, options.lines), options.on_link, by_subject);
    const Matrix z = algebra().product(Form::ab, gap.score, white.matrix);
    std::optional<UnitScores> units;
    if (by_subject) units.emplace(gap, white.matrix, options.groups, job);
    const auto p_values = [&](double shift) {
      if (by_subject) return units->p_values(all, shift);
      std::vector<double> p;
      for (const auto [first, count, weight] : all) {
        double sum = 0;
        for (Index j = first; j < first + count; ++j) sum += square(z(0, j) - (j == 0 ? shift : 0));
        p.push_back(f_tail(sum / count, count, options.freedom));
      }
      return p;
    };

    const std::vector<double> central = p_values(0);
    std::size_t leading = 0;
    for (std::size_t r = 1; r < all.size(); ++r) {
      if (central[r] / all[r].weight < central[leading] / all[leading].weight) leading = r;
    }
    test.dof = all[leading].count;
    test.precise_p_value = cauchy_combination(all, central, by_subject);
    test.p_value = {test.precise_p_value, test.precise_p_value};
    const double reach = options.imprecision * std::sqrt(std::max(gap.information(0, 0), 0.0));
    for (const double shift : {-reach, reach, std::clamp(z(0, 0), -reach, reach)}) {
      test.p_value.include(cauchy_combination(all, p_values(shift), by_subject));
    }
    if (!by_subject && options.confirm && test.p_value.upper < options.alpha) {
      const std::vector<double> robust =
          UnitScores(gap, white.matrix, options.groups, job).p_values(all, 0);
      double confirmed = robust[leading];
      for (std::size_t r = 0; r < all.size(); ++r) {
        confirmed = std::min(confirmed, std::max(robust[r], central[r] / all[r].weight));
      }
      // A profile is least sure where rows are sparse, so there the scores must make the whole
      // case.
      if (!sample.errors().noise.empty()) confirmed = cauchy_combination(all, robust, false);
      test.unconfirmed = confirmed > test.p_value.upper;
      test.p_value.include(confirmed);
    }
  }
  include_p_value(test, test.precise_p_value);
  test.precise_statistic = statistic_of(test.precise_p_value, test.dof);
  return test;
}

}  // namespace analogon::gp
