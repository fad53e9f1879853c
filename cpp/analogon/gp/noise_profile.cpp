#include "analogon/gp/noise_profile.hpp"

#include <array>
#include <cmath>

#include "analogon/gp/algebra.hpp"

namespace analogon::gp {
namespace {

constexpr Index kRowsPerKnot = 10;
constexpr Index kMostKnots = 14;

// Standard deviations of the change in log variance from the first knot to the last.
struct ProfilePrior {
  double line;
  double walk;
};

struct ProfileFit {
  std::vector<double> logs;
  double evidence = -kInfinity;
  double dispersion = 1;  // half the variance of the squares about their fit; 1 for normal errors
};

class GammaRegression {
 public:
  GammaRegression(const VarianceProfile& profile, Table x, const Scatter& scatter)
      : count_(std::ssize(profile.knots)),
        freedoms_(scatter.freedoms),
        squares_(scatter.squares),
        information_(count_, count_, 0.0) {
    const double mean = mean_of(squares_);
    for (Index i = 0; i < x.rows; ++i) {
      // The floor keeps rows that are fitted exactly, such as zeros at time 0, from having no
      // noise.
      squares_[i] = squares_[i] / mean + 1e-5;
      const auto [left, share] = places_.emplace_back(profile.locate(x.row(i)));
      const std::array parts{1 - share, share};
      for (Index a = 0; a < 2; ++a) {
        for (Index b = 0; b < 2; ++b) {
          information_(left + a, left + b) += freedoms_[i] / 2 * parts[a] * parts[b];
        }
      }
    }
  }

  // Fisher's scoring on the standard normal z of logs = z root'. Heavy tails make every row count
  // for less, by `dispersion`.
  ProfileFit fit(ProfilePrior prior, double dispersion) const {
    const Matrix root = prior_root(prior);
    const Matrix curvature = Matrix::identity(count_);
    algebra().multiply(Form::atb, 1 / dispersion, root,
                       algebra().product(Form::ab, information_, root), 1, curvature);
    if (!algebra().cholesky(curvature)) return {};
    ProfileFit result{std::vector<double>(count_)};
    const Matrix z(1, count_, 0.0), scores(1, count_);
    for (int round = 0; round < 60; ++round) {
      score(result, scores);
      const Matrix step = Matrix::copy_of(z);
      algebra().multiply(Form::ab, 1 / dispersion, scores, root, -1, step);
      algebra().solve_transposed(curvature, step);
      algebra().solve(curvature, step);
      const Matrix change = algebra().product(Form::abt, step, root);
      double widest = 0;
      for (Index k = 0; k < count_; ++k) widest = std::max(widest, std::abs(change(0, k)));
      if (widest < 0.01) break;
      const double length = std::min(round < 20 ? 1 : 0.5, 1.5 / widest);
      z.add(length, step);
      for (Index k = 0; k < count_; ++k) result.logs[k] += length * change(0, k);
    }
    double penalty = log_determinant_of(curvature);
    add_row_norms(z, 1, &penalty);
    result.evidence = result.evidence / dispersion - penalty / 2;
    algebra().solve_transposed(curvature, root);
    add_row_norms(root, 0.5, result.logs.data());
    return result;
  }

 private:
  Matrix prior_root(ProfilePrior prior) const {
    Matrix root(count_, count_, 0.0);
    for (Index j = 0; j < count_; ++j) {
      for (Index i = j; i < count_; ++i) {
        const double a = i / (count_ - 1.0) - 0.5, b = j / (count_ - 1.0) - 0.5;
        root(i, j) = 100 + square(prior.line) * a * b - square(prior.walk) * (a - b) / 2;
      }
      root(j, j) += 1e-8;
    }
    algebra().cholesky(root);
    for (Index j = 1; j < count_; ++j) std::fill_n(root.column(j), j, 0.0);
    return root;
  }

  // Leaves the log likelihood in `evidence`.
  void score(ProfileFit& at, Block scores) const {
    scores.fill(0);
    at.evidence = at.dispersion = 0;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const auto [left, share] = places_[i];
      const double log = at.logs[left] + share * (at.logs[left + 1] - at.logs[left]);
      const double ratio = squares_[i] * std::exp(-log), weight = freedoms_[i] / 2;
      scores(0, left) += weight * (ratio - 1) * (1 - share);
      scores(0, left + 1) += weight * (ratio - 1) * share;
      at.evidence -= weight * (log + ratio);
      at.dispersion += square(ratio - 1) / (2.0 * places_.size());
    }
  }

  Index count_;
  Values freedoms_;
  std::vector<double> squares_;
  std::vector<std::pair<Index, double>> places_;
  Matrix information_;
};

}  // namespace

std::optional<VarianceProfile> learn_profile(Table x, Index input, const Scatter& scatter,
                                             double least_gain) {
  VarianceProfile profile =
      VarianceProfile::along(x, input, std::clamp<Index>(x.rows / kRowsPerKnot, 2, kMostKnots));
  if (profile.knots.empty() || !(mean_of(scatter.squares) > 0)) return {};
  const GammaRegression regression(profile, x, scatter);
  const ProfileFit first = regression.fit({3, 2}, 1);
  if (first.evidence < regression.fit({0, 0}, 1).evidence + least_gain - 1) return {};

  const double dispersion = std::max(first.dispersion, 1.0);
  ProfileFit best{{}, regression.fit({0, 0}, dispersion).evidence + least_gain};
  for (const ProfilePrior prior : {ProfilePrior{2, 0}, {3, 2}, {6, 6}}) {
    ProfileFit found = regression.fit(prior, dispersion);
    if (found.evidence > best.evidence) best = std::move(found);
  }
  if (best.logs.empty()) return {};
  profile.logs = std::move(best.logs);
  return profile;
}

}  // namespace analogon::gp
