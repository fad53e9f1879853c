#include "analogon/gp/gap.hpp"

#include <cmath>

#include "analogon/gp/algebra.hpp"

namespace analogon::gp {

// The columns of the Gram matrix are y, C, and the ones.
Gap::Gap(Model& pooled, Index kernel, Job& job) : model(pooled), choice(kernel) {
  const Block gram = model.gram(choice, job);
  const Index count = gram.rows - 2, ones = gram.rows - 1;
  const auto projected = [&](Index i, Index j) {
    return gram(i, j) - gram(i, ones) * (gram(j, ones) / gram(ones, ones));
  };
  misfit = projected(0, 0);
  information = Matrix(count, count);
  score = Matrix(1, count);
  for (Index j = 0; j < count; ++j) {
    score(0, j) = projected(0, 1 + j);
    for (Index i = 0; i < count; ++i) information(i, j) = projected(1 + i, 1 + j);
  }
}

Gap::At Gap::at(Table x, Table basis, bool variances, Job& job) const {
  const Index count = score.columns;
  Base base = model.base(choice, x, basis, variances, job);
  const Level level = model.level(choice, count, job);
  const Block gram = model.gram(choice, job), ones = base.residuals.column_range(count, 1);
  for (Index j = 0; j < count; ++j) {
    base.residuals.column_range(j, 1).add(-gram(1 + j, 1 + count) / level.information, ones);
  }
  for (Index i = 0; i < x.rows; ++i) base.means[i] += level.estimate * ones(i, 0);
  if (variances) add_row_norms(ones, 1 / level.information, base.variances.data());
  base.residuals.columns = count;
  return {std::move(base.means), std::move(base.variances), std::move(base.residuals)};
}

double Gap::imprecision(double c, double scale) const {
  return information(0, 0) > 0 ? c / (scale * information(0, 0)) : 0;
}

GapEstimate::GapEstimate(const Gap& gap, std::span<const Index> degrees, double spread)
    : mean(1, std::ssize(degrees), 0.0), covariance(mean.columns, mean.columns, 0.0) {
  constexpr int kSizes = 10;
  const Index count = mean.columns;
  const double most = 30 * spread;
  // No prior may claim to know the plainest bend better than the data could.
  const Index bend = std::min<Index>(std::ranges::find(degrees, 2) - degrees.begin(), count - 1);
  const double least = 2 / std::sqrt(std::max(gap.information(bend, bend), 1 / square(spread)));
  struct Candidate {
    double evidence;
    Matrix factor;    // of the posterior precision
    Matrix whitened;  // the score
  };
  std::vector<Candidate> candidates;
  double best = -kInfinity;
  for (const double reach : {1.0, 2.5, 6.0, 15.0}) {
    for (int size = 0; size < kSizes; ++size) {
      const double tau = least * std::pow(most / least, size / (kSizes - 1.0));
      Candidate one{0, Matrix::copy_of(gap.information), Matrix::copy_of(gap.score)};
      for (Index j = 0; j < count; ++j) {
        const double sd =
            degrees[j] <= 1 ? most : tau * std::pow(1 + square((degrees[j] - 2) / reach), -1.5);
        // The second part is what rounding may have taken from the information.
        one.factor(j, j) += 1 / square(sd) + 1e-9 * std::abs(one.factor(j, j));
        one.evidence -= std::log(sd);
      }
      if (!algebra().cholesky(one.factor)) continue;
      algebra().solve_transposed(one.factor, one.whitened);
      add_row_norms(one.whitened, 0.5, &one.evidence);
      one.evidence -= log_determinant_of(one.factor) / 2;
      best = std::max(best, one.evidence);
      candidates.push_back(std::move(one));
    }
  }
  std::erase_if(candidates, [best](const Candidate& one) { return one.evidence < best - 6; });
  double total = 0;
  for (const Candidate& one : candidates) total += std::exp(one.evidence - best);
  for (const Candidate& one : candidates) {
    algebra().solve(one.factor, one.whitened);
    mean.add(std::exp(one.evidence - best) / total, one.whitened);
  }
  for (const Candidate& one : candidates) {
    const double weight = std::exp(one.evidence - best) / total;
    const Matrix root = Matrix::identity(count);
    algebra().solve_transposed(one.factor, root);
    algebra().multiply(Form::abt, weight, root, root, 1, covariance);
    one.whitened.add(-1, mean);
    algebra().multiply(Form::atb, weight, one.whitened, one.whitened, 1, covariance);
  }
  for (Index j = 0; candidates.empty() && j < count; ++j) covariance(j, j) = square(most);
}

}  // namespace analogon::gp
